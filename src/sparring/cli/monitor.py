"""The `monitor` command."""

import sys
from typing import Annotated

import typer

from sparring.cli.arguments import Json, Run
from sparring.cli.output import print_json

Port = Annotated[int, typer.Option(min=0, max=65535, help="Another is taken if this one is busy.")]


def monitor(
    run: Run, prometheus_port: Port = 9090, grafana_port: Port = 3000, as_json: Json = False
) -> None:
    """Start Prometheus and Grafana for a run that trains on this machine, until Ctrl-C."""
    from sparring.monitoring import servers

    def show(dashboards: servers.Dashboards) -> None:
        if as_json:
            print_json(dashboards)
        else:
            print(f"Grafana     {dashboards.grafana or 'is not installed; see docs/monitoring.md'}")
            print(f"Prometheus  {dashboards.prometheus}")
            print(f"Their history and logs are in {dashboards.data}. Ctrl-C stops them.")
        sys.stdout.flush()

    servers.monitor(run, prometheus_port, grafana_port, show)
