"""Reviews games: the best move at each turn, and what the move played gave away."""

from collections.abc import Callable
from pathlib import Path

from sparring.errors import UsageError
from sparring.evaluator.review.findings import Review
from sparring.evaluator.review.reviewer import Reviewer
from sparring.evaluator.review.summaries import player_summary
from sparring.games import DEFAULT_GAME, Game, GameSpec, chosen_game, get_game
from sparring.games.leagues import BUILTIN
from sparring.games.people import nobody_named, person
from sparring.games.records import game_in, read_records
from sparring.games.records.record import Record
from sparring.models.inference.model import Model
from sparring.play.players.judge import Judge
from sparring.play.players.spec import (
    CHOOSING_OPTIONS,
    is_frozen,
    is_model,
    open_player,
    read_model,
    refuse_options,
)
from sparring.signals import Stopped, keeping, nothing_written
from sparring.text import user_path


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
    names_no_game = not player or is_frozen(str(player))
    judge = _judge(
        player, chosen_game(game or (game_in(user_path(file)) if names_no_game else None))
    )
    if html is not None:
        from sparring.evaluator.pages import check_page_path, write_page  # slow to load
        from sparring.evaluator.review.page import render_page

        check_page_path(user_path(html))
    found = [*read_records(judge.game, user_path(file))]
    if not any(each.moves or each.problem for each in found):
        raise UsageError(
            f"{file} holds no games of {judge.game.name}; write their moves, or see --game"
        )
    reviewer, reviews, records, names = Reviewer(judge), list[Review](), dict[int, Record](), set()

    def write() -> None:
        if html is not None:
            over = player_summary(reviews, name) if name else None
            write_page(user_path(html), render_page(judge.game, reviews, records, over))

    def stopped() -> Stopped:
        if not reviews:
            return nothing_written()
        write()
        return Stopped(f"the review ends with game {reviews[-1].number:,}", reviews)

    with keeping(stopped):
        for number, record in enumerate(found, start=1):
            names |= (pair := {record.black, record.white})
            if name is None or person(name) in filter(None, map(person, pair)):
                records[number] = record
                reviews.append(reviewer.review(number, record))
                if on_reviewed:
                    on_reviewed(reviews[-1])
    if not reviews:
        raise nobody_named(str(name), names)
    write()
    return reviews


def _judge(player: str | Path | None, game: Game | None) -> Judge:
    if not player:
        game = game or get_game(DEFAULT_GAME)
        return Judge(Model(read_model(BUILTIN, game), BUILTIN, game))
    if not is_model(spec := str(player)) or not (judge := Judge.within(open_player(spec, game))):
        raise UsageError(f"{player} puts no value on moves; name a run, a model or {BUILTIN}")
    refuse_options(spec, CHOOSING_OPTIONS, "a review looks for the best move")
    return judge
