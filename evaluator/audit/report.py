"""An audit from start to end."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from sparring.errors import UsageError
from sparring.evaluator.audit.exploiting import EXPLOITER, train_exploiter, try_exploiter
from sparring.evaluator.audit.findings import Audit, Exploited, Opponent
from sparring.evaluator.audit.losses import lost_games
from sparring.evaluator.audit.page import render_page
from sparring.evaluator.audit.policy import policy_upsets
from sparring.evaluator.audit.screening import Screening
from sparring.evaluator.audit.survey import Survey
from sparring.evaluator.audit.table import PLAYER, Progress, Table
from sparring.evaluator.ladder.humans import human_levels
from sparring.evaluator.match import check_games, check_seed
from sparring.evaluator.pages import check_page_path, write_page
from sparring.evaluator.policy_only import without_search
from sparring.games import GameSpec, chosen_game
from sparring.play.players.bots import style_bot
from sparring.play.players.loaded import PlayerSpec, name_of_player, open_any
from sparring.play.players.styles import describe, generate
from sparring.signals import Stopped, keeping, nothing_written, stopping_on_signals
from sparring.text import user_path

MAX_MINUTES = 24 * 60
SURVEY_SHARE, SHORTEST_SURVEY = 0.5, 35.0  # of the exploiter's training time; seconds
TRIAL_SHARE, SHORTEST_TRIAL = 0.15, 5.0
MOST_LOST_GAMES, MOST_POLICY_GAMES = 18, 6
STOPPING = "stopping, with a report of the games so far; another Ctrl-C leaves without one"
SURPRISING = 0.25  # a loss is, if the ratings expect fewer than this share


def audit(
    player: PlayerSpec,
    *,
    game: GameSpec | None = None,
    minutes: float = 1.0,
    games: int | None = None,
    seed: int = 0,
    html: str | Path | None = None,
    on_progress: Progress | None = None,
) -> Audit:
    """Plays the league and generated styles, and trains an exploiter for so many minutes.

    The league and the styles get about `games` games, or else half as long as the exploiter and at
    least 35 seconds. `html` is a page to write. `on_progress` gets a few words now and then.
    """
    if not 0 <= minutes <= MAX_MINUTES:
        raise UsageError(f"minutes must be from 0 to {MAX_MINUTES:,}, not {minutes:g}")
    check_seed(seed)
    with open_any(player, chosen_game(game)) as audited:
        if games is not None:
            check_games(games, audited.game)
        if html is not None:
            check_page_path(user_path(html))
        table = Table(audited, np.random.default_rng(seed))

        def say(text: str) -> None:
            if on_progress:
                on_progress(STOPPING if table.stop.is_set() else text)

        with keeping(nothing_written), stopping_on_signals(table.stop):
            result = _audit(name_of_player(player), table, 60 * minutes, games, say)
    if html is not None:
        write_page(user_path(html), render_page(audited.game, result))
    if table.stop.is_set():
        raise Stopped(f"the audit covers the {result.games:,} games that were played", result)
    return result


def _audit(name: str, table: Table, seconds: float, games: int | None, say: Progress) -> Audit:
    game = table.player.game
    survey = (Survey if game.is_duel else Screening)(table, say)
    survey.run(max(SHORTEST_SURVEY, SURVEY_SHARE * seconds), games)
    style, training_games = train_exploiter(table, seconds, say)
    exploiter = style_bot(game, style)
    try_exploiter(table, exploiter, max(SHORTEST_TRIAL, TRIAL_SHARE * seconds), say)
    survey.rate(EXPLOITER, exploiter)
    say("finding the losing moves")
    result = _findings(name, table, survey, describe(game, style), training_games)
    if table.stop.is_set() or not (policy := without_search(table.player)):
        return result
    say("trying its network with no search")
    return _with_policy(result, *policy_upsets(policy, table.rng))


def _findings(name: str, table: Table, survey: Survey, exploiter: str, training: int) -> Audit:
    game, opponents = table.player.game, []
    records = {opponent: survey.record(opponent) for opponent in survey.rated()}
    for opponent, record in records.items():
        style = exploiter if opponent == EXPLOITER else None
        if opponent in survey.styles:
            style = describe(game, generate(game, [survey.styles[opponent]]))
        elo = survey.rating(opponent).elo
        met, deals = table.pairing(opponent), table.games[opponent].deals
        opponents.append(
            Opponent.of(met, record.expected, elo, style, deals=deals, big_blind=game.big_blind)
        )
    opponents.sort(key=lambda each: each.elo)
    upsets = [each for each in opponents if survey.is_upset(each.opponent)]
    upsets.sort(key=lambda each: records[each.opponent].chance())
    winners = [each for each in opponents if each.losses and each not in upsets]
    surprises = [each for each in winners if each.expected < SURPRISING * each.games]
    shown = [*upsets, *surprises] or winners[: math.ceil(len(winners) / 4)]

    styles = survey.against_styles()
    others = [table.pairing(name) for name in table.games if name not in survey.styles]
    # A mixed strategy that cannot lose may still win less than its rating promises.
    due = max(survey.most_expected(EXPLOITER), 0 if game.is_duel else 0.5)
    trial = next(each for each in opponents if each.opponent == EXPLOITER)
    return Audit(
        player=name,
        game=game.name,
        rating=survey.rating(PLAYER),
        games=sum(pairing.distinct for pairing in (*styles, *others)),
        styles=len(survey.styles),
        style_games=sum(pairing.distinct for pairing in styles),
        style_losses=sum(pairing.losses for pairing in styles),
        style_draws=sum(pairing.draws for pairing in styles),
        upsets=tuple(upsets),
        opponents=tuple(opponents),
        exploiter=Exploited(
            score=1 - trial.score,
            low=1 - trial.high,
            high=1 - trial.low,
            games=trial.games,
            training_games=training,
            expected_score=1 - trial.expected_score,
            above_rating=1 - trial.high > due,
        ),
        lost_games=tuple(lost_games(table, [each.opponent for each in shown], MOST_LOST_GAMES)),
        human_levels=human_levels(map(table.pairing, records)),
        by_points=not game.is_duel,
    )


def _with_policy(found: Audit, table: Table, upsets: list[Opponent]) -> Audit:
    lost = tuple(lost_games(table, [each.opponent for each in upsets], MOST_POLICY_GAMES, True))
    return replace(
        found,
        upsets=(*found.upsets, *upsets),
        opponents=tuple(sorted((*found.opponents, *upsets), key=lambda each: each.elo)),
        lost_games=found.lost_games + lost if found.upsets else lost + found.lost_games,
    )
