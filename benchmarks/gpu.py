"""What a GPU machine does for a run, through Ray and Zarr. It takes about ten minutes.

    python benchmarks/gpu.py OPENINGS [--only PART...] [--out FOLDER] [--rehearse]

OPENINGS is the file of XOT openings. The parts are the pattern network's learner alone, three
ResNets in training, four minutes of plain `sparring train`, which then plays `builtin`, and
`distill` from that run, or without it from `builtin`.
`--rehearse` runs all of it in miniature, with the server on the CPU if there is no GPU.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import sparring
from sparring.cpus import usable_cpus
from sparring.run.events import Event, Notice, Progress, Restarted, Started

SETTLING_SECONDS = 15
RECENT_SECONDS = 20  # over which a run averages its actors' idle share
PATTERN = {"network.width": 1024, "network.blocks": 3, "network.embedding": 16}
RESNETS = {  # the preset, blocks and width
    "othello-6x96": ("laptop", 6, 96),
    "othello-8x128": ("laptop", 8, 128),
    "go-6x96": ("go", 6, 96),
}
RESNET = {"network.kind": "resnet", "evaluator.workers": 0}
PARTS = ("learner", *RESNETS, "train", "distill")
RESNET_MINUTES, TRAIN_MINUTES, GAMES, PLAYER = 0.5, 4, 2000, "sims=32"
DISTILL_MINUTES = 0.5


def learner_alone(rehearse: bool) -> dict[str, Any]:
    """In a process of its own, so that no CUDA context outlives it."""
    sizes = {"network.width": 64} if rehearse else PATTERN | {"learner.max_joined_steps": 8}
    options = [f"--set={key}={value}" for key, value in sizes.items()]
    command = [sys.executable, "-m", "sparring", "bench", "--json", "--seconds=5", *options]
    speed = json.loads(subprocess.check_output(command))
    return {key: speed[key] for key in speed if key.startswith(("learner", "search"))}


def train(run: Path, preset: str, overrides: dict[str, Any], minutes: float) -> dict[str, Any]:
    """Rates are from when the run has settled."""
    seen: list[Progress] = []
    found: dict[str, Any] = {"notices": []}

    def watch(event: Event) -> None:
        if isinstance(event, Progress):
            seen.append(event)
        elif isinstance(event, Started):
            found.update(gpu=event.gpu, network=event.network, inference=event.inference)
        elif isinstance(event, Notice | Restarted):
            found["notices"].append(event.message)

    sparring.train(preset, run=run, overrides=overrides, minutes=minutes, on_event=watch)
    settled = [each for each in seen[:-1] if each.seconds >= min(SETTLING_SECONDS, 30 * minutes)]
    first, last = settled[0], settled[-1]
    seconds = last.seconds - first.seconds
    evaluations = [sum(actor.evaluations for actor in each.by_actor) for each in (first, last)]
    loads = [gpu.load for each in settled for gpu in each.gpus if gpu.load is not None]
    idle = [e.actor_idle_share for e in settled if e.seconds >= first.seconds + RECENT_SECONDS]
    return found | {
        "evaluations_per_second": round((evaluations[1] - evaluations[0]) / seconds),
        "samples_per_second": round(last.samples_per_second),
        "games": last.games,
        "simulations": last.simulations,
        "actors_busy": round(1 - statistics.fmean(idle or [last.actor_idle_share]), 3),
        "gpu_busy": round(statistics.fmean(loads), 3) if loads else None,
        "bottleneck": last.bottleneck,
    }


def _part_of_match(model: Path, openings: Path, games: int) -> float:
    return sparring.match(
        f"{model}:{PLAYER}", f"builtin:{PLAYER}", games=games, openings=openings
    ).score


def against_builtin(run: Path, openings: Path, games: int) -> dict[str, Any]:
    """Each core plays its own share of the openings, from both sides."""
    model, cores = sparring.export(f"{run}@latest", run.with_suffix(".onnx")), usable_cpus()
    lines, pairs = openings.read_text().split(), games // 2
    lines = lines[:: len(lines) // pairs][:pairs]
    shares = [lines[core::cores] for core in range(min(cores, pairs))]
    files = [run.with_suffix(f".{number}.txt") for number in range(len(shares))]
    for file, share in zip(files, shares, strict=True):
        file.write_text("\n".join(share))
    counts = [2 * len(share) for share in shares]
    with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        scores = list(pool.map(_part_of_match, [model] * len(files), files, counts))
    return {"match_games": sum(counts), "score": round(statistics.fmean(scores, counts), 3)}


def distill(run: Path, out: Path, rehearse: bool) -> dict[str, Any]:
    minutes, games = (0.02, 2) if rehearse else (DISTILL_MINUTES, 200)
    made = sparring.distill(run if run.exists() else "builtin", out, minutes=minutes, games=games)
    positions = made.replay_positions + made.selfplay_positions
    return {
        "device": made.device,
        "positions_per_second": round(positions / (60 * minutes)),
        "move_agreement": round(made.move_agreement, 3),
        "winner": made.winner,
        "student_elo": [round(getattr(made.match, key)) for key in ("low", "elo", "high")],
    }


def measure(part: str, folder: Path, openings: Path, rehearse: bool) -> dict[str, Any]:
    if part == "learner":
        return learner_alone(rehearse)
    if part == "distill":
        return distill(folder / "train", folder / "student.onnx", rehearse)
    served = {"actors.inference": "server"} if rehearse else {}
    if part == "train":
        found = train(folder / part, "laptop", served, 0.15 if rehearse else TRAIN_MINUTES)
        return found | against_builtin(folder / part, openings, 20 if rehearse else GAMES)
    preset, blocks, width = RESNETS[part]
    size = (
        {"network.blocks": 1, "network.width": 8}
        if rehearse
        else {"network.blocks": blocks, "network.width": width}
    )
    return train(
        folder / part,
        preset,
        served | size | RESNET,
        0.15 if rehearse else RESNET_MINUTES,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openings", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--out", type=Path, help="a new folder in which to keep the runs")
    parser.add_argument("--rehearse", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.only:
            started = time.monotonic()
            found = measure(part, options.out or Path(scratch), options.openings, options.rehearse)
            took = {"took_seconds": round(time.monotonic() - started)}
            print(json.dumps({"part": part} | found | took), flush=True)


if __name__ == "__main__":
    main()
