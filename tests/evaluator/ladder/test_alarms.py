from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from alarms import laptop, rates
from histories import (
    CHANGE,
    CHECKPOINTS,
    Truth,
    climbing,
    cycle,
    fall,
    full_history,
    hollow,
    plateau,
    upset,
)

from sparring.config.schema import EvaluatorConfig
from sparring.evaluator.ladder.analysis import analyse
from sparring.evaluator.ladder.cycles import MAX_CYCLES
from sparring.evaluator.ladder.results import History, Pairing
from sparring.evaluator.ladder.words import headline, summary
from sparring.evaluator.scores import summarise
from sparring.run.evaluations import Games

RUNS = 25  # benchmarks/alarms.py makes many more


def alarms_of(truth):
    return analyse(full_history(truth, np.random.default_rng(0))).alarms


@pytest.mark.parametrize("play", [full_history, laptop], ids=["full", "laptop"])
@pytest.mark.parametrize("plant", [climbing, plateau])
@pytest.mark.slow
def test_healthy_runs_rarely_raise_any_alarm(plant, play):
    assert rates(plant, play, None, RUNS)[0] <= 0.05


@pytest.mark.parametrize(
    ("plant", "kind"), [(hollow, "hollow_climb"), (fall, "fall"), (cycle, "cycle")]
)
def test_planted_faults_are_caught(plant, kind):
    assert rates(plant, full_history, kind, RUNS)[0] >= 0.9


@pytest.mark.parametrize(("plant", "kind"), [(cycle, "cycle"), (upset, "upset")])
@pytest.mark.slow
def test_rematches_catch_what_the_first_games_leave_undecided(plant, kind):
    without = partial(laptop, config=EvaluatorConfig(rematch_factor=0))
    assert rates(plant, without, kind, 12, CHANGE + 2 if plant is upset else CHECKPOINTS)[0] < 0.4
    assert rates(plant, laptop, kind, 12, CHANGE + 2 if plant is upset else CHECKPOINTS)[0] > 0.8


def test_a_fall_is_one_alarm_that_names_the_checkpoint_the_opponent_and_the_evidence():
    edges = {(f"@{n}", "good"): -250 for n in range(12, CHECKPOINTS + 1)}
    (alarm,) = alarms_of(Truth(np.full(CHECKPOINTS, 1000), edges))
    assert (alarm.kind, alarm.checkpoint, alarm.opponent, alarm.until) == ("fall", 12, "good", 20)
    assert "in 400 games" in alarm.message


@pytest.mark.parametrize(
    ("low", "spans"),
    [
        (range(8, 21), [(8, 20)]),
        (range(8, 11), [(8, 10)]),
        ((6, 7, 12, 13), [(6, 7), (12, 13)]),
    ],
    ids=["lasting", "recovered", "twice"],
)
def test_a_fall_against_every_opponent_is_one_alarm_for_as_long_as_it_lasts(low, spans):
    elo = np.array([600 if n in low else 1000 for n in range(1, CHECKPOINTS + 1)])
    alarms = alarms_of(Truth(elo))
    assert [(a.kind, a.checkpoint, a.until) for a in alarms] == [("fall", *each) for each in spans]
    assert all("more opponents" in alarm.message for alarm in alarms)


def test_a_fall_keeps_its_name_as_the_run_goes_on_so_that_it_is_announced_once():
    elo = np.where(np.arange(CHECKPOINTS) < 7, 1000, 600)
    whole = full_history(Truth(elo), np.random.default_rng(0), games=60)
    names = {
        (alarm.kind, alarm.checkpoint, alarm.opponent)
        for end in (8, 9, 14, 20)
        for alarm in analyse(replace(whole, line=whole.line[:end])).alarms
    }
    assert len(names) == 1


def test_no_number_of_earlier_rings_hides_a_cycle_at_the_newest_checkpoint():
    line = list(range(1, 3 * MAX_CYCLES))
    wins = [Pairing.of_counts(f"@{n}", f"@{n - 1}", 80, 0, 20) for n in line[1:]]
    losses = [Pairing.of_counts(f"@{n}", f"@{n - 2}", 20, 0, 80) for n in line[2:]]
    ladder = analyse(History(wins + losses, line))
    (alarm,) = ladder.alarms
    assert (alarm.kind, alarm.checkpoint, alarm.until) == ("cycle", 3, line[-1])
    assert f"@{line[-1]} scores 0.80" in alarm.message
    assert f"@{line[-1]}" in ladder.cycles[0]
    assert f"The cycle alarm holds at the newest checkpoint, {line[-1]}." in headline(ladder)


def test_rings_that_share_no_checkpoint_are_separate_alarms():
    edges = {}
    for a, b, c in (("@4", "@5", "@6"), ("@14", "@15", "@16")):
        edges |= {(b, a): 150, (c, b): 150, (c, a): -150}
    alarms = alarms_of(Truth(np.full(CHECKPOINTS, 1000), edges))
    assert [(a.checkpoint, a.until) for a in alarms if a.kind == "cycle"] == [(6, 6), (16, 16)]


def test_a_slow_slide_is_caught_against_the_runs_early_level():
    edges = {(f"@{n}", "good"): -10 * n for n in range(1, CHECKPOINTS + 1)}
    assert {a.opponent for a in alarms_of(Truth(np.full(CHECKPOINTS, 1000), edges))} == {"good"}


def test_a_cycle_names_the_checkpoint_that_closes_it():
    edges = {("@5", "@4"): 150, ("@6", "@5"): 150, ("@6", "@4"): -150}
    alarms = alarms_of(Truth(np.full(CHECKPOINTS, 1000), edges))
    assert [(a.checkpoint, a.opponent) for a in alarms if a.kind == "cycle"] == [(6, "@4")]


def history(league_wins, direct_wins, home_wins=200, variety=()):
    line = list(range(1, 13))

    def against_predecessors(wins):
        return [Pairing.of_counts(f"@{n}", f"@{n - 1}", wins, 0, 400 - wins) for n in line[1:]]

    league = [Pairing.of_counts(f"@{n}", "random", league_wins, 0, 400 - league_wins) for n in line]
    return History(
        league + against_predecessors(direct_wins),
        line,
        home_pairings=against_predecessors(home_wins),
        variety=dict(enumerate(variety, start=1)),
    )


def test_a_climb_that_shows_only_from_the_start_position_is_caught():
    assert analyse(history(300, 200)).alarms == ()
    (alarm,) = analyse(history(300, 200, home_wins=280)).alarms
    assert alarm.kind == "hollow_climb"
    assert "from the start position" in alarm.message


def test_an_outgrown_league_is_said_plainly_and_is_no_alarm():
    ladder = analyse(history(400, 300))
    assert (ladder.league_outgrown, ladder.alarms) == (True, ())
    assert "League outgrown" in headline(ladder)
    assert not analyse(history(300, 300)).league_outgrown


def test_a_collapse_of_variety_holds_until_variety_returns():
    (alarm,) = analyse(history(300, 200, variety=[1, 0.9, 0.4, 0.2, 0.05, 0.5])).alarms
    assert (alarm.kind, alarm.checkpoint, alarm.until) == ("collapse", 4, 5)


def two_bots(*results):
    """For each checkpoint, its wins of 400 against an equal and its losses of 400 to a beginner."""
    pairings = []
    for n, (wins, losses) in enumerate(results, start=1):
        pairings.append(Pairing.of_counts(f"@{n}", "equal", wins, 0, 400 - wins))
        pairings.append(Pairing.of_counts(f"@{n}", "beginner", 400 - losses, 0, losses))
    line = list(range(1, len(results) + 1))
    return History(pairings, line, {"equal": 1500, "beginner": 100})


def against_two_bots(*results):
    return analyse(two_bots(*results), range(1, len(results) + 1))


def test_an_upset_names_its_opponent_and_costs_a_stronger_checkpoint_its_place_as_best():
    assert against_two_bots((200, 0), (200, 0), (260, 1)).best == 3
    ladder = against_two_bots((200, 0), (200, 0), (240, 16))
    (alarm,) = ladder.alarms
    assert (alarm.kind, alarm.checkpoint, alarm.opponent) == ("upset", 3, "beginner")
    assert "lost 16 of 400" in alarm.message
    assert ladder.best == 2
    assert "with an upset" in summary(ladder)["Best"]


def test_a_checkpoint_is_weak_only_against_an_opponent_that_upsets_it():
    assert "Weak against" not in summary(against_two_bots((100, 1)))
    weak = summary(against_two_bots((100, 30)))["Weak against"]
    assert ("30 of 400 games to beginner" in weak, "equal" in weak) == (True, False)


def test_an_upset_ends_when_it_is_cured():
    (alarm,) = against_two_bots((200, 16), (200, 16), (200, 0), (200, 0)).alarms
    assert (alarm.kind, alarm.checkpoint, alarm.until) == ("upset", 1, 2)


@pytest.mark.parametrize(
    ("wins", "heading", "overall", "now"),
    [
        ((40, 120, 200, 280), "Getting stronger.", "A gain", "A gain"),
        ((40, 200, 205, 200, 205), "Stronger than it began.", "A gain", "Within the noise"),
        ((40, 120, 200, 300, 200), "Getting weaker.", "A gain", "A fall"),
        ((200, 200, 100, 200, 200), "Gaining, but not", "Within the noise", "A gain"),
        ((200, 205, 195, 200), "No clear change.", "Within the noise", "Within the noise"),
    ],
)
def test_the_summary_tells_the_whole_run_from_the_present(wins, heading, overall, now):
    ladder = against_two_bots(*((each, 0) for each in wins))
    said = summary(ladder)
    assert headline(ladder).startswith(heading)
    assert (said["Over the run"].split(":")[0], said["Now"].split(":")[0]) == (overall, now)
    assert "Weak against" not in said


def test_an_abandoned_checkpoint_keeps_its_upset():
    history = two_bots((200, 0), (200, 0), (240, 16), (200, 0))
    assert analyse(replace(history, line=[1, 2, 4])).best == 4


def test_wins_over_earlier_checkpoints_alone_are_never_called_getting_stronger():
    wins = [Pairing.of_counts(f"@{n + 1}", f"@{n}", 300, 0, 100) for n in (1, 2, 3)]
    assert "Too few" in headline(analyse(History(wins, [1, 2, 3, 4])))


def test_a_hollow_climb_outlives_the_rating_of_skipped_checkpoints():
    league = [Pairing.of_counts(f"@{n}", "random", 300, 0, 100) for n in range(1, 14)]
    wins = [Pairing.of_counts(f"@{n}", f"@{n - 1 - n % 2}", 300, 0, 100) for n in range(2, 14)]
    alarms = analyse(History(league + wins, list(range(1, 14)))).alarms
    assert (alarms[-1].kind, alarms[-1].until) == ("hollow_climb", 13)


def test_repeats_of_a_game_add_no_evidence():
    once = Games(("a", "b", "c", "d"), (2, 2, -2, 2))
    repeated = once + Games(("c", "d") * 200, (-2, 2) * 200)
    assert replace(Pairing.of_pairs("x", "y", repeated), games=4) == Pairing.of_pairs(
        "x", "y", once
    )
    assert summarise(repeated).high - summarise(repeated).low > 300
    assert summarise(once + once).low == summarise(once).low


@pytest.mark.parametrize(("losses", "best"), [(3, 2), (17, 1)])
def test_a_blind_spot_that_the_search_hides_is_an_upset_with_no_search(losses, best):
    anchors, pairings, policy = {"beginner": 100, "equal": 1100}, [], []
    for name, lost in (("@1", 0), ("@2", losses)):
        pairings.append(Pairing.of_counts(name, "equal", 360, 0, 40))
        pairings.append(Pairing.of_counts(name, "beginner", 32, 0, 0))
        policy.append(Pairing.of_counts(name, "equal", 48, 0, 48))
        policy.append(Pairing.of_counts(name, "beginner", 96 - lost, 0, lost))
    ladder = analyse(History(pairings, [1, 2], anchors, policy_pairings=policy), [1, 2])
    said = [(each.kind, each.checkpoint, each.message[:14]) for each in ladder.alarms]
    assert said == [("upset", 2, "With no search")] * (best == 1)
    assert ladder.best == best
