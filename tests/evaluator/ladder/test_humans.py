import sparring
from sparring.evaluator.ladder.words import summary
from sparring.run.evaluations import write_evaluation
from support import evaluation, make_run

BOTS = {"random": 0, "club": 600, "builtin:sims=16": 1600}
LEVELS = {"human:level=1": 300, "human:level=2": 600, "human:level=3": 900}


def ladder_of(path, *evaluations):
    run = make_run(path, len(evaluations))
    for each in evaluations:
        write_evaluation(run.storage, each)
    return sparring.ladder(path)


def test_the_ladder_names_the_highest_level_that_is_clearly_beaten(tmp_path):
    results = dict(zip(LEVELS, [(100, 0), (80, 20), (53, 47)], strict=True))
    ladder = ladder_of(tmp_path, evaluation(1, results, LEVELS))
    assert [each.beaten for each in ladder.human_levels] == [True, True, False]
    assert summary(ladder)["Human-like play"] == (
        "Checkpoint 1 beats human level 2, and lost 20 of 100 games (20%) to it. "
        "Against level 3 it scores 53% in 100 games. It lost none of 100 games to level 1."
    )


def test_a_checkpoint_that_beats_none_is_not_flattered(tmp_path):
    ladder = ladder_of(tmp_path, evaluation(1, {"human:level=1": (6, 4)}, LEVELS))
    assert "does not clearly beat any level" in summary(ladder)["Human-like play"]


def test_a_run_from_before_the_levels_joined_keeps_its_ratings(tmp_path):
    old = evaluation(
        1, {"club": (60, 40), "builtin:sims=16": (2, 98), "builtin:sims=2": (5, 5)}, BOTS
    )
    new = evaluation(2, {"club": (70, 30), "human:level=2": (70, 30)}, BOTS | LEVELS)
    before, after = ladder_of(tmp_path / "a", old), ladder_of(tmp_path / "b", old, new)
    assert "Human-like play" not in summary(before)
    assert round(before.checkpoints[0].league.elo) == round(after.checkpoints[0].league.elo)
    assert not [each.name for each in after.players if "upgrade" in each.name]
