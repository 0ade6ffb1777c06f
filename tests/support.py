"""Small real things for tests to work with."""

import contextlib
import functools
import hashlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections import Counter
from pathlib import Path

import numpy as np
import psutil
import pytest

from sparring.actors.actor import Actor
from sparring.config.loading import load_config, resolve
from sparring.games import BUILT_IN, get_game
from sparring.games.leagues import BUILTIN, ships_network
from sparring.run.checkpoints import Counters, Lineage
from sparring.run.evaluations import Evaluation, Games
from sparring.run.events import Progress
from sparring.run.folder import RunFolder

OTHELLO = get_game("othello")
GAMES = {name: game for name in BUILT_IN if (game := get_game(name)).has_bit_planes}  # of stones
DUELS = [name for name in BUILT_IN if get_game(name).is_duel]
WITH_PLAYER = [name for name in DUELS if ships_network(name, BUILTIN)]
PRESET_GAMES = {"exact-gradient": "openspiel:kuhn_poker"}  # where the default game does not suit
ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"
# The GPU's own code is tested only where there is one.
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)]
SPARRING = [sys.executable, "-m", "sparring"]
# Ray then looks more often for lost machines and unmet demand. It is as patient with slow ones.
WATCHFUL_RAY = {"RAY_health_check_period_ms": "500", "AUTOSCALER_UPDATE_INTERVAL_S": "1"}


def small_config(**overrides):
    """The smoke preset. In a keyword, two underscores stand for a dot."""
    dotted = {key.replace("__", "."): value for key, value in overrides.items()}
    return resolve(load_config("smoke", {"seed": 1, **dotted}))


def new_learner(config=None):
    from sparring.learner import base

    return base.new_learner(config or small_config())


@functools.cache
def first_weights():
    return new_learner().weights(0)


def play_games(count, config=None, seed=0):
    actor = Actor(config or small_config(), first_weights(), np.random.SeedSequence(seed))
    return actor.play(60, count)[1]


@functools.cache
def checkpoint_files():
    return new_learner().checkpoint()


def make_run(path, checkpoints=1, config=None):
    """A run folder with untrained checkpoints, made without Ray."""
    run, files = RunFolder(path), new_learner(config).checkpoint() if config else checkpoint_files()
    with run.storage.locked():
        run.write_config(config or small_config())
        for number in range(1, checkpoints + 1):
            run.checkpoints.write(number, Counters(step=10 * number), files, Lineage())
    return run


def evaluation(number, results, anchors=None, simulations=16):
    """`results` has the wins and losses against each opponent, all in different games."""
    league = {
        name: Games(tuple(map(str, range(wins + losses))), (2,) * wins + (-2,) * losses)
        for name, (wins, losses) in results.items()
    }
    return Evaluation(number, (number - 1,), simulations, anchors or {}, league, {}, {}, 1, 0)


def flat_evaluator(states):
    return np.zeros((len(states), OTHELLO.actions), np.float32), np.zeros(len(states), np.float32)


def hash_evaluator(states, game=OTHELLO):
    """Arbitrary outputs that depend on the position alone."""
    digests = b"".join(hashlib.shake_128(row.tobytes()).digest(2 * 66) for row in states)
    noise = np.frombuffer(digests, np.int16).reshape(len(states), 66).astype(np.float32) / 2**15
    return 3 * noise[:, : game.actions], noise[:, 65]


def endgames(count, empties, seed):
    """Unfinished positions from random play, with this many empty squares."""
    states = OTHELLO.start(count)
    for ply in range(100):
        rows = ((OTHELLO.board(states) == 0).sum(axis=1) > empties) & ~OTHELLO.over(states)
        states[rows] = OTHELLO.play(
            states[rows], OTHELLO.bot_moves(states[rows], seed + ply, "style", style="random")
        )
    return states[~OTHELLO.over(states)]


def random_game(seed, *, with_pass=False):
    """A whole game's move names, passes included, and Black's lead, by OpenSpiel's rules."""
    import pyspiel

    rng = np.random.default_rng(seed)
    while True:
        state = pyspiel.load_game("othello").new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
        empty, black, white = np.reshape(state.observation_tensor(0), (3, 64)).sum(axis=1)
        if (64 in state.history()) == with_pass:
            names = [OTHELLO.action_names[action] for action in state.history()]
            return names, int(black - white + np.sign(black - white) * empty)


def stored(run, column):
    import zarr

    root = zarr.open(run / "replay.zarr", mode="r")
    return np.concatenate([root[name][column][:] for name in sorted(root.keys())])


def times_stored(run):
    """Of each game, known by its middle and its end, since two wipeouts can end on the same board.

    Short ones are left out: two that start late in one lost game can be the same by chance.
    """
    from sparring.evaluator.openings import canonical

    lengths = stored(run, "length")
    middles = stored(run, "state")[np.cumsum(lengths) - lengths + lengths // 2]
    ends = stored(run, "final_state")
    marks = (canonical(OTHELLO, each[lengths > 20]) for each in (middles, ends))
    return set(Counter(zip(*marks, strict=True)).values())


def flip_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)


def sparring(*arguments, **options):
    command = [*SPARRING, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def sparring_json(*arguments, **options):
    done = sparring(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def roles(ancestor, class_name):
    """The living Ray actors of that class among a process's descendants."""
    found = []
    for process in ancestor.children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if "".join(process.cmdline()).startswith(f"ray::{class_name}"):
                found.append(process)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def fetch(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url, timeout=30) as reply:
        return reply.read().decode()


def progress(**fields):
    """A Progress event with a 7 for whatever is not given."""
    empty = {"losses": {}, "held_out_losses": {}, "node_games": {}, "by_actor": ()}
    empty |= {"gpus": (), "bottleneck": "actors", "is_own_actor": False}
    return Progress(**dict.fromkeys(Progress.__dataclass_fields__, 7) | empty | fields)


class Background:
    """A `sparring` command in a session of its own, as a terminal would start it."""

    def __init__(self, log, *arguments, command=SPARRING):
        self._log = log
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [*command, *map(str, arguments)],
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

    @property
    def output(self):
        return self._log.read_text()

    def wait_for(self, text, times=1):
        wait_until(lambda: self.output.count(text) >= times or self.process.poll() is not None)
        assert self.output.count(text) >= times, self.output

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def roles(self, class_name):
        return roles(psutil.Process(self.process.pid), class_name)

    def signal_group(self, number):
        os.killpg(self.process.pid, number)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(ProcessLookupError):
            self.signal_group(signal.SIGKILL)
        self.process.wait()


# Black has 45 points to White's 36, once the lone stone on each side is taken off.
GO_WITH_DEAD_STONES = (
    "..X.XO.O./...XXOO../..X.XO.O./...XXOO../.OX.XOOX./...XXOO../..X.XO.O./...XXOO../..X.XO.O. B"
)
