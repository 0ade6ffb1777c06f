import numpy as np
import pytest
from alarms import laptop, rates
from histories import CHECKPOINTS, Truth, climbing, cycle, fall, full_history, hollow, plateau

from sparring.evaluator.ladder.analysis import analyse
from sparring.evaluator.ladder.results import History, Pairing
from sparring.evaluator.ladder.words import headline

RUNS = 60  # benchmarks/alarms.py makes many more


def alarms_of(truth):
    return analyse(full_history(truth, np.random.default_rng(0))).alarms


@pytest.mark.parametrize("play", [full_history, laptop], ids=["full", "laptop"])
@pytest.mark.parametrize("plant", [climbing, plateau])
def test_healthy_runs_rarely_raise_any_alarm(plant, play):
    assert rates(plant, play, None, RUNS)[0] <= 0.05


@pytest.mark.parametrize(
    ("plant", "kind"), [(hollow, "hollow_climb"), (fall, "fall"), (cycle, "cycle")]
)
def test_planted_faults_are_caught(plant, kind):
    assert rates(plant, full_history, kind, RUNS)[0] >= 0.95


def test_a_fall_is_one_alarm_that_names_the_checkpoint_the_opponent_and_the_evidence():
    edges = {(f"@{n}", "good"): -250 for n in range(12, CHECKPOINTS + 1)}
    (alarm,) = alarms_of(Truth(np.full(CHECKPOINTS, 1000), edges))
    assert (alarm.kind, alarm.checkpoint, alarm.opponent, alarm.until) == ("fall", 12, "good", 20)
    assert "in 400 games" in alarm.message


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
