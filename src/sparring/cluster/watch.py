"""Announces what the evaluator finds, answers alarms, and knows when a run is strong enough."""

from functools import partial

from sparring.cluster.roles.background import Background
from sparring.evaluator.response import in_force, respond, styles_like
from sparring.games import get_game
from sparring.run.evaluations import Evaluation
from sparring.run.events import Alarmed, Notice, Observer, warning_once
from sparring.run.exploration import Exploration, read_raises, write_raises
from sparring.run.launching import Launch
from sparring.run.verdict import Verdict, read_verdict


class Watch:
    def __init__(self, launch: Launch, emit: Observer, background: Background) -> None:
        self._run, self._config, self._background = launch.run, launch.config, background
        self._emit, self._warn = emit, warning_once(emit)
        self._raises = read_raises(self._run.storage, self._warn)
        self.verdict = read_verdict(self._run.storage, lambda _: None)
        self._limit = launch.limit
        self.reached: str | None = None  # says which limit on strength this launch has met

    @property
    def exploration(self) -> Exploration:
        return in_force(self._config, self._raises)

    def __call__(self, evaluations: list[Evaluation], verdict: Verdict) -> None:
        before, self.verdict = self.verdict, verdict
        for each in evaluations:
            self._emit(verdict.announcing(each))
        known = {(alarm.kind, alarm.checkpoint, alarm.opponent) for alarm in before.alarms}
        for alarm in verdict.alarms:
            if (alarm.kind, alarm.checkpoint, alarm.opponent) not in known:
                self._emit(Alarmed(alarm.kind, alarm.checkpoint, alarm.opponent, alarm.message))
        if verdict.league_outgrown:
            self._warn("league outgrown: add a stronger player to evaluator.extra_opponents")
        if not self.reached and (reached := verdict.standing.reached(self._limit)):
            self.reached = reached[1]

        for each in evaluations:
            like = partial(styles_like, get_game(self._config.game), each)
            if step := respond(self._config, self._raises, verdict.alarms, each.checkpoint, like):
                self._raises.append(step)
                self._background.call(partial(write_raises, self._run.storage, [*self._raises]))
                self._emit(Notice(f"answering the {step.alarm} alarm: self-play now has {step.to}"))
