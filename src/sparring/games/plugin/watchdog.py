"""Reports a call into a Python game that never returns, or crashes the interpreter.

A thread looks at the others' stacks now and then, so a call costs nothing more. A header's calls
are watched by native/plugin/guard.hpp.
"""

import ctypes
import functools
import inspect
import signal
import sys
import threading
import time
import traceback
from collections import Counter
from collections.abc import Iterable
from types import CodeType, FrameType

from sparring.games.plugin.game import Hung, PluginGame, ended_by, located
from sparring.heartbeat import report_loss

TICKS = 20  # in Hung.seconds. They are counted instead of the time, so that a pause is no hang
LAST_TICKS = 4  # more, for a call that has been interrupted to end

_games: dict[CodeType, list[PluginGame]] = {}  # that have this method


def watch(game: PluginGame, methods: Iterable[object]) -> None:
    """Anything among `methods` that is no Python function is ignored."""
    for method in filter(callable, methods):
        if code := getattr(inspect.unwrap(method), "__code__", None):
            _games.setdefault(code, []).append(game)
    _start()
    PluginGame.expect_watchdog(Hung.seconds)


@functools.cache
def _start() -> None:
    PluginGame.report_lost_calls(_on_signal)
    threading.Thread(target=_patrol, name="watchdog", daemon=True).start()


def _patrol() -> None:
    ages = Counter[FrameType]()  # while a frame is held here, no later call can reuse it
    while True:
        time.sleep(Hung.seconds / TICKS)
        PluginGame.expect_watchdog(Hung.seconds)
        ages = _tick(ages)


def _tick(before: Counter[FrameType]) -> Counter[FrameType]:
    ages = Counter[FrameType]()
    for thread, innermost in sys._current_frames().items():
        stack = _in_game(innermost)
        if not stack or any(map(_is_excused, stack)):
            continue
        age = ages[stack[-1]] = before[stack[-1]] + 1
        if age == TICKS:
            interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
            interrupt(ctypes.c_ulong(thread), ctypes.py_object(Hung))
        elif age == TICKS + LAST_TICKS:  # it is waiting, or catches everything
            _give_up(thread, stack, str(Hung()))
    return ages


def _is_excused(frame: FrameType) -> bool:
    """A debugger may be holding it, or it has been reported."""
    return bool(frame.f_trace) or frame.f_code is _on_signal.__code__


def _on_signal(number: int) -> None:
    """The thread cannot go on, so it sleeps for ever if another is there to report for it."""
    stack = _in_game(sys._getframe().f_back)
    if stack and _give_up(threading.get_ident(), stack, ended_by(number)):
        signal.alarm(0)
        threading.Event().wait()


def _in_game(innermost: FrameType | None) -> list[FrameType]:
    """From there up to the call of a game's method. Empty if there is none."""
    stack = [frame for frame, _ in traceback.walk_stack(innermost)] if innermost else []
    while stack and stack[-1].f_code not in _games:
        stack.pop()
    return stack


def _give_up(thread: int, stack: list[FrameType], what: str) -> bool:
    code = stack[-1].f_code
    asked = (game for game in _games[code] if game.moves_in_call() is not None)
    game = next(asked, _games[code][-1])
    frames = traceback.StackSummary.extract((frame, frame.f_lineno) for frame in reversed(stack))
    lines = [] if (moves := game.moves_in_call()) is None else [moves]
    return report_loss(thread, game.fault(located(what, frames, game.source, code.co_name), *lines))
