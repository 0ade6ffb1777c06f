"""What a review says, in sentences that the page and the terminal share."""

from sparring.evaluator.review.findings import Mistake, PlayerSummary, Review, ReviewedMove
from sparring.games import Game

SHOWN_LOSS = 0.02


def title(review: Review) -> str:
    return " against ".join(each.name for each in review.summaries)


def outcome(game: Game, review: Review) -> str:
    first, second = (side.capitalize() for side in game.sides)

    def of(margin: int) -> str:
        by = f" by {abs(margin)}" * (game.counted or game.in_points)
        return f"{first if margin > 0 else second} wins{by}" if margin else "a draw"

    ending = "unfinished" if review.result is None else of(review.result)
    said = []
    if review.recorded_result is not None and of(review.recorded_result) != ending:
        said.append(of(review.recorded_result))
    if review.recorded_ending:
        said.append("on time" if review.recorded_ending == "time" else "by resignation")
    if review.area_lead:
        ending += f" by {abs(review.area_lead):g}"
    if game.scorer and review.area_lead is not None and (own := review.recorded_result) is not None:
        lead = 0 if review.recorded_ending else abs(game.scorer.lead_of(own, review.area_lead))
        if (stands := of(own) + f" by {lead:g}" * bool(lead)) != ending:  # its players counted
            return f"{stands} (Sparring's count: {ending})"
    return ending + f" (the file says: {', '.join(said)})" * bool(said)


def outlook_and_cost(game: Game, move: ReviewedMove) -> tuple[str, str]:
    """The cost is empty where it is too small to mention."""
    if move.in_points:
        return f"{move.value:+.2f}", f"{move.loss:.2f}" * (move.loss >= SHOWN_LOSS)
    if move.margin is None or not game.counted:
        return f"{(1 + move.value) / 2:.0%}", f"{50 * move.loss:.0f} points" * (
            move.loss >= SHOWN_LOSS
        )
    return f"{move.margin:+d}", f"{move.margin_loss} discs" * bool(move.margin_loss)


def turning_point(move: ReviewedMove) -> str:
    return (
        f"Turning point: at move {move.number}, {move.move} instead of {move.best} took "
        f"{move.colour.capitalize()}'s {'equity' if move.in_points else 'chance'} {_fall(move)}."
    )


def describe_player(summary: PlayerSummary) -> str:
    if summary.accuracy is None:
        return "No choices to judge."
    count = summary.mistakes
    text = (
        f"Accuracy {summary.accuracy:.0%}: {count or 'no'} mistake{'s' * (count != 1)} in "
        f"{summary.choices:,} choice{'s' * (summary.choices != 1)}."
    )
    if phase := summary.worst_phase:
        share = summary.loss_by_phase[phase] / sum(summary.loss_by_phase.values())
        text += f" Most was lost in the {phase} ({share:.0%})."
    if summary.games > 1 and summary.common_mistakes is not None:
        text += f" In {summary.common_mistakes} of the mistakes, most people would go wrong too."
    return text


def mistake(summary: PlayerSummary, each: Mistake) -> str:
    move = each.move
    where = f"Game {each.game}, move" if summary.games > 1 else "Move"
    text = f"{where} {move.number}: {move.move} instead of {move.best}, {_fall(move)}."
    if (move.human_same or 0) > 0.5:
        return f"{text} Most people would play it too."
    if (move.human_errs or 0) > 0.5:
        return f"{text} Most people would go wrong here too."
    return text


def _fall(move: ReviewedMove) -> str:
    if move.in_points:
        return f"from {move.value:+.2f} to {move.value - move.loss:+.2f}"
    return f"from {(1 + move.value) / 2:.0%} to {max(0, 1 + move.value - move.loss) / 2:.0%}"
