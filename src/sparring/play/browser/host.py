"""Answers the served page's questions. web/core.js answers the same ones in a static site."""

import json
import logging
import threading
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from sparring.errors import EngineError, UsageError
from sparring.games import CHANCE, States, chosen_game, get_game, is_decision
from sparring.games.core import native
from sparring.games.drawing import draw
from sparring.games.leagues import (
    BUILTIN,
    frozen_networks,
    league_ratings,
    ships_network,
    standard_league,
)
from sparring.games.registry import mismatch
from sparring.games.transcripts import Moves
from sparring.play.browser.apart import ThinkerApart, thinks_apart
from sparring.play.browser.catalog import (
    JUDGE_SECONDS,
    LEVELS,
    Opponent,
    catalog,
    check_pasted,
    first_bot,
    human_opponents,
    levels_of,
)
from sparring.play.browser.dealer import Consultant, Dealer, Replier, roll
from sparring.play.browser.files import GENERAL, view_of
from sparring.play.browser.thinker import Thinker
from sparring.play.players.advisers import Advice
from sparring.play.players.player import Player
from sparring.play.players.sampling import SamplingPlayer
from sparring.play.players.spec import (
    bare,
    is_engine,
    is_model,
    open_player,
    pinned,
    run_and_checkpoint,
    run_of,
)
from sparring.run.verdict import read_verdict
from sparring.text import as_utf8

_log = logging.getLogger("sparring")


class Host:
    """The page names an opponent from those offered, and can never write a spec. Thread-safe."""

    def __init__(self, player: str, game: str | None) -> None:
        self._run, self._folder = run_of(player), run_and_checkpoint(bare(player))[0]
        self._offered: dict[str, Opponent] = {}
        self._lock, self._engine_lock = threading.Lock(), threading.Lock()
        self._engine: Player | None = None
        rules = chosen_game(game)
        if self._run and not self._run.checkpoints.numbers():
            runs_game = self._run.config().game
            options = player.strip().removeprefix(bare(player))
            player, rules = BUILTIN + options, rules or get_game(runs_game)
            if rules.id != runs_game:
                raise UsageError(f"{self._run.location} {mismatch(runs_game, rules)}")
            _log.warning(f"{self._run.location} has no checkpoint yet; each will be offered")
        if player == BUILTIN and rules and not ships_network(rules.id, BUILTIN):
            player = first_bot(rules)
        self._player = pinned(player)
        with open_player(self._player, rules) as opened:
            self.game = opened.game
        is_apart = thinks_apart(self.game)
        self._thinker = (ThinkerApart if is_apart else Thinker)(self.game)
        self._model = self._thinker.model
        is_plain = is_model(self._player) and bare(self._player) == self._player
        tunable = is_plain and not self.game.hides  # a mixed strategy has no levels
        self._given = [Opponent(self._player, self._player, "", tunable)]
        if tunable and isinstance(opened, SamplingPlayer):
            self._given = levels_of(self._model(self._player), self._player, self._player)
        self._bots = standard_league(self.game) if self.game.players > 1 else []
        self._session = native.Session(
            self.game.format,
            self._drawing if view_of(self.game) == GENERAL else None,
            self._territory,
        )
        self._session_lock = threading.RLock()
        # A game's Python code need not be thread-safe, so one request at a time may run it.
        self._game_lock = self._session_lock if self.game.most_threads == 1 else nullcontext()
        self._search_lock = nullcontext() if is_apart else self._game_lock
        self._dealer = None if self.game.is_duel else Dealer(self.game, self, self._game_lock)
        self.catalog()  # what it learns from a user's game is kept, so later calls run none

    @property
    def calls(self) -> tuple[Callable[..., Any], ...]:
        """Those that the page may make. In a duel it keeps the game, and sends it with each."""
        if self._dealer:
            return self._dealer.calls
        return self.line, self.following, self.write, self.read, self.move, self.roll, self.appraise

    def catalog(self) -> dict[str, Any]:
        others = (*self._checkpoints(), *human_opponents(self.game), *self._league())
        listed = {each.id: each for each in others}
        first, *more = self._given
        offered = {first.id: listed.pop(first.id, first)}
        offered |= {each.id: each for each in more if each.id not in listed} | listed
        with self._lock:
            self._offered |= offered
        return catalog(self.game, list(offered.values()), thinks="server")

    def line(self, moves: list[int], start: str | None = None, first: int = 0) -> Any:
        """`start`, here and below, is the board before the moves, if it is not the usual one."""
        with self._session_lock:
            self._after(moves, start)
            return json.loads(self._session.line(first))

    def following(self, moves: list[int], start: str | None = None) -> Any:
        with self._session_lock:
            self._after(moves, start)
            return json.loads(self._session.following())

    def read(self, text: str, number: int = 0) -> Any:
        """One of the games in a record, or a position."""
        check_pasted(text)
        if number < 0:
            raise UsageError("a record's games are numbered from 0")
        with self._session_lock:
            return json.loads(self._session.read(as_utf8(text), number))

    def write(
        self,
        moves: list[int],
        names: tuple[str, str],
        start: str | None = None,
        margin: int | None = None,
        ending: str = "",
        opening: int = 0,
    ) -> str:
        """The game as a file in its usual format."""
        with self._session_lock:
            self._after(moves, start)
            return self._session.write([*map(as_utf8, names)], margin, as_utf8(ending), opening)

    def roll(self, moves: list[int], start: str | None = None) -> int:
        with self._game_lock:
            state = self._after(moves, start)
            if self.game.over(state)[0] or self.game.mover(state)[0] != CHANCE:
                raise UsageError("there are no dice to roll here")
            return roll(self.game, state)

    def move(self, moves: list[int], opponent: str, level: int, start: str | None = None) -> int:
        with self._game_lock:
            state, reply = self._going_on(moves, start), self.replier(opponent, level)
            if not is_decision(self.game, state)[0]:
                raise UsageError("no player is to move")
        return reply(state, tuple(moves))

    def replier(self, opponent: str, level: int) -> Replier:
        found = self._opponent(opponent)
        if not 0 <= level < len(LEVELS):
            raise UsageError("there is no such level")

        def reply(state: States, moves: Moves) -> int:
            if is_engine(spec := found.id):
                with self._game_lock:
                    return self._engines_move(spec, state, [*moves])
            with self._search_lock:
                return self._thinker.move(state, [*moves], spec, level if found.levels else None)

        return reply

    def consultant(self, opponent: str) -> Consultant | None:
        if (name := self._adviser(self._opponent(opponent).id)) is None:
            return None

        def consult(state: States, moves: Moves, played: int | None) -> Advice:
            with self._search_lock:
                return self._thinker.advise(state, [*moves], name, played)

        return consult

    def appraise(
        self, moves: list[int], opponent: str, start: str | None = None
    ) -> list[dict[str, Any]]:
        """Empty where no player is to move, or there is no network to ask."""
        with self._game_lock:
            name, state = self._adviser(self._opponent(opponent).id), self._going_on(moves, start)
            if name is None or not is_decision(self.game, state)[0]:
                return []
        with self._search_lock:
            judged = self._thinker.appraise(state, moves, name, JUDGE_SECONDS)
        return [{"action": m.action, "value": m.value, "margin": m.margin} for m in judged]

    def close(self) -> None:
        self._thinker.close()
        self._close_engine()

    def _close_engine(self) -> None:
        if self._engine:
            self._engine.close()
        self._engine = None

    def _engines_move(self, spec: str, state: States, moves: list[int]) -> int:
        """It stays open between moves, and so keeps what it has worked out. Only one is offered."""
        with self._engine_lock:
            self._engine = self._engine or open_player(spec, self.game)
            try:
                return int(self._engine.choose(state, [moves], 0)[0])
            except EngineError:
                self._close_engine()
                raise

    def _adviser(self, opponent: str) -> str | None:
        """The opponent's own network. For a bot or a model of people it is the best at hand."""
        if is_model(opponent) and not self._model(bare(opponent)).levels:
            return opponent
        if BUILTIN in frozen_networks(self.game.id):
            return BUILTIN
        if is_model(self._player):
            return self._player
        return pinned(self._folder) if self._run and self._run.checkpoints.numbers() else None

    def _after(self, moves: list[int], start: str | None) -> States:
        if start and self.game.position(start) is None:
            raise UsageError(f"that start is no position of {self.game.name}")
        with self._session_lock:
            if not self._session.replay(as_utf8(start or ""), moves):
                raise UsageError("those moves are not a legal game")
            state: States = self._session.position()
        return state

    def _going_on(self, moves: list[int], start: str | None) -> States:
        """A loaded game may go on where its players claimed no draw, or both passed."""
        state = self._after(moves, start)
        return self.game.resumed(state) if self.game.over(state)[0] else state

    def _drawing(self, state: States) -> str:
        drawing = draw(self.game, state)
        return json.dumps({"board": drawing.board, "text": drawing.text})

    def _territory(self, state: States) -> list[float]:
        adviser = self._adviser(self._player)
        owners = self._model(bare(adviser)).ownership(state) if adviser else None
        return [] if owners is None else list(owners[0])

    def _opponent(self, name: str) -> Opponent:
        if name not in self._offered:
            self.catalog()  # the page may be older than this server
        if name not in self._offered:
            raise UsageError("that opponent is not on offer")
        return self._offered[name]

    def _checkpoints(self) -> list[Opponent]:
        if self._run is None:
            return []
        verdict, found = read_verdict(self._run.storage, _log.warning), []
        has_levels = not self.game.hides
        for number in reversed(self._run.checkpoints.numbers()):
            notes = ["best"] * (verdict.preference[:1] == (number,))
            if number in verdict.league_elo:
                notes.append(f"Elo {verdict.league_elo[number]:.0f}")
            name, spec = f"Checkpoint {number}", f"{self._folder}@{number}"
            found.append(Opponent(spec, name, self._run.name, has_levels, ", ".join(notes)))
        return found

    def _league(self) -> list[Opponent]:
        notes = {name: f"Elo {elo:.0f}" for name, elo in league_ratings(self.game.id).items()}
        notes = notes if len(notes) > 1 else {}  # a rating alone compares with nothing
        frozen = frozen_networks(self.game.id)
        networks = [Opponent(name, name, "Networks", not self.game.hides) for name in frozen]
        return networks + [
            Opponent(name, name, "Bots", levels=False, note=notes.get(name, ""))
            for name in self._bots
            if not is_model(name)
        ]
