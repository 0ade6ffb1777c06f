"""Serves the page on loopback."""

import json
import socketserver
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import ValidationError, validate_call

from sparring.errors import SparringError, UsageError
from sparring.play.browser.files import TYPES, page_files
from sparring.play.browser.host import Host

DEFAULT_PORT = 8642
MAX_REQUEST_BYTES = 2**20  # holds the longest line that a user's game may have
JSON = "application/json"


class Server(socketserver.ThreadingTCPServer):
    """Not an HTTPServer, which asks DNS for its own name."""

    daemon_threads = allow_reuse_address = True
    request_queue_size = 64

    def __init__(self, host: Host, port: int) -> None:
        self.host, self.files = host, page_files(host.game)
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/"
        self.calls = {f"/api/{call.__name__}": validate_call(call) for call in host.calls}

    def server_close(self) -> None:
        super().server_close()
        self.host.close()


def open_server(host: Host, port: int | None) -> Server:
    """With no port named it takes the usual one, or any if that is busy."""
    try:
        return Server(host, DEFAULT_PORT if port is None else port)
    except (OSError, OverflowError) as error:
        if port is not None:
            raise UsageError(f"cannot listen on port {port}: {error}") from None
        return Server(host, 0)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        self._respond()

    def do_POST(self) -> None:
        self._respond()

    def log_message(self, *_: object) -> None:
        pass

    def _respond(self) -> None:
        try:
            status, kind, body = self._route(self.path.partition("?")[0])
        except (ValidationError, ValueError, TypeError, RecursionError):
            status, kind, body = _error(HTTPStatus.BAD_REQUEST, "the request is malformed")
        except SparringError as error:
            status, kind, body = _error(HTTPStatus.BAD_REQUEST, str(error))
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(body)

    def _route(self, path: str) -> tuple[HTTPStatus, str, bytes]:
        # Another site's page can point its own name at this machine, or post a form to it.
        if urlsplit(f"//{self.headers['Host']}").hostname not in ("127.0.0.1", "localhost"):
            return _error(HTTPStatus.FORBIDDEN, f"open {self.server.url} instead")
        if self.command == "POST" and path in self.server.calls:
            size = int(self.headers["Content-Length"])
            if self.headers.get_content_type() != JSON or not 0 <= size <= MAX_REQUEST_BYTES:
                raise UsageError(f"send JSON, of at most {MAX_REQUEST_BYTES} bytes")
            answer = self.server.calls[path](**json.loads(self.rfile.read(size)))
            return HTTPStatus.OK, JSON, json.dumps(answer).encode()
        if path == "/catalog.json":
            return HTTPStatus.OK, JSON, json.dumps(self.server.host.catalog()).encode()
        if (name := path.removeprefix("/") or "index.html") in self.server.files:
            return HTTPStatus.OK, TYPES[Path(name).suffix], self.server.files[name]
        return _error(HTTPStatus.NOT_FOUND, "there is no such page")


def _error(status: HTTPStatus, message: str) -> tuple[HTTPStatus, str, bytes]:
    return status, JSON, json.dumps({"error": message}).encode()
