import io
from dataclasses import replace

import pytest
from rich.console import Console
from rich.live import Live

from sparring.cli.progress import Lines, Panel, describe
from sparring.run.events import GpuUse, Started
from support import progress

BARE = Started("runs/a", 2, "cpu", "fp32", 1234, None, "127.0.0.1")
H100 = GpuUse(0, "10.0.0.1", "NVIDIA H100 80GB HBM3", 0.93, 12 * 2**30, 80 * 2**30)
BUSY = progress(
    seconds=7200,
    games=123_456_789,
    games_per_second=12_345.6,
    actors=1000,
    served_actors=960,
    evals_per_second=4_912_345,
    simulations=48,
    step=12_345_678,
    steps_per_second=152.3,
    samples_per_second=335_200,
    batch_size=16_384,
    bottleneck="server",
    gpus=(H100,),
)


def shown(event, terminal, self_play=True):
    console = Console(file=io.StringIO(), width=80, markup=False)
    with Live(console=console, auto_refresh=False) as live:
        show = Panel(live, self_play) if terminal else Lines(console, self_play)
        show(replace(event, seconds=0))
        show(event)
    return console.file.getvalue()


def test_the_first_line_says_what_the_run_found_and_chose():
    found = {"cpus": 16, "gpu": "NVIDIA H100", "actors": 14, "device": "cuda", "precision": "bf16"}
    chosen = {"network": "resnet 6x96", "simulations": 32, "games_in_flight": 512}
    assert describe(replace(BARE, **found, **chosen, inference="server")) == (
        "Training runs/a on 16 CPUs and NVIDIA H100: 14 actors with an inference server, "
        "32 simulations, up to 512 games in flight each; resnet 6x96 (1,234 parameters) "
        "on cuda in bf16. Ctrl-C saves and stops."
    )


def test_the_first_line_leaves_out_what_a_run_does_not_have():
    assert describe(BARE).startswith("Training runs/a: 2 actors; 1,234 parameters on cpu in fp32. ")
    resumed = replace(BARE, checkpoint=3, cpus=8, learner_threads=8, simulations=32)
    assert describe(resumed, self_play=False).startswith(
        "Resuming runs/a from checkpoint 3 on 8 CPUs: no self-play; "
        "1,234 parameters on cpu in fp32 with 8 threads. "
    )


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_shows_the_rates_the_gpu_and_the_bottleneck(terminal):
    text = " ".join(shown(BUSY, terminal).replace(":", "").split())
    for part in ("4.9M evals/s", "48 sim", "335k samples/s", "GPU 93% busy, 12.0/80 GiB"):
        assert part in text
    assert "bottleneck server" in text


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_leaves_out_what_a_run_does_not_have(terminal):
    bare = replace(BUSY, gpus=(), bottleneck=None, simulations=None, batch_size=None)
    assert not any(word in shown(bare, terminal) for word in ("GPU", "bottleneck", "sim", "None"))
    assert "evals" not in shown(bare, terminal, self_play=False)


def test_a_few_gpus_are_listed_and_many_are_summarised():
    silent = replace(H100, slot=1, load=None)
    text = shown(replace(BUSY, gpus=(H100, silent)), terminal=False)
    assert "GPU 0 93% busy, 12.0/80 GiB | GPU 1 12.0/80 GiB" in text
    text = shown(replace(BUSY, gpus=(H100, silent, replace(H100, load=0.07))), terminal=False)
    assert "3 GPUs 50% busy, 36.0/240 GiB" in text


def test_no_row_of_a_large_runs_panel_wraps_at_80_columns():
    rows = shown(replace(BUSY, gpus=(H100,) * 64), terminal=True).splitlines()
    assert [row.split()[0] for row in rows if row.strip()] == (
        ["time", "self-play", "search", "learner", "window", "64", "bottleneck", "losses"]
    )
