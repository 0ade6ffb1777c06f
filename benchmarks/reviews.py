"""How far Stockfish agrees with the reviews of people's chess games.

    python benchmarks/reviews.py games.pgn

Stockfish's scores are kept beside the file, since they cost far more than the reviews. Lichess's
formula turns a score into a chance of winning. Nothing here may be used to tune the reviews.
"""

import argparse
import itertools
import json
import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import chess
import chess.engine
import chess.pgn

import sparring

DEPTH = 16
LOGIT_A_CENTIPAWN, MATE_CENTIPAWNS = 0.00368208, 100_000
AGREED_LOSS, LARGE_LOSS = 0.1, 0.3  # of a chance from 0 to 1


def games_in(path: Path) -> Iterator[chess.pgn.Game]:
    with path.open(encoding="utf-8") as file:
        yield from iter(lambda: chess.pgn.read_game(file), None)


def centipawns(engine: chess.engine.SimpleEngine, game: chess.pgn.Game) -> list[int]:
    """White's, in each position. Backwards, so that the hash knows what came later."""
    board, scores = game.end().board(), []
    while True:
        found = engine.analyse(
            board, chess.engine.Limit(depth=DEPTH), game=game, info=chess.engine.INFO_SCORE
        )
        scores.append(found["score"].white().score(mate_score=MATE_CENTIPAWNS))
        if not board.move_stack:
            return scores[::-1]
        board.pop()


def stockfish_scores(path: Path, program: str) -> list[list[int]]:
    cache = path.with_suffix(".stockfish.jsonl")
    scores = [*map(json.loads, cache.read_text().splitlines())] if cache.exists() else []
    if missing := [*games_in(path)][len(scores) :]:
        with chess.engine.SimpleEngine.popen_uci(program) as engine, cache.open("a") as file:
            engine.configure({"Threads": 1, "Hash": 64})
            for game in missing:
                scores.append(centipawns(engine, game))
                print(json.dumps(scores[-1]), file=file, flush=True)
    return scores


def chance(score: int) -> float:
    return (1 + math.tanh(LOGIT_A_CENTIPAWN * score / 2)) / 2


def agreement(reviews: Sequence[sparring.Review], scores: Sequence[list[int]]) -> dict[str, int]:
    counts = Counter(games=len(reviews))
    for review, whites in zip(reviews, scores, strict=True):
        for move, (before, after) in zip(review.moves, itertools.pairwise(whites), strict=True):
            lost = (chance(before) - chance(after)) * (1 if move.colour == "white" else -1)
            is_turning, is_large = move.number in review.turning_points, lost >= LARGE_LOSS
            counts.update(
                moves=1,
                turning_points=is_turning,
                turning_points_agreed=is_turning and lost >= AGREED_LOSS,
                large_losses=is_large,
                large_losses_as_turning_points=is_large and is_turning,
                large_losses_as_mistakes=is_large and move.is_mistake,
            )
    return {key: int(count) for key, count in counts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument("--player")
    options = parser.parse_args()
    scores = stockfish_scores(options.file, options.stockfish)
    started = time.process_time()
    reviews = sparring.analyze(options.file, player=options.player, game="chess")
    seconds = round((time.process_time() - started) / len(reviews), 2)
    print(json.dumps(agreement(reviews, scores) | {"cpu_seconds_a_game": seconds}))


if __name__ == "__main__":
    main()
