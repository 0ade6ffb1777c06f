"""Times each way of using Sparring with every built-in game's shipped player.

Times are CPU milliseconds, of all threads. --slow adds a move on the served page and a short run.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import psutil

import sparring
from sparring.play.browser.host import Host
from sparring.play.browser.server import open_server

GAMES = ("othello", "othello6", "connect4", "hex", "checkers", "chess", "backgammon", "go")
OPENING = 8  # moves that an engine is asked for, again and again
LONGEST = 80  # turns and rolls of a sample game
# For the games that have a protocol: how to ask for a game's next move.
ASKS = dict.fromkeys(("othello", "othello6", "connect4", "hex", "go"), "1 genmove {side}\n")
ASKS["chess"] = "position fen {fen}\ngo depth 4\n"


def cpu() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def each(work: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    started = cpu()
    for given in inputs:
        work(given)
    return 1000 * (cpu() - started) / len(inputs)


def python(*arguments: str) -> float:
    command = [sys.executable, *arguments]
    return each(lambda x: subprocess.run(x, stdin=subprocess.DEVNULL, check=True), [command])


def engine_move(name: str, states: list[Any], rounds: int) -> float:
    command, pipe = [sys.executable, "-m", "sparring", "engine", "--game", name], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as engine:
        used = []
        for ply in [0, *list(range(OPENING)) * rounds]:
            ask = ASKS[name].format(side="bw"[ply % 2], fen=states[ply].notation)
            engine.stdin.write("clear_board\n" * (ply == 0 and "genmove" in ask) + ask)
            next(line for line in engine.stdout if line.startswith(("=1", "bestmove")))
            used.append(sum(psutil.Process(engine.pid).cpu_times()[:2]))
    return 1000 * (used[-1] - used[0]) / (len(used) - 1)


def sample(name: str, seed: int) -> tuple[list[Any], list[str]]:
    """The states and moves of a game between two weak players, the same in any version."""
    rng, states, moves = random.Random(seed), [sparring.load_game(name).start()], []
    player = sparring.load_player("alphabeta:depth=1", name, seed=seed)
    while (state := states[-1]).mover is not None and len(moves) < LONGEST:
        is_random = state.mover == "chance" or rng.random() < 0.2
        moves.append(rng.choice(state.moves()) if is_random else player.choose(state))
        states.append(state.play(moves[-1]))
    return states[:-1], moves


def timings(name: str, many: int, folder: Path) -> Iterator[tuple[str, float]]:
    yield "start-up: load_game", python("-c", f"import sparring; sparring.load_game({name!r})")
    code = f"import sparring; sparring.load_player('builtin', {name!r})"
    yield "start-up: load_player", python("-c", code)
    player, (states, moves) = sparring.load_player("builtin", name), sample(name, 0)
    yield "load_player again", each(lambda _: sparring.load_player("builtin", name), range(3))
    yield "state.moves", each(lambda state: state.moves(), 10 * states)
    yield "state.play", each(lambda x: x[0].play(x[1]), 10 * [*zip(states, moves, strict=True)])
    some = [state for state in states if state.mover != "chance"][::5]
    yield "choose", each(player.choose, some)
    yield "evaluate", each(player.evaluate, some)
    quick = "builtin:depth=2" if name in ("checkers", "chess", "backgammon") else "builtin:sims=16"
    for count in (2, 2 * many):
        spent = each(lambda n: sparring.match(quick, "greedy", game=name, games=n), [count])
        yield f"match of {count}, a game", spent / count
    for count in (1, many):
        lines = (" ".join(sample(name, seed)[1]) for seed in range(count))
        (path := folder / "games.txt").write_text("\n".join(lines))
        started = time.perf_counter()
        spent = each(lambda file: sparring.analyze(file, game=name), [path])
        yield f"analyze {count}, a game", spent / count
        yield f"analyze {count}, wall time", 1000 * (time.perf_counter() - started) / count
    if name in ASKS:
        yield "engine: start-up", python("-m", "sparring", "engine", "--game", name)
        yield "engine: a move", engine_move(name, states, 2 * many)


def slow_timings(name: str, minutes: float, folder: Path) -> Iterator[tuple[str, float]]:
    with open_server(host := Host("builtin", name), 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        level = host.catalog()["default_level"]

        def move(state: Any) -> None:
            body = json.dumps({"moves": state.history, "opponent": "builtin", "level": level})
            headers = {"Content-Type": "application/json"}
            direct.open(
                urllib.request.Request(f"{server.url}api/move", body.encode(), headers)
            ).read()

        states = [state for state in sample(name, 0)[0] if state.mover != "chance"]
        yield "page: a move", each(move, states[::5])
        server.shutdown()
    if minutes:
        events: list[Any] = []
        sparring.train(game=name, run=folder / name, minutes=minutes, on_event=events.append)
        seen = [(e.seconds, e.positions) for e in events if e.event == "progress"]
        (began, first), (ended, last) = next(x for x in seen if x[1]), seen[-1]
        yield "train: positions a second", (last - first) / (ended - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=GAMES)
    parser.add_argument("--many", type=int, default=10, help="games in the large inputs")
    parser.add_argument("--slow", action="store_true")
    parser.add_argument("--minutes", type=float, default=1, help="of each run; 0 leaves them out")
    options = parser.parse_args()
    table: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in options.games:
            rows = [*timings(name, options.many, Path(folder))]
            rows += slow_timings(name, options.minutes, Path(folder)) if options.slow else []
            for label, value in rows:
                table.setdefault(label, {})[name] = value
    print(f"{'':26}" + "".join(f"{name:>11}" for name in options.games))
    for label, row in table.items():
        cells = (
            f"{row[n]:,.{3 if row[n] < 10 else 0}f}" if n in row else "" for n in options.games
        )
        print(f"{label:26}" + "".join(f"{cell:>11}" for cell in cells))


if __name__ == "__main__":
    main()
