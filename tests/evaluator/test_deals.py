"""Matches, ladders and audits of games that are no duel."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

import sparring
from sparring.cli import app
from sparring.config.loading import load_config, resolve
from sparring.evaluator import league
from sparring.evaluator.arena import Arena, play_fixtures, seat_pairs
from sparring.evaluator.assignment import Assignment, Rival
from sparring.evaluator.audit import report
from sparring.evaluator.audit.words import headline, summary
from sparring.evaluator.evaluator import Evaluator, gather_league
from sparring.evaluator.ladder.analysis import analyse
from sparring.evaluator.ladder.evaluations import from_evaluations
from sparring.evaluator.ladder.results import Pairing
from sparring.evaluator.openings import Opening
from sparring.games import named_game
from sparring.games.leagues import unmet_bot
from sparring.games.records import read_records
from sparring.play.players.loaded import open_any
from sparring.run.deals import Deals, Mean
from sparring.run.evaluations import Evaluation, Games, read_evaluations, write_evaluation
from support import make_run, new_learner


class Wager:
    """A solo game. It sees a die, and may bet on a coin that pays 5 after a six, or else 0.5."""

    name, actions, players, max_return = "wager", 3, 1, 5

    def start(self):
        return ()

    def mover(self, state):
        return 0 if len(state) == 1 or state[1:] == (2,) else "chance"

    def chances(self, state):
        sides = 2 if state else 6
        return [(each, 1 / sides) for each in range(sides)]

    def legal(self, state):
        """Passing, betting, and first a wait that changes nothing."""
        if self.mover(state) == "chance":
            return [each for each, _ in self.chances(state)] if self._goes_on(state) else []
        return [0, 1, 2] if len(state) == 1 else [0, 1]

    def _goes_on(self, state):
        return not state or (state[-1] == 1 and state[1:] in ((1,), (2, 1)))

    def after(self, state, action):
        return (*state, action)

    def returns(self, state):
        bet, *coin = state[2:] if state[1] == 2 else state[1:]
        return [0 if not bet else (5 if state[0] == 5 else 0.5) if coin[0] else -1]

    def observe(self, state):
        return [state[0] == each for each in range(6)] + [len(state) > 1]


class Sealed:
    """Each player makes one choice that the others do not see."""

    name, actions, players, hidden, max_return = "sealed", 3, 2, True, 1

    def start(self):
        return ()

    def mover(self, state):
        return len(state) % self.players

    def legal(self, state):
        return range(self.actions) if len(state) < self.players else []

    def after(self, state, action):
        return (*state, action)

    def returns(self, state):
        return (0, 1, -1)[(state[0] - state[1]) % 3]

    def observe(self, state, player):
        return [player == each for each in range(self.players)]


class Dilemma(Sealed):
    name, actions, max_return = "dilemma", 2, 5

    def returns(self, state):
        return [((3, 0), (5, 1))[state[seat]][state[1 - seat]] for seat in (0, 1)]


class Lift(Sealed):
    name, actions, max_return = "lift", 2, 2

    def returns(self, state):
        return [sum(state)] * 2


class Race:
    """Three players count to 10, and the one who says it wins."""

    name, actions, players = "race", 2, 3

    def start(self):
        return 0, 0

    def mover(self, state):
        return state[1]

    def legal(self, state):
        return [each for each in (0, 1) if state[0] + each < 10]

    def after(self, state, action):
        return state[0] + action + 1, (state[1] + 1) % 3

    def returns(self, state):
        return [1 if (state[1] - 1) % 3 == seat else -0.5 for seat in range(3)]

    def observe(self, state):
        return [state[0] == n for n in range(11)] + [state[1] == seat for seat in range(3)]


def always(action):
    return lambda state: action


def bets_on_a_six(state):
    return int(state.history[0] == 5)


def waits_and_bets(state):
    return 2 if len(state.history) == 1 else 1


@pytest.fixture(autouse=True)
def quick(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(league, "MOST_ROUNDS", 3)


def test_a_deal_has_a_in_every_seat_and_games_are_rounded_to_whole_deals():
    seatings = seat_pairs(named_game(Race), (0, 1), [Opening(())], np.random.default_rng(0))
    assert [each.sides for each in seatings] == [(0, 1, 1), (1, 0, 1), (1, 1, 0)]
    result = sparring.match("uct:sims=64", "random", game=Race, games=100)
    assert result.games == result.wins + result.losses == 99
    assert result.points == pytest.approx((result.wins - result.losses / 2) / 99)
    assert result.points_low > 0 and result.low > 0


def test_a_deal_is_the_same_however_many_moves_come_between_its_rolls():
    result = sparring.match(waits_and_bets, always(1), game=Wager, games=200)
    assert (result.draws, result.lead, result.score) == (200, 0, 0.5)
    assert result.points_high - result.points_low > 0.2


def test_the_score_follows_the_return_and_not_the_games_won():
    result = sparring.match(always(1), always(0), game=Wager, games=6000)
    assert result.points_low < (5 + 5 * 0.5) / 12 - 0.5 < result.points_high
    assert result.wins == pytest.approx(result.losses, rel=0.1)
    assert result.score_low > 0.5
    assert sparring.match(bets_on_a_six, always(0), game=Wager, games=6000).low > result.high


def test_wins_draws_and_losses_of_two_players_have_the_usual_score():
    result = sparring.match("style:number=1", "style:number=2", game=Sealed, games=501)
    assert result.score == pytest.approx((result.wins + result.draws / 2) / result.games)


def test_a_general_sum_lead_is_over_what_b_makes_among_its_copies():
    result = sparring.match(always(1), always(0), game=Dilemma, games=10)
    assert (result.points, result.lead) == (5, 2)
    game, rng = named_game(Dilemma), np.random.default_rng(0)
    host, guest = (open_any(always(each), game) for each in (0, 1))
    (hosted,) = play_fixtures(host, [(guest, [()])], rng, hosting=True)
    assert (hosted.deals.points.mean, hosted.deals.lead.mean, hosted.deals.losses) == (3, -2, 2)


def test_a_cooperative_game_compares_two_teams():
    result = sparring.match(always(1), always(0), game=Lift, games=10)
    assert (result.games, result.points, result.lead) == (10, 2, 2)


def test_intervals_cover_the_truth_although_there_are_only_nine_different_games():
    results = [sparring.match("random", "random", game=Sealed, seed=n) for n in range(200)]
    assert 0.91 < np.mean([each.points_low < 0 < each.points_high for each in results]) < 0.99


def test_repeats_add_no_evidence_where_there_is_no_luck():
    few, many = (sparring.match(always(0), always(0), game=Race, games=n) for n in (30, 600))
    assert many.points_high == pytest.approx(few.points_high)


def test_the_weight_of_a_pairing_matches_how_much_its_score_varies():
    game, rng = named_game(Wager), np.random.default_rng(0)
    a, b = open_any("random", game), open_any(always(0), game)
    met = [Pairing.of_pairs("a", "b", g) for g in play_fixtures(a, [(b, [()] * 100)] * 100, rng)]
    claimed = np.mean([each.score * (1 - each.score) / each.weight for each in met])
    assert np.var([each.score for each in met]) == pytest.approx(claimed, rel=0.4)


def test_means_add_up():
    values = np.random.default_rng(0).exponential(size=10)
    joined = Mean.of(values[:3]) + Mean.of(values[3:])
    assert vars(joined) == pytest.approx(vars(Mean.of(values)))


def test_an_sprt_goes_on_until_it_is_decided():
    result = sparring.match(bets_on_a_six, "random", game=Wager, sprt=(0, 20))
    assert result.sprt.accepted == "H1" and 16 < result.games < 5000


def test_saved_games_are_read_back_with_each_seats_return(tmp_path):
    sparring.match("greedy", "random", game=Race, games=3, save="a.txt")
    game, path = named_game(Race), tmp_path / "a.txt"
    assert [game.over(each.line(game).states)[-1] for each in read_records(game, path)] == [1] * 3
    scores = re.findall(r"scores (\S+) (\S+) (\S+),", path.read_text())
    assert [sorted(map(float, each)) for each in scores] == [[-0.5, -0.5, 1]] * 3


@pytest.mark.parametrize(
    ("player", "options", "message"),
    [
        ("random", {"clock": "1+0"}, "a clock is for"),
        ("random", {"games": 0}, "games must be from 1"),
        ("gtp:false", {}, "not for sealed"),
    ],
)
def test_what_a_hidden_game_cannot_have_is_refused(player, options, message):
    with pytest.raises(sparring.UsageError, match=message):
        sparring.match(player, "random", game=Sealed, **options)


def test_the_text_of_a_solo_match_has_both_players_returns():
    command = ["match", "uct:sims=64", "random", "--game", f"{__file__}:Wager"]
    text = CliRunner().invoke(app, command).stdout
    assert "\n  points " in text and "over B's" in text


@pytest.mark.parametrize("game", [Race, Wager])
def test_a_tournament_rates_its_players_and_goes_on_from_its_journal(game):
    players, seen = ("random", "uct:sims=64", "style:number=1"), []
    sparring.tournament(*players, game=game, games=6, save="t.txt")
    ladder = sparring.tournament(
        *players, game=game, games=90, save="t.txt", on_progress=seen.append
    )
    assert seen[0].played >= 18 and {each.games for each in ladder.players} == {180}
    elo = {each.name: each.elo for each in ladder.players}
    assert elo["uct:sims=64"] > elo["random"] == 0


def test_a_game_that_hides_begins_at_its_start():
    game, rng = named_game(Sealed), np.random.default_rng(0)
    seatings = seat_pairs(game, (0, 0), [*map(Opening, league.balanced_openings(game))], rng)
    assert {one.opening for _, one in Arena([open_any("random", game)]).play(seatings, rng)} == {0}
    assert unmet_bot(game).startswith("ismcts") and unmet_bot(named_game(Race)).startswith("uct")


@pytest.mark.parametrize("game", [Sealed, Race, Wager])
def test_an_evaluation_is_small_and_is_read_back(game, tmp_path):
    bots = ["random", f"{unmet_bot(named_game(game)).partition(':')[0]}:sims=64"]
    sizes = {"evaluator.league": bots, "evaluator.league_pairs": 64, "evaluator.direct_pairs": 200}
    config = resolve(load_config("laptop", {"seed": 1, "network.width": 8, **sizes}, game=game))
    model = new_learner(config).checkpoint()["model.onnx"]
    job = Assignment(2, model, (1,), {1: model}, seconds=2, halfway=Rival(1, 1, model))
    found = Evaluator(config, gather_league(config)).evaluate(job)
    assert found.direct["@1"].pairs == (64 if game is Race else 200)
    assert found.league[bots[1]].pairs == (8 if game is Sealed else 32)
    run = make_run(tmp_path / "run", 0, config)
    write_evaluation(run.storage, found)
    assert read_evaluations(run.storage, pytest.fail) == [found]
    assert (tmp_path / "run/arena/000002.json").stat().st_size < 4000
    ladder = analyse(from_evaluations([replace(found, variety=0.01)]))
    assert ladder.checkpoints[0].league and not ladder.alarms


def alarms(leads, *, is_contest=True, over_earlier=(0, 0)):
    """`leads` are each checkpoint's over `random`. It is level with bots rated far higher."""

    def games(lead):
        mean = Mean(4000, lead, 0.5)
        return Games((), (), Deals(mean, mean, 3000, 0, 5000, 1, 10, is_contest))

    anchors, evaluations = {"random": 0, "strong": 700, "stronger": 800}, []
    for n, lead in enumerate(leads, 1):
        met = {"random": games(lead), "strong": games(0), "stronger": games(0)}
        direct = {f"@{n - i}": games(each) for i, each in enumerate(over_earlier, 1) if n > i}
        evaluations.append(Evaluation(n, (n - 1,), 16, anchors, met, direct, {}, 1, None))
    return {alarm.kind for alarm in analyse(from_evaluations(evaluations)).alarms}


def test_an_equilibrium_may_win_less_from_a_weak_bot_than_earlier_checkpoints_did():
    leads = np.linspace(0.8, 0, 12).tolist()
    assert not alarms(leads, over_earlier=(0.1, 0.1))
    assert not alarms(leads, over_earlier=(0.05, -0.05))
    assert "fall" in alarms(leads, is_contest=False)


def test_losing_on_average_still_raises_the_alarms():
    assert alarms([0.3] * 4 + [-0.3]) == {"upset"}
    assert alarms([0.3] * 3, over_earlier=(-0.3,)) == {"fall"}
    assert alarms([0.3] * 3, over_earlier=(0.1, -0.1)) == {"cycle"}


@pytest.mark.parametrize("game", [Sealed, Race, Wager])
def test_an_audit_finds_no_upset_in_luck(game, monkeypatch, tmp_path):
    monkeypatch.setattr(report, "SHORTEST_TRIAL", 0)
    player = "random" if game is Sealed else "uct:sims=64"
    found = sparring.audit(player, game=game, minutes=0, games=300, html="a.html")
    assert found.style_losses and not found.upsets and not found.lost_games
    assert headline(found).startswith("No upset") and "Clearly loses to" not in summary(found)
    assert all(math.isfinite(each.lead) for each in found.opponents)
    assert "<th>lead</th>" in (tmp_path / "a.html").read_text()


def test_an_audit_finds_the_habit_that_beats_a_predictable_player(monkeypatch):
    monkeypatch.setattr(report, "SHORTEST_TRIAL", 0)
    found = sparring.audit(always(0), game=Sealed, minutes=0, games=1500)
    assert "style:number=" in summary(found)["Clearly loses to"]
