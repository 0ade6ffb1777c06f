"""What a review says, in sentences that the page and the terminal share."""

from sparring.evaluator.review.findings import (
    Mistake,
    PlayerSummary,
    Review,
    ReviewedMove,
    SkippedMove,
)
from sparring.games import Game

TEXT_COLUMNS = ("#", "side", "cards", "move", "best")  # of the table; the others hold figures
ENDINGS = {"resignation": "by resignation", "time": "on time"}


def title(review: Review) -> str:
    return " against ".join(each.name for each in review.summaries)


def outcome(game: Game, review: Review) -> str:
    """The file's own result stands. The board's is added where it says something else."""
    if review.returns is not None:
        scores = zip(game.sides, review.returns, strict=True)
        return ", ".join(f"{side} scored {score + 0:.6g}" for side, score in scores)
    if review.skipped:
        return "the file does not show who won"
    seen = None if review.result is None else _won(game, review, review.result)
    ending = ENDINGS.get(review.recorded_ending or "")
    if review.recorded_result is None:
        return seen or (f"ended {ending}" if ending else "unfinished")
    recorded = _won(game, review, review.recorded_result)
    if ending and review.recorded_result:
        recorded = f"{_winner(game, review.recorded_result)} {ending}"
    if seen in (None, recorded):
        return recorded
    whose = "Sparring's count" if game.scorer else "on the board"
    return f"{recorded} ({whose}: {seen})"


def _winner(game: Game, margin: int) -> str:
    return f"{game.sides[margin < 0].capitalize()} won"


def _won(game: Game, review: Review, margin: int) -> str:
    if not margin:
        return "a draw"
    winner = _winner(game, margin)
    if game.scorer:
        return f"{winner} by {abs(game.scorer.lead_of(margin, review.komi or 0)):g}"
    if game.in_points:
        return f"{winner} {_counted(abs(margin), 'point')}"
    return f"{winner} by {abs(margin)}" if game.counted else winner


def number(move: ReviewedMove) -> str:
    return move.label or str(move.number)


def play(move: ReviewedMove) -> str:
    return f"{move.dice}: {move.move}" if move.dice else move.move


def named(move: ReviewedMove) -> str:
    """As in "15. Bxd7+", or "move 29, f5"."""
    return f"{move.label} {play(move)}" if move.label else f"move {move.number}, {play(move)}"


def listed(review: Review) -> list[ReviewedMove | SkippedMove]:
    """In the order of the table's rows."""
    moves: list[ReviewedMove | SkippedMove] = [*review.moves, *review.skipped]
    return sorted(moves, key=lambda move: move.number)


def table(game: Game, review: Review) -> tuple[list[str], list[list[str]]]:
    """The headings, and a row for each move. A loss that rounds to nothing is left out."""
    rows, has_luck = [], game.has_chance and game.is_duel
    has_cards = any(move.holding for move in review.moves)
    more = ["luck"] * has_luck + ["how often"] * game.hides
    headings = ["#", "side", *["cards"] * has_cards, "move", "best", *more, "at best", "lost"]
    for move in listed(review):
        if isinstance(move, SkippedMove):
            row = [str(move.number), move.colour, *["????"] * has_cards, move.move]
            rows.append(row + [""] * (len(headings) - len(row)))
            continue
        outlook, cost = _outlook_and_cost(game, move)
        luck = [_luck(move)] * has_luck + [f"{move.share or 0:.0%}"] * game.hides
        best, cards = move.best if cost else "", [move.holding or ""] * has_cards
        rows.append([number(move), move.colour, *cards, play(move), best, *luck, outlook, cost])
    return headings, rows


def remark(review: Review, move: ReviewedMove | SkippedMove) -> str:
    if isinstance(move, SkippedMove):
        return "not judged"
    if move.number in review.turning_points:
        return "turning point"
    return "given" if move.given else "mistake" * move.is_mistake


def _outlook_and_cost(game: Game, move: ReviewedMove) -> tuple[str, str]:
    if move.margin is not None and game.counted:
        return f"{move.margin:+d}", _counted(move.margin_loss, "disc") if move.margin_loss else ""
    outlook, left = _outlook(move, move.value), move.left_for(move.colour)
    return outlook, _change(move, left, move.value).lstrip("+") * (_outlook(move, left) != outlook)


def _luck(move: ReviewedMove) -> str:
    return _change(move, round(move.value - move.luck, 3), move.value) if move.luck else ""


def turning_point(move: ReviewedMove, is_duel: bool = True) -> str:
    worth = ("equity" if move.in_points else "chance") if is_duel else "expected score"
    return (
        f"Turning point: {'at ' * (not move.label)}{named(move)} instead of {move.best} took "
        f"{move.colour.capitalize()}'s {worth} {_fall(move)}."
    )


def describe_player(summary: PlayerSummary) -> str:
    if summary.accuracy is None:
        return "No choices to judge."
    count = summary.mistakes
    text = (
        f"Accuracy {summary.accuracy:.0%}: {count or 'no'} mistake{'s' * (count != 1)} in "
        f"{_counted(summary.choices, 'choice')}."
    )
    if phase := summary.worst_phase:
        share = summary.loss_by_phase[phase] / sum(summary.loss_by_phase.values())
        text += f" Most was lost in the {phase} ({share:.0%})."
    if summary.games > 1 and summary.common_mistakes is not None:
        text += f" In {summary.common_mistakes} of the mistakes, most people would go wrong too."
    return text


def mistake(summary: PlayerSummary, each: Mistake) -> str:
    move = each.move
    text = f"Game {each.game}, " * (summary.games > 1) + named(move)
    cards = f" with {move.holding.replace(' ', ' on ')}" if move.holding else ""
    text = f"{text[0].upper()}{text[1:]} instead of {move.best}{cards}, {_fall(move)}."
    if (move.human_same or 0) > 0.5:
        return f"{text} Most people would play it too."
    if (move.human_errs or 0) > 0.5:
        return f"{text} Most people would go wrong here too."
    return text


def _fall(move: ReviewedMove) -> str:
    return f"from {_outlook(move, move.value)} to {_outlook(move, move.left_for(move.colour))}"


def _outlook(move: ReviewedMove, value: float) -> str:
    return f"{round(value, 2) + 0:+.2f}" if move.in_points else f"{_percent(value)}%"


def _change(move: ReviewedMove, before: float, after: float) -> str:
    """Between the two as they are shown, so that the figures add up."""
    if move.in_points:
        return f"{round(after, 2) - round(before, 2) + 0:+.2f}"
    return f"{_percent(after) - _percent(before):+d}%"


def _percent(value: float) -> int:
    """Rounded about 50, so that the two sides' chances add up to 100."""
    return 50 + round(50 * value)


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
