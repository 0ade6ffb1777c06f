import shutil
import subprocess
from pathlib import Path

import pytest

from support import ROOT

DASHBOARD = ROOT / "deploy/monitoring/grafana/dashboards/sparring.json"
SLIPS = {
    "key": ('"gridPos"', '"gridPosition"'),
    "choice": ('"placement": "bottom"', '"placement": "under"'),
    "type": ('"lineWidth": 2', '"lineWidth": "2"'),
}


@pytest.mark.slow
def test_the_dashboard_fits_grafanas_schema_and_a_slip_in_it_would_not(tmp_path, need):
    shutil.copytree(Path(__file__).parent / "grafana", tmp_path, dirs_exist_ok=True)
    install = [need("npm"), "install", "--ignore-scripts", "--no-audit", "--no-fund"]
    subprocess.run([*install, "--no-update-notifier"], cwd=tmp_path, check=True, timeout=300)
    schema, text = (tmp_path / "schema.ts").read_text(), DASHBOARD.read_text()
    versions = {"shipped": text} | {name: text.replace(*slip, 1) for name, slip in SLIPS.items()}
    for name, version in versions.items():
        (tmp_path / f"{name}.ts").write_text(f"{schema}export const it: Dashboard = {version}")
    options = "--noEmit --strict --module esnext --moduleResolution bundler --target es2022"
    command = ["node_modules/.bin/tsc", *options.split(), *(f"{name}.ts" for name in versions)]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    faulted = {line.partition(".ts(")[0] for line in said.splitlines() if ": error TS" in line}
    assert faulted == set(SLIPS), said
