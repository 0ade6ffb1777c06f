import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import pytest
from prometheus_client.parser import text_string_to_metric_families

from sparring.config.schema import PrometheusConfig
from sparring.monitoring.exporter import Exporter, serving
from sparring.monitoring.watchers import Watchers
from sparring.run.events import ActorTally, Evaluated, GpuUse, Restarted
from support import (
    ROOT,
    Background,
    fetch,
    free_port,
    is_alive,
    make_run,
    progress,
    small_config,
    wait_until,
)

HERE, FILES = Path(__file__).parent, ROOT / "deploy/monitoring"
ODD_NAME = 'gtp:"my engine" \\ -x\n'
GPUS = GpuUse(0, "10.0.0.1", "H100", 0.9, 5, 80), GpuUse(1, "10.0.0.2", "T4", None, 3, 16)


def scrape(endpoint):
    families = text_string_to_metric_families(fetch(f"http://{endpoint}/metrics"))
    return {(s.name, *s.labels.values()): s.value for each in families for s in each.samples}


def ask(prometheus, path, **query):
    return json.loads(fetch(f"{prometheus}/api/v1/{path}?{urlencode(query)}"))["data"]


def queries(dashboard, *, of_gpus):
    """Its panels' targets by their queries, filled in as Grafana would for the run `demo`."""
    return {
        target["expr"].replace("$run", "demo").replace("$__rate_interval", "1m"): target
        for panel in dashboard["panels"]
        for target in panel.get("targets", ())
        if ("sparring_gpu_" in target["expr"]) == of_gpus
    }


@pytest.fixture
def full():
    exporter = Exporter(None)
    losses = {"losses": {"policy": 1.5}, "held_out_losses": {"policy": 1.75}}
    speed = {"evals_per_second": 4e6, "samples_per_second": 2e6, "batch_size": 4096}
    hardware = {"gpus": GPUS, "bottleneck": "server", "served_actors": 12}
    tally = ActorTally(3, "10.0.0.2", 5, 300, 9000)
    exporter(progress(**losses, **speed, **hardware, by_actor=(tally,)))
    exporter(Evaluated(4, 900, {ODD_NAME: 0.25}, 0.9, 0.2, ("fall",), 3, 950, 0.125, False))
    exporter(Restarted("learner", 0, "hung", ""))
    with serving(exporter, PrometheusConfig(port=0), pytest.fail) as endpoint:
        yield endpoint


def test_events_become_metrics_on_loopback(full):
    assert full.startswith("127.0.0.1:")
    expected = {
        ("sparring_actor_positions_total", "3", "10.0.0.2"): 300,
        ("sparring_learner_loss", "policy"): 1.5,
        ("sparring_learner_held_out_loss", "policy"): 1.75,
        ("sparring_score", ODD_NAME): 0.25,
        ("sparring_best_league_elo",): 950,
        ("sparring_exploitability",): 0.125,
        ("sparring_exploitability_exact",): 0,
        ("sparring_alarm_active", "exploitable"): 0,
        ("sparring_alarm_active", "fall"): 1,
        ("sparring_alarm_active", "cycle"): 0,
        ("sparring_restarts_total", "hung", "learner"): 1,
        ("sparring_restarts_total", "died", "store"): 0,
        ("sparring_restarts_total", "died", "server"): 0,
        ("sparring_evaluations_per_second",): 4e6,
        ("sparring_samples_per_second",): 2e6,
        ("sparring_learner_batch_size",): 4096,
        ("sparring_served_actors",): 12,
        ("sparring_bottleneck", "server"): 1,
        ("sparring_bottleneck", "learner"): 0,
        ("sparring_gpu_load", "0", "H100", "10.0.0.1"): 0.9,
        ("sparring_gpu_memory_bytes", "1", "T4", "10.0.0.2"): 3,
    }
    assert scrape(full).items() >= expected.items()


def test_the_rules_and_the_manual_name_the_real_metrics(full):
    real = {name for name, *_ in scrape(full)}
    assert set(re.findall(r"(?<!:)sparring_\w+", (FILES / "alerts.yml").read_text())) <= real
    assert set(re.findall(r"sparring_\w+", (ROOT / "docs/monitoring.md").read_text())) == real


def test_a_busy_port_gives_way_and_an_earlier_alarm_still_shows():
    notices, exporter = [], Exporter({"checkpoint": 9, "alarms": ["collapse"]})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        config = PrometheusConfig(port=taken.getsockname()[1])
        with serving(exporter, config, notices.append) as endpoint:
            assert scrape(endpoint)["sparring_alarm_active", "collapse"] == 1
    assert notices == [f"port {config.port} is taken, so metrics are on port {endpoint[10:]}"]


def test_a_run_that_is_being_scraped_ends_only_when_its_last_evaluation_has_been(tmp_path):
    config, seen = small_config(prometheus__port=0), []

    def prometheus(endpoint):
        wait_until(lambda: emit._exporter._progress.actors == 0, 10)
        seen.append(scrape(endpoint))

    with Watchers(make_run(tmp_path / "run", 0), config, None) as emit:
        emit(progress(gpus=GPUS))
        assert scrape(emit.endpoint)["sparring_actors",] == 7
        (thread := threading.Thread(target=prometheus, args=[emit.endpoint])).start()
        emit(Evaluated(4, 900, {}, 0.9, 0.2, ("fall",), 3, 950))
    thread.join()
    assert (seen[0]["sparring_alarm_active", "fall"], seen[0]["sparring_actors",]) == (1, 0)
    assert not any(name.startswith("sparring_gpu") for name, *_ in seen[0])


def test_promtool_accepts_the_config_the_rules_and_the_metrics(full, need):
    promtool, metrics = need("promtool"), fetch(f"http://{full}/metrics")
    subprocess.run([promtool, "check", "config", FILES / "prometheus.yml"], check=True)
    subprocess.run([promtool, "test", "rules", HERE / "alerts_test.yml"], check=True)
    subprocess.run([promtool, "check", "metrics"], input=metrics, text=True, check=True)


@pytest.mark.slow
def test_the_gpu_panels_draw_a_line_for_each_gpu(full, tmp_path, need):
    shutil.copytree(FILES, tmp_path, dirs_exist_ok=True)
    targets = [{"targets": [full], "labels": {"run": "demo"}}]
    (tmp_path / "targets.json").write_text(json.dumps(targets))
    dashboard = json.loads((FILES / "grafana/dashboards/sparring.json").read_text())
    address = f"127.0.0.1:{free_port()}"

    def lines():
        for query, target in queries(dashboard, of_gpus=True).items():
            for series in ask(f"http://{address}", "query", query=query)["result"]:
                legend = target["legendFormat"].replace("{{", "{").replace("}}", "}")
                yield legend.format(**series["metric"]), float(series["value"][1])

    def scraped():
        with suppress(OSError):  # it is still starting
            return ask(f"http://{address}", "query", query="up == 1")["result"]

    # Debian's build would otherwise take the system's config and storage.
    own = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    command = [need("prometheus"), *own, f"--web.listen-address={address}"]
    with subprocess.Popen(command, cwd=tmp_path) as prometheus:
        try:
            wait_until(scraped)
            drawn = sorted(lines())
        finally:
            prometheus.kill()
    assert drawn == [
        ("GPU 0 on 10.0.0.1", 0.9),
        ("GPU 0 on 10.0.0.1", 5),
        ("GPU 0 on 10.0.0.1, size", 80),
        ("GPU 1 on 10.0.0.2", 3),  # and no load, which its driver does not give
        ("GPU 1 on 10.0.0.2, size", 16),
    ]


@pytest.mark.slow
def test_every_other_dashboard_query_has_data_on_a_live_run(tmp_path, need, monkeypatch):
    need("prometheus")
    (grafana := tmp_path / "bin/grafana").parent.mkdir()
    grafana.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{HERE}/fake_grafana.py" "$@"\n')
    grafana.chmod(0o755)
    monkeypatch.setenv("PATH", f"{grafana.parent}:{os.environ['PATH']}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    run = tmp_path / "demo"
    with Background(tmp_path / "log", "train", "smoke", "--run", run, "--minutes", 10) as job:
        job.wait_for("Training")
        with Background(tmp_path / "urls", "monitor", run, "--json") as monitor:
            monitor.wait_for("}\n")
            provisioned = json.loads(fetch(json.loads(monitor.output)["grafana"]))
            source, dashboard = provisioned["source"], provisioned["dashboard"]
            panels = [panel for panel in dashboard["panels"] if panel["type"] != "row"]
            assert {panel["datasource"]["uid"] for panel in panels} == {source["uid"]}

            def api(path, **query):
                return ask(source["url"], path, **query)

            def without_data():
                filled = queries(dashboard, of_gpus=False)
                del filled['sparring_exploitability{run="demo"}']  # Othello hides nothing
                return [query for query in filled if not api("query", query=query)["result"]]

            wait_until(lambda: not without_data())
            variable = dashboard["templating"]["list"][0]["query"]
            metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", variable).groups()
            assert api(f"label/{label}/values", **{"match[]": metric}) == ["demo"]
            assert len(api("rules", type="alert")["groups"][0]["rules"]) == 5

            job.process.terminate()
            assert job.process.wait(100) == 0
            wait_until(lambda: not api("targets")["activeTargets"])  # so it is not "down"
            servers = monitor.descendants()
            monitor.process.terminate()
            assert monitor.process.wait(60) == 0
    assert len(servers) == 2
    assert not any(map(is_alive, servers))
