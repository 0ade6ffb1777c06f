"""Stands in for Grafana's server: reads its settings as Grafana does, and serves what it found."""

import configparser
import json
import os
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import yaml


def expanded(path):
    return os.path.expandvars(Path(path).read_text())


ini = configparser.ConfigParser()
ini.read_string(expanded(dict(word.split("=", 1) for word in sys.argv[2:])["--config"]))
provisioning = Path(ini["paths"]["provisioning"])
(source,) = yaml.safe_load(expanded(provisioning / "datasources/sparring.yaml"))["datasources"]
(provider,) = yaml.safe_load(expanded(provisioning / "dashboards/sparring.yaml"))["providers"]
(dashboard,) = Path(provider["options"]["path"]).iterdir()
found = {"source": source, "dashboard": json.loads(dashboard.read_text())}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(found).encode())


HTTPServer((ini["server"]["http_addr"], int(ini["server"]["http_port"])), Handler).serve_forever()
