"""The searches behind the served page's moves and hints."""

import functools
import secrets
import time

from sparring.games import Game, States
from sparring.models.inference.model import Model
from sparring.play.browser.catalog import levels
from sparring.play.players.advisers import Advice, adviser_of
from sparring.play.players.judge import SIMULATIONS, Appraisal, Judge
from sparring.play.players.passing import facing_people
from sparring.play.players.spec import bare, is_model, open_player, read_model

MODELS_KEPT = 8
JUDGE_BUDGETS = (SIMULATIONS // 25, SIMULATIONS // 5, SIMULATIONS)  # for each move


class Thinker:
    """Searches in the thread that asks. `moves` are those that led to `state`."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.model = functools.lru_cache(MODELS_KEPT)(self._load)

    def move(self, state: States, moves: list[int], spec: str, level: int | None) -> int:
        model = self.model(bare(spec)) if is_model(spec) else None
        if model and level is not None:
            spec += f":{levels(model)[level].options()}"
        with open_player(spec, self.game, model) as player:
            return int(facing_people(player).choose(state, [moves], secrets.randbits(62))[0])

    def appraise(
        self, state: States, moves: list[int], spec: str, seconds: float
    ) -> list[Appraisal]:
        """A game may be slow, so no deeper search follows one that took more than `seconds`."""
        model = self.model(bare(spec)).at_level()
        for simulations in (SIMULATIONS,) if model.lookahead else JUDGE_BUDGETS:
            started = time.thread_time()
            found = Judge(model, simulations).appraise(state)[0]
            if time.thread_time() - started > seconds:
                break
        return found

    def advise(self, state: States, moves: list[int], spec: str, played: int | None) -> Advice:
        """In place of appraise(), in a game that is no duel."""
        model = self.model(bare(spec)).at_level()
        return adviser_of(model).advise(state, tuple(moves), played)

    def close(self) -> None:
        self.model.cache_clear()

    def _load(self, spec: str) -> Model:
        return Model(read_model(spec, self.game), spec, self.game)
