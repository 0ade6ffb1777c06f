"""Keeps training and self-play in step."""

import math

from sparring.config.schema import Config

FIRST_PUBLISH_STEPS = 10
PUBLISH_GROWTH = 0.2  # of the steps so far: a young network changes fast
YOUNG_STEPS = 1000  # at most
# A move is on average half a game old when its game ends, and waiting for the actor's call to begin
# and to end can double that. So staleness is at most the steps that the games in flight will earn.
IN_FLIGHT_SHARE = 0.8  # of the limit; the rest is for games of uneven length


class Pacer:
    """Each position played earns `reuse` samples of training.

    The learner never takes a step that is not earned, and actors wait while it owes too many.
    """

    games_wanted = math.inf  # before the launch's limit

    def __init__(self, config: Config, positions: int, positions_used: float, held: int) -> None:
        """`held` is how many of the run's positions the learner's window has been given."""
        self._config = config
        self._held = held
        self.positions = positions
        # Nothing is owed on positions that the window no longer holds.
        self.positions_used = min(max(positions_used, positions - held), positions)

    def played(self, positions: int) -> None:
        self.positions += positions
        self._held += positions

    def trained(self, steps: int) -> None:
        self.positions_used += steps * self._config.positions_per_step

    @property
    def steps_owed(self) -> int:
        if self._held < self._config.replay.min_positions:
            return 0
        return int((self.positions - self.positions_used) / self._config.positions_per_step)

    @property
    def actors_may_play(self) -> bool:
        return self.steps_owed <= self._config.pacing.max_lag_steps

    @property
    def room(self) -> float:
        """The positions that could be played before the actors would have to wait."""
        lag = (self._config.pacing.max_lag_steps + 1) * self._config.positions_per_step
        unused = self.positions - self.positions_used
        return max(lag - unused, self._config.replay.min_positions - self._held)

    def next_publish(self, step: int) -> int:
        """The step at which weights published at `step` are to be replaced."""
        interval = max(FIRST_PUBLISH_STEPS, int(PUBLISH_GROWTH * step))
        return step + min(interval, self._config.pacing.publish_steps)

    def is_young(self, step: int) -> bool:
        """Whether frequent broadcasts still slow the learner down."""
        return step < min(YOUNG_STEPS, self._config.pacing.publish_steps / PUBLISH_GROWTH)


class FreePacer(Pacer):
    """For a learner that plays its own games, and so never waits for any."""

    def trained(self, steps: int) -> None:
        """No position is used up."""

    @property
    def steps_owed(self) -> int:
        steps = self.games_wanted / self._config.learner.batch_size
        return max(0, math.ceil(min(steps, self._config.pacing.max_lag_steps)))


def most_games_in_flight(config: Config, game_length: float) -> int:
    """Over all actors, for staleness to stay within its limit."""
    steps = IN_FLIGHT_SHARE * (config.pacing.staleness_limit - config.pacing.publish_steps)
    return max(1, int(steps * config.positions_per_step / game_length))


def why_no_step(config: Config, positions: int) -> str:
    least = config.replay.min_positions
    if not config.recipe.actor:
        return "no training step was made. Resume it for longer"
    if positions < least:
        why = (
            f"the learner waits for {least:,} positions (replay.min_positions), "
            f"and {positions:,} were played"
        )
    else:
        why = (
            f"a step takes {config.positions_per_step:,.0f} new positions "
            "(learner.batch_size / pacing.reuse), and the run ended before the learner had one done"
        )
    return f"no training step was made: {why}. Resume it for longer"
