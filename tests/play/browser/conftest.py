import contextlib
import functools
import http.server
import itertools
import socketserver
import threading

import pytest
from play.browser.test_server import ask
from playwright.sync_api import sync_playwright

import sparring
from sparring.play.browser import dealer
from sparring.play.browser.host import Host
from sparring.play.browser.server import open_server
from sparring.play.browser.thinker import Thinker

ONLY_LOOPBACK = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]


@contextlib.contextmanager
def running(server):
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    with server:
        yield f"http://127.0.0.1:{server.server_address[1]}/"
        server.shutdown()


@pytest.fixture
def serve():
    """Starts what `sparring play PLAYER` does, and gives its address."""
    with contextlib.ExitStack() as stack:
        yield lambda player, game=None: stack.enter_context(
            running(open_server(Host(player, game), 0))
        )


@pytest.fixture
def rig(monkeypatch):
    """Fixes the next outcomes of chance, and the next moves of the others."""

    def fix(*, deal=(), replies=()):
        cards, moves = iter(deal), iter(replies)
        monkeypatch.setattr(dealer, "roll", lambda *_: next(cards))
        monkeypatch.setattr(Thinker, "move", lambda *_: next(moves))

    return fix


@pytest.fixture
def api(serve):
    """Serves a game, and gives call(method, **request), which answers as the browser gets it."""

    def start(player, game):
        url = serve(player, game)
        return lambda method, **request: ask(url, f"/api/{method}", {"key": "k"} | request)[1]

    return start


@pytest.fixture(scope="session")
def publish(tmp_path_factory):
    """Exports a site. Gives its folder, and its address in a subfolder of a plain file server."""
    root, numbers = tmp_path_factory.mktemp("host"), itertools.count()
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=root)

    @functools.cache
    def export(player, game):
        out = root / "my games" / str(next(numbers))
        return sparring.export(player, out, web=True, game=game), f"{url}my%20games/{out.name}/"

    with running(socketserver.ThreadingTCPServer(("127.0.0.1", 0), files)) as url:
        yield export


@pytest.fixture
def site(publish):
    return publish("builtin", "othello")


@pytest.fixture(params=["served", pytest.param("static", marks=pytest.mark.slow)])
def address(request, serve, publish):
    """Of the page of any game."""
    if request.param == "served":
        return lambda game: serve("builtin", game)
    return lambda game: publish("builtin", game)[1]


@pytest.fixture
def visit(need):
    """Opens a page in Chromium. A script error, or a request that strays, fails the test."""
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=need("chromium"), args=ONLY_LOOPBACK)

        def open_page(url, **options):
            context = browser.new_context(**options)
            context.grant_permissions(["clipboard-read", "clipboard-write"])
            context.on("request", lambda r: r.url.startswith(url) or faults.append(r.url))
            page = context.new_page()
            page.on("pageerror", faults.append)
            # The pauses that let a person follow the game are cut short.
            page.add_init_script("const later = setTimeout; setTimeout = (f) => later(f, 20);")
            page.goto(url)
            return page

        yield open_page
        browser.close()
    assert not faults
