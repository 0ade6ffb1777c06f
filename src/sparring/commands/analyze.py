"""Reviews games: the best move at each turn, and what the move played gave away."""

from collections.abc import Callable
from pathlib import Path

from sparring.errors import UsageError
from sparring.evaluator.review.findings import Review, ReviewedMove
from sparring.evaluator.review.reviewer import Reviewer
from sparring.evaluator.review.summaries import player_summary
from sparring.games import GameSpec, chosen_game
from sparring.games.leagues import BUILTIN
from sparring.games.people import nobody_named, person
from sparring.games.records import game_in, read_records
from sparring.play.players.judge import SIMULATIONS, Judge
from sparring.play.players.spec import is_frozen, is_model, open_player
from sparring.text import user_path

__all__ = ["Review", "ReviewedMove", "analyze"]  # release 0.1.0 had both classes here

DEFAULT_PLAYER = f"{BUILTIN}:sims={SIMULATIONS}"


def analyze(
    file: str | Path,
    *,
    player: str | Path | None = None,
    game: GameSpec | None = None,
    name: str | None = None,
    html: str | Path | None = None,
    on_reviewed: Callable[[Review], None] | None = None,
) -> list[Review]:
    """A game that cannot be played to its end has an `error`, and the others are still reviewed.

    With `name`, only that person's games are. `html` is a page to write.
    """
    player = str(player or DEFAULT_PLAYER)
    rules = chosen_game(game or (game_in(user_path(file)) if is_frozen(player) else None))
    judge = Judge.within(open_player(player, rules)) if is_model(player) else None
    if judge is None:
        raise UsageError(f"{player} puts no value on moves; name a run, a model or {BUILTIN}")
    if html is not None:
        from sparring.evaluator.pages import check_page_path, write_page  # slow to load
        from sparring.evaluator.review.page import render_page

        check_page_path(user_path(html))
    reviewer, reviews, records, names = Reviewer(judge), [], {}, set()
    for number, record in enumerate(read_records(judge.game, user_path(file)), start=1):
        names |= (pair := {record.black, record.white})
        if name is None or person(name) in filter(None, map(person, pair)):
            records[number] = record
            reviews.append(reviewer.review(number, record))
            if on_reviewed:
                on_reviewed(reviews[-1])
    if not names:
        raise UsageError(
            f"{file} holds no games of {judge.game.name}; write their moves, or see --game"
        )
    if not reviews:
        raise nobody_named(str(name), names)
    if html is not None:
        over = player_summary(reviews, name) if name else None
        write_page(user_path(html), render_page(judge.game, reviews, records, over))
    return reviews
