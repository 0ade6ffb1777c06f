"""Logs to wandb the rows on its standard input: `python -m sparring.monitoring.wandb_run RUN`.

With no RUN, it prints the account that the key belongs to.
"""

import json
import os
import signal
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

os.environ.setdefault("WANDB_ERROR_REPORTING", "false")

import wandb

from sparring.errors import SparringError
from sparring.evaluator.ladder.report import ladder
from sparring.evaluator.ladder.words import standings
from sparring.monitoring.cache import cache_folder
from sparring.monitoring.wandb_feed import FINISH_SECONDS, NEWS
from sparring.run.best import best_checkpoint
from sparring.run.checkpoints import MODEL_FILE
from sparring.run.events import BOTTLENECKS
from sparring.run.folder import RunFolder
from sparring.storage import is_remote

UPLOAD_SECONDS = 600.0  # between uploads of the ladder and the best model
NOT_CHARTED = {"format", "time", "done", "seconds_left", "step", "checkpoint", "slot"}
# wandb's survey of the machine asks a cloud metadata address, and would cover the head alone.
SETTINGS: dict[str, Any] = {
    "x_disable_stats": True,
    "x_disable_meta": True,
    "x_disable_machine_info": True,
    "x_stats_coreweave_metadata_base_url": "http://127.0.0.1:9",
    "console": "off",
    "silent": True,
}


class WandbRun:
    def __init__(self, folder: RunFolder) -> None:
        self._folder, config = folder, folder.config()
        home = cache_folder(folder) if is_remote(folder.location) else folder.location
        self._run = wandb.init(
            project=config.wandb.project,
            entity=config.wandb.entity,
            name=config.wandb.name or folder.name,
            id=config.wandb.id,
            resume="allow",
            dir=os.environ.get("WANDB_DIR") or home,
            config=config.model_dump(),
            allow_val_change=True,
            settings=wandb.Settings(**SETTINGS),
        )
        # wandb drops a row whose own step goes back, as ours does after a rollback.
        for prefix, axis in [("train", "step"), ("evaluation", "checkpoint")]:
            self._run.define_metric(f"{prefix}/*", step_metric=axis)
        self._restarts = 0
        self._uploaded_at: float | None = None
        self._uploaded: int | None = None
        print(f"{NEWS}logging to wandb: {self._run.url or f'offline, in {home}/wandb'}")

    def log(self, row: dict[str, Any]) -> None:
        match row["event"]:
            case "progress":
                numbers = _numbers("train", row) | _numbers("train/loss", row["losses"])
                numbers |= _numbers("train/held_out_loss", row["held_out_losses"])
                for gpu in row["gpus"]:
                    numbers |= _numbers(f"train/gpu/{gpu['slot']}", gpu)
                limiting = {role: int(role == row["bottleneck"]) for role in BOTTLENECKS}
                numbers |= _numbers("train/bottleneck", limiting)
                self._run.log({"step": row["step"], "train/restarts": self._restarts} | numbers)
            case "evaluated":
                numbers = _numbers("evaluation", row | {"alarms": len(row["alarms"])})
                scores = {f"evaluation/score/{name}": s for name, s in row["scores"].items()}
                self._run.log({"checkpoint": row["checkpoint"]} | numbers | scores)
                if not self._uploaded_at or time.monotonic() - self._uploaded_at > UPLOAD_SECONDS:
                    self.upload()
            case "alarmed":
                title = f"{row['kind']} at checkpoint {row['checkpoint']}"
                self._run.alert(title, row["message"], "WARN", wait_duration=0)
            case "restarted":
                self._restarts += 1

    def upload(self) -> None:
        self._uploaded_at = time.monotonic()
        try:
            self._upload_best()
            result = ladder(self._folder.location)
        except SparringError as error:
            print(f"{NEWS}wandb is missing the newest ladder or model: {error}")
            return
        players = _table(standings(result), "name", "elo", "low", "high", "nash", "games")
        alarms = _table(result.alarms, "kind", "checkpoint", "opponent", "message")
        self._run.log({"ladder": players, "alarms": alarms})

    def finish(self, *, succeeded: bool) -> None:
        self.upload()
        self._run.finish(exit_code=0 if succeeded else 1)

    def _upload_best(self) -> None:
        best = best_checkpoint(self._folder, lambda _: None)
        if best is None or best == self._uploaded:
            return
        artifact = wandb.Artifact(f"model-{self._run.id}", "model", metadata={"checkpoint": best})
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, MODEL_FILE)
            path.write_bytes(self._folder.checkpoints.read(best, MODEL_FILE))
            artifact.add_file(str(path))
        self._run.log_artifact(artifact, aliases=["best", f"checkpoint-{best}"])
        self._uploaded = best


def _numbers(prefix: str, fields: dict[str, Any]) -> dict[str, float]:
    charted = {name: value for name, value in fields.items() if name not in NOT_CHARTED}
    return {f"{prefix}/{n}": v for n, v in charted.items() if isinstance(v, int | float)}


def _table(records: Any, *columns: str) -> wandb.Table:
    return wandb.Table([*columns], [[getattr(each, name) for name in columns] for each in records])


def main(location: str) -> None:
    os.nice(5)
    run, row = WandbRun(RunFolder(location)), {}
    for line in sys.stdin.buffer:
        if line.endswith(b"\n"):  # or else the coordinator was killed in mid-line
            run.log(row := json.loads(line))
    signal.alarm(int(2 * FINISH_SECONDS))  # a killed coordinator is not there to lose patience
    run.finish(succeeded=row.get("event") == "succeeded")


if __name__ == "__main__":
    if sys.argv[1:]:
        main(sys.argv[1])
    else:
        wandb.setup(wandb.Settings(**SETTINGS))
        print(wandb.Api(timeout=10).viewer.username)
