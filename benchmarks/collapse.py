"""Does answering an alarm make a stronger player? Trains `narrow` with the response off and on.

    python benchmarks/collapse.py FOLDER SEED

The response does nothing before the first alarm, so the two runs share everything up to there.
Both end at the preset's number of games, in FOLDER/off-SEED and FOLDER/on-SEED.
"""

import shutil
import signal
import sys
from pathlib import Path

import typer

import sparring
from sparring.run.events import Alarmed, Event


def stop_on_alarm(event: Event) -> None:
    if isinstance(event, Alarmed):
        print(event.message, flush=True)
        signal.raise_signal(signal.SIGTERM)


def main(folder: str, seed: int) -> None:
    off, on = (Path(folder, f"{name}-{seed}") for name in ("off", "on"))
    overrides = {"seed": seed, "response.enabled": False}
    shared = sparring.train("narrow", run=off, overrides=overrides, on_event=stop_on_alarm)
    left = (sparring.load_config("narrow").limit.games or 0) - shared.games
    if left <= 0 or not shared.alarms:
        sys.exit("the run ended before any alarm")
    shutil.copytree(off, on)
    for run in (off, on):
        status = sparring.resume(run, games=left, overrides={"response.enabled": run is on})
        if status.state != "finished":
            sys.exit(f"{run} was stopped")
        print(f"{run}: {status.games:,} games in {status.seconds:.0f} s", flush=True)


if __name__ == "__main__":
    typer.run(main)
