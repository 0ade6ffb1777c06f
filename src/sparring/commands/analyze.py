"""Reviews games: the best move at each turn, and what the move played gave away."""

from collections.abc import Callable
from pathlib import Path

from sparring.errors import UsageError
from sparring.evaluator.review.findings import Review
from sparring.evaluator.review.reviewer import BaseReviewer, Reviewer, ViewReviewer
from sparring.evaluator.review.summaries import player_summary
from sparring.games import DEFAULT_GAME, Game, GameSpec, chosen_game, get_game
from sparring.games.leagues import BUILTIN
from sparring.games.people import nobody_named, person
from sparring.games.records import game_in, read_records
from sparring.games.records.record import Record
from sparring.models.inference.model import Model
from sparring.play.players.advisers import Adviser, adviser_of
from sparring.play.players.judge import SIMULATIONS, Judge
from sparring.play.players.network import NetworkPlayer
from sparring.play.players.player import Player
from sparring.play.players.sampling import SamplingPlayer
from sparring.play.players.spec import (
    CHOOSING_OPTIONS,
    bare,
    is_frozen,
    is_model,
    open_player,
    read_model,
    refuse_options,
)
from sparring.play.players.wrappers import unwrapped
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
    reviewer = _reviewer(
        player, chosen_game(game or (game_in(user_path(file)) if names_no_game else None))
    )
    if html is not None:
        from sparring.evaluator.pages import check_page_path, write_page  # slow to load
        from sparring.evaluator.review.page import render_page

        check_page_path(user_path(html))
    found = [*read_records(reviewer.game, user_path(file), allow_unknown=True)]
    if not any(each.moves or each.problem for each in found):
        raise UsageError(
            f"{file} holds no games of {reviewer.game.name}; write their moves, or see --game"
        )
    reviews, records, names = list[Review](), dict[int, Record](), set()

    def write() -> None:
        if html is not None:
            over = player_summary(reviews, name) if name else None
            write_page(user_path(html), render_page(reviewer.game, reviews, records, over))

    def stopped() -> Stopped:
        if not reviews:
            return nothing_written()
        write()
        return Stopped(f"the review ends with game {reviews[-1].number:,}", reviews)

    with keeping(stopped):
        for number, record in enumerate(found, start=1):
            names |= (own := {*record.names(reviewer.game)})
            if name is None or person(name) in filter(None, map(person, own)):
                records[number] = record
                reviews.append(reviewer.review(number, record))
                if on_reviewed:
                    on_reviewed(reviews[-1])
    if not reviews:
        raise nobody_named(str(name), names)
    write()
    return reviews


def _reviewer(player: str | Path | None, game: Game | None) -> BaseReviewer:
    if not player:
        game = game or get_game(DEFAULT_GAME)
        model = Model(read_model(BUILTIN, game), BUILTIN, game)
        return Reviewer(Judge(model)) if game.is_duel else ViewReviewer(adviser_of(model))
    valueless = UsageError(f"{player} puts no value on moves; name a run, a model or {BUILTIN}")
    if not is_model(spec := str(player)):
        raise valueless
    opened = open_player(spec, game)
    refuse_options(spec, CHOOSING_OPTIONS, "a review looks for the best move")
    if not opened.game.is_duel:
        return ViewReviewer(_adviser(spec, unwrapped(opened)))
    if not (judge := Judge.within(opened)):
        raise valueless
    return Reviewer(judge)


def _adviser(spec: str, player: Player) -> Adviser:
    if isinstance(player, NetworkPlayer):
        refuse_options(spec, ["seconds"], "a review of this game counts simulations")
        return adviser_of(player.model, player.search.simulations if player.fixed else SIMULATIONS)
    if not isinstance(player, SamplingPlayer):
        raise UsageError(f"a review of {player.game.name} asks the model itself; name {bare(spec)}")
    return adviser_of(player.model)
