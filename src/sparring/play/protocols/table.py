"""The game that an engine is playing, whichever protocol tells it the moves."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from sparring.errors import SparringError, UsageError
from sparring.games import Game, States, draw_seed
from sparring.games.transcripts import Line, follow
from sparring.play.analysis import SearchListener
from sparring.play.clocks import Clock
from sparring.play.players.passing import facing_people
from sparring.play.players.player import RESIGN, Player
from sparring.play.players.wrappers import unwrapped


def extended(game: Game, line: Line, names: Sequence[str]) -> Line:
    more = follow(game, names, line.states[-1:], resume=True)
    states = np.concatenate([line.states, more.states[1:]])
    return Line(line.moves + more.moves, states, more.problem)


class Table:
    def __init__(self, player: Player) -> None:
        self.player, self.game = facing_people(player), player.game
        self.line = follow(self.game, ())
        self._rng = np.random.default_rng()

    @property
    def state(self) -> States:
        return self.line.states[-1:]

    @property
    def mover(self) -> int:
        return int(self.game.mover(self.state)[0])

    @property
    def over(self) -> bool:
        return bool(self.game.over(self.state)[0])

    @property
    def must_pass(self) -> bool:
        return self.game.pass_action in np.flatnonzero(self.game.legal(self.state)[0])

    def clear(self, start: States | None = None) -> None:
        self.line = follow(self.game, (), start)

    def replace(self, state: States) -> None:
        """Of the position that the moves have led to."""
        self.line = Line(self.line.moves, np.concatenate([self.line.states[:-1], state]))

    def play(self, name: str) -> None:
        """A pass that has to come first may be left out."""
        if (line := extended(self.game, self.line, [name])).problem:
            raise UsageError("illegal move")
        self.line = line

    def choose(self, clock: Clock | None = None, listener: SearchListener | None = None) -> str:
        """The player's move, which is not yet played."""
        if self.over or self.must_pass:
            return "pass"
        among = listener.analysis.among if listener else ()
        player = unwrapped(self.player) if among else self.player  # a book knows nothing of those
        conditions = player.conditions
        conditions.clock, conditions.listener = clock, listener
        conditions.start = self.line.states[:1]
        try:
            (action,) = player.choose(self.state, [self.line.moves], draw_seed(self._rng))
        finally:
            conditions.clock = conditions.listener = conditions.start = None
        if among and action not in among:  # nor does a bot
            action = self._rng.choice(among)
        return "resign" if action == RESIGN else self.game.action_name(self.state, action)

    def spelled(self, actions: Sequence[int]) -> list[str]:
        """A line from the present position, as far as the game lasts."""
        game, state, names = self.game, self.state, []
        for action in actions:
            if game.over(state)[0]:
                break
            names.append(game.action_name(state, action))
            state = game.play(state, [action])
        return names


class Protocol(ABC):
    has_quit = False
    send: Callable[[str], None]  # for what it says of its own accord, from any thread

    @abstractmethod
    def answer(self, line: str) -> str:
        """Whole lines, or nothing."""

    @abstractmethod
    def refusal(self, why: str) -> str: ...

    def finish(self) -> None:  # noqa: B027 - most answer before they read on
        """At the end of input."""


class WordProtocol(Protocol):
    """A command is words, and its answer any number of lines."""

    def answer(self, line: str) -> str:
        if not line:
            return ""
        try:
            return "".join(f"{reply}\n" for reply in self._run(*line.split()))
        except SparringError as error:
            return self.refusal(str(error))

    @abstractmethod
    def _run(self, command: str, *words: str) -> list[str]: ...
