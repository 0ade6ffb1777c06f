"""How many games to play at once: enough to fill a batch, few enough that each ends soon."""

from sparring.config.schema import ActorsConfig

MEMORY_SECONDS = 20.0  # of play, over which the speed is averaged


class GamesInFlight:
    def __init__(self, config: ActorsConfig, evaluations_per_game: int) -> None:
        self._config = config
        self.evaluations_per_game = evaluations_per_game
        self.most = config.max_games_in_flight
        self._evaluations = 0.0
        self._seconds = 0.0

    def observe(self, evaluations: int, seconds: float) -> None:
        """`seconds` is on the wall clock, so that a core shared with others counts as slower."""
        kept = max(0.0, 1 - seconds / MEMORY_SECONDS)
        self._evaluations = kept * self._evaluations + evaluations
        self._seconds = kept * self._seconds + seconds

    def count(self) -> int:
        if not self._evaluations:
            return self.most
        affordable = self._evaluations / self._seconds * self._config.game_seconds
        games = int(affordable / self.evaluations_per_game)
        return min(max(1, games), self.most)
