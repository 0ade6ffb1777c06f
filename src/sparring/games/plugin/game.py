"""A game whose rules are not compiled in. Its positions live in native/plugin."""

import functools
import hashlib
import signal
import traceback
from collections.abc import Callable, Iterator, Sequence
from traceback import FrameSummary
from typing import ClassVar, NoReturn, TypeVar

from sparring.errors import GameError, UsageError
from sparring.games.core import States, native
from sparring.games.game import Board, Game
from sparring.games.interface import is_decision, mover_sign
from sparring.games.plugin.description import Description
from sparring.games.source import Source

DESCRIBED = {"name", "sides", "shape", "pieces", "patterns", "max_return", "max_length"}
MOVES_SHOWN = 60
T = TypeVar("T")


class PluginGame(Game):
    """A position is stored as its observation, so that learning from it needs no rules."""

    packs_states = False
    writes_actions, separator = True, " "
    trusted, preset = False, None

    def __init__(self, rules: object, about: Description, source: Source | None) -> None:
        self.about, self.source, self._blaming = about, source, False
        self.longest_call = Hung.seconds if source else 0
        self.where = source.path if source else about.name
        cell_images, action_images = about.images(self.where)
        native.Game.__init__(self, rules, about, self._blame)
        own = about.model_dump(include=DESCRIBED)
        own["cell_images"], own["action_images"] = cell_images, action_images
        own["has_chance"] = "chances" in about.methods
        own["has_ownership"] = "ownership" in about.methods
        self._describe(own)
        self.observes_any = not about.hidden or "observe" in about.by_player
        self.says_pieces = "pieces" in about.model_fields_set or bool(about.patterns)

    @functools.cached_property
    def id(self) -> str:
        """It covers how the game plays and what shapes its network, and so not its comments."""
        shapes = self.actions, self.about.grid, self.pieces, self.has_ownership
        images = self.cell_images.tolist(), self.action_images.tolist()
        kind = () if self.is_duel else (self.players, self.values, self.hides)
        digest = hashlib.sha256(repr((shapes, images, self.survey.digest, *kind)).encode())
        return f"{self.name}#{digest.hexdigest()[:12]}"

    def browser_macros(self) -> dict[str, object]:
        raise UsageError(
            f"a browser cannot run {self.name}, since it is not a C++ header; `sparring play` "
            "serves its page"
        )

    def facts(self) -> list[str]:
        about = self.about
        ending = "as returns_at_cap says" if "returns_at_cap" in about.methods else "a draw"
        return [
            *super().facts(),
            f"a game that lasts {about.cap:,} actions ends, {ending}",
            f"optional methods: {', '.join(sorted(about.methods)) or 'none'}",
            *self._facts_of_players(),
        ]

    def _facts_of_players(self) -> Iterator[str]:
        if not self.is_opposed:
            yield f"{self.players} players, each with a score" if self.players > 1 else "1 player"
        if self.about.seat_numbers:
            yield "two players can have the same observation, so the player's seat is added to it"
        if self.hides:
            yield "it hides information, so it learns by policy gradient"
        if self.hides and not self.can_be_sampled:
            yield "pimc and ismcts cannot guess what is hidden, unless it gets a resample()"

    def own_board(self, state: States) -> Board | None:
        """From the planes that it says hold its pieces. Only a position with a mover has them."""
        if not (self.about.draws_planes and self.is_duel and is_decision(self, state)[0]):
            return None
        own, other = self.observe(state)[0, :2] != 0
        return self.labelled((own.astype(int) - other) * mover_sign(self, state))

    def everyones_text(self, state: States) -> str | None:
        """All that there is to see, of a game that only tells each player its part."""
        if not (self.hides and "text" in self.about.by_player):
            return None
        texts = (self.seen_by(state, player)[1] for player in range(self.players))
        return "\n\n".join(f"{side}: {text}" for side, text in zip(self.sides, texts, strict=True))

    def move_names(self, state: States) -> dict[str, int]:
        """The legal actions or the outcomes of a roll, each under a different one-word name."""
        actions = self.options(state)[1].tolist()
        if "action_name" not in self.about.methods:
            return {str(action): action for action in actions}
        names = ["_".join(self.action_name(state, action).split()) for action in actions]
        if len({*names} - {""}) < len(names):
            names = [f"{name}={action}" for name, action in zip(names, actions, strict=True)]
        return dict(zip(names, actions, strict=True))

    def turn_name(self, state: States, actions: Sequence[int], /) -> str:
        return next(name for name, each in self.move_names(state).items() if each == actions[0])

    def setting(self, name: str, value: bool) -> str:
        """As its author would write it."""
        return f"{name} = {value}"

    def fault(self, problem: str, *lines: Sequence[int]) -> GameError:
        """`problem` follows the file's name. The `lines` of moves show it."""
        named = [self.shown(moves) for moves in lines]
        shown = "\n  and ".join(map(introduced, named))
        return GameError(f"{self.where}{problem}\n  {shown}".rstrip(), *named[:1])

    def shown(self, moves: Sequence[int]) -> tuple[str, ...]:
        """By name, unless the game is too broken to play them again."""
        if moves and not self._blaming:
            self._blaming = True
            try:
                return tuple(self.write(moves))
            except (GameError, ValueError, StopIteration):
                pass
            finally:
                self._blaming = False
        return tuple(map(str, moves))

    def calling(self, method: str, state: States, call: Callable[[], T]) -> T:
        """For the calls into a Python game that the native core does not make."""
        try:
            return call()
        except (Exception, SystemExit) as error:
            self._blame(method, self.history(state), error)

    def _blame(self, method: str, moves: list[int], cause: BaseException | bytes | str) -> NoReturn:
        """`cause` is an exception from Python or from C++, or what was wrong with an answer."""
        if isinstance(cause, AttributeError) and cause.name == "chances":
            raise self.fault(': mover() gave "chance", but the game has no chances()', moves)
        if isinstance(cause, BaseException):
            raise self.fault(explain(cause, self.source, method), moves) from cause
        if isinstance(cause, bytes):
            raise self.fault(f": {method}() threw: {cause.decode(errors='replace')}", moves)
        named = cause if cause.partition(" ")[0].endswith("()") else f"{method}() {cause}"
        raise self.fault(f": {named}", moves)


class Hung(SystemExit):
    """Raised in a call that has not returned. A loop might catch an Exception, and go on."""

    seconds: ClassVar[float] = 10  # that one call may take

    def __str__(self) -> str:
        return f"no answer after {self.seconds:g} s; look for a loop that never ends"


def ended_by(number: int) -> str:
    """The signal of a crash, or the one with which native/plugin/signals.hpp ends a hang."""
    return str(Hung()) if number == signal.SIGURG else f"crashed ({signal.Signals(number).name})"


def introduced(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOVES_SHOWN:,} more" * (len(names) > MOVES_SHOWN)
    return f"after the moves: {' '.join(names[:MOVES_SHOWN])}{more}" if names else "at the start"


def explain(error: BaseException, source: Source | None, method: str) -> str:
    """The exception, with the last line of the user's own that it passed through."""
    what = "".join(traceback.format_exception_only(error)).strip().splitlines()[-1][:500]
    frames = traceback.extract_tb(error.__traceback__)
    return located(str(error) if isinstance(error, Hung) else what, frames, source, method)


def located(what: str, frames: list[FrameSummary], source: Source | None, method: str) -> str:
    """`frames` begin with the outermost."""
    if source and source.made is None:
        frames = [frame for frame in frames if frame.filename == source.path]
    else:
        frames = [frame for frame in frames if "sparring" not in frame.filename][:1]
    if not frames:
        return f", in {method}: {what}"
    line = f"\n    {frames[-1].line}" if frames[-1].line else ""
    return f", line {frames[-1].lineno}, in {frames[-1].name}: {what}{line}"
