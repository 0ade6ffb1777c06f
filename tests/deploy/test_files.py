"""What can be checked in the `ray up` files without launching anything."""

import json
import os
import re
import runpy
import subprocess
import sys
from contextlib import nullcontext
from importlib.resources import files

import botocore.session
import jsonschema
import pytest
import yaml
from botocore.validate import validate_parameters
from ray.autoscaler._private.gcp.config import _configure_project
from ray.autoscaler._private.util import prepare_config, validate_config

from support import ROOT

CLOUDS = ["aws", "gcp"]
FILES = [*CLOUDS, "machines"]


def load(name):
    return yaml.safe_load((ROOT / f"deploy/{name}.yaml").read_text())


def node_configs(name):
    return [node["node_config"] for node in load(name)["available_node_types"].values()]


@pytest.mark.parametrize("name", CLOUDS)
def test_a_cloud_file_passes_rays_validator(name):
    validate_config(prepare_config(load(name)))


@pytest.mark.parametrize("name", CLOUDS)
def test_a_cloud_keeps_no_idle_workers_and_never_deletes_the_heads_disk_by_itself(name):
    config = prepare_config(load(name))
    assert config["available_node_types"]["worker"]["min_workers"] == 0
    assert config["available_node_types"]["worker"]["max_workers"] > 0
    assert config["idle_timeout_minutes"] <= 10
    assert config["provider"]["cache_stopped_nodes"] is True


@pytest.mark.parametrize("name", FILES)
def test_none_of_rays_default_commands_gets_in(name):
    """They install a nightly Ray and open the dashboard to the network."""
    written, merged = load(name), prepare_config(load(name))
    for key in ("setup_commands", "head_start_ray_commands", "worker_start_ray_commands"):
        assert merged[key] == written[key]
    for key in ("head_setup_commands", "worker_setup_commands"):
        assert merged[key] == written["setup_commands"] + written[key]
    assert merged["auth_mode"] == "token"
    assert "--dashboard-host=127.0.0.1" in merged["head_start_ray_commands"][-1].split()


@pytest.mark.parametrize("name", CLOUDS)
def test_a_cloud_sets_up_and_starts_nodes_as_the_file_that_is_really_run_does(name):
    cloud, machines = load(name), load("machines")
    same = ["file_mounts", "rsync_exclude", "setup_commands", "worker_setup_commands"]
    for key in [*same, "worker_start_ray_commands"]:
        assert cloud[key] == machines[key]
    assert cloud["head_setup_commands"][1:2] == machines["head_setup_commands"]
    start = " ".join(machines["head_start_ray_commands"]).split()
    assert " ".join(cloud["head_start_ray_commands"][1:]).split() == [
        word for word in start if not word.startswith("AUTOSCALER_NODE_START_WAIT_S=")
    ]


def test_nodes_and_the_image_get_everything_that_the_package_links_to():
    sent = set(load("machines")["file_mounts"].values())
    ignored = (ROOT / ".dockerignore").read_text().splitlines()
    assert {line[1:] for line in ignored if line.startswith("!")} == sent
    assert all((ROOT / name).exists() for name in sent)
    links = [path for name in sent for path in (ROOT / name).rglob("*") if path.is_symlink()]
    assert links
    assert {link.resolve().relative_to(ROOT.resolve()).parts[0] for link in links} <= sent


def test_an_unedited_file_is_refused_before_it_reaches_a_machine():
    with pytest.raises(jsonschema.ValidationError, match="None is not of type"):
        validate_config(prepare_config(load("machines")))
    with pytest.raises(AssertionError, match="'project_id' must be set"):
        _configure_project(load("gcp"), crm=None)


def test_aws_nodes_are_valid_requests():
    model = botocore.session.Session().get_service_model("ec2")
    request = model.operation_model("RunInstances").input_shape
    for node in node_configs("aws"):
        validate_parameters(node | {"MinCount": 1, "MaxCount": 1}, request)
        assert node["InstanceType"] in request.members["InstanceType"].enum


def check_against(schemas, schema, value):
    """Google's discovery format is too far from JSON Schema for a validator to read it."""
    schema = schemas[schema["$ref"]] if "$ref" in schema else schema
    if schema["type"] == "object":
        for key, item in value.items():
            check_against(schemas, schema["properties"][key], item)
    elif schema["type"] == "array":
        assert isinstance(value, list)
        for item in value:
            check_against(schemas, schema["items"], item)
    else:
        kind = {"boolean": bool, "integer": int, "string": str}[schema["type"]]
        assert type(value) is (int if schema.get("format") == "int64" else kind)
        if "enum" in schema:
            assert value in schema["enum"]


def test_gcp_nodes_are_valid_requests():
    api = files("googleapiclient") / "discovery_cache/documents/compute.v1.json"
    schemas = json.loads(api.read_bytes())["schemas"]
    provider = load("gcp")["provider"]
    assert provider["availability_zone"].startswith(provider["region"])
    head, worker = node_configs("gcp")
    for node in (head, worker):
        check_against(schemas, schemas["Instance"], node)
    assert worker["scheduling"]["provisioningModel"] == "SPOT"
    assert "provisioningModel" not in head["scheduling"]


def test_gcp_nodes_offer_the_cpus_that_the_autoscaler_is_told_of():
    for node in load("gcp")["available_node_types"].values():
        assert node["node_config"]["machineType"].endswith(f"-{node['resources']['CPU']}")


def make_gcp_network(folder, address, *, exists=False):
    """The script's exit status, and what it asked a stand-in for gcloud to change."""
    log = folder / "log"
    log.write_text("")
    gcloud = folder / "gcloud"
    gcloud.write_text(
        f'#!/bin/sh\n[ "$3" = describe ] && exit {int(not exists)}\necho "$*" >>{log}'
    )
    gcloud.chmod(0o755)
    done = subprocess.run(
        [ROOT / "deploy/gcp-network.sh", "project", address],
        env={"PATH": f"{folder}:{os.environ['PATH']}"},
    )
    return done.returncode, [line.split()[1:] for line in log.read_text().splitlines()]


def test_gcp_nodes_join_a_network_that_admits_ssh_from_one_address(tmp_path):
    status, (network, *rules) = make_gcp_network(tmp_path, "192.0.2.7")
    assert (status, network[:2]) == (0, ["networks", "create"])
    for node in node_configs("gcp"):
        assert [i["network"] for i in node["networkInterfaces"]] == [
            f"global/networks/{network[2]}"
        ]
    assert [rule[3:] for rule in rules] == [
        ["--allow=tcp:22", "--source-ranges=192.0.2.7/32", f"--network={network[2]}"],
        ["--allow=tcp", "--source-ranges=10.128.0.0/9", f"--network={network[2]}"],
    ]

    _, (ssh, _) = make_gcp_network(tmp_path, "192.0.2.8", exists=True)
    assert ssh[1:] == ["update", rules[0][2], "--allow=tcp:22", "--source-ranges=192.0.2.8/32"]


@pytest.mark.parametrize("address", ["", "ADDRESS", "0.0.0.0/0"])
def test_the_gcp_network_needs_a_single_address(tmp_path, address):
    assert make_gcp_network(tmp_path, address) == (2, [])


def test_gcp_disks_are_ssds_in_the_clusters_own_zone():
    zone = load("gcp")["provider"]["availability_zone"]
    kinds = {node["disks"][0]["initializeParams"]["diskType"] for node in node_configs("gcp")}
    assert kinds == {f"zones/{zone}/diskTypes/pd-balanced"}


def test_an_images_cuda_libraries_do_not_come_before_those_of_torch(tmp_path):
    paths = "/usr/local/cuda-12.9/lib64:/opt/mine:/usr/local/cuda/lib:/usr/lib"
    script = f". {ROOT}/deploy/env.sh; printenv LD_LIBRARY_PATH"
    variables = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "LD_LIBRARY_PATH": paths}
    assert subprocess.check_output(["bash", "-c", script], env=variables) == b"/opt/mine:/usr/lib\n"


def test_a_head_on_aws_looks_for_its_bucket_in_its_own_region(tmp_path):
    (tmp_path / "ray_bootstrap_config.yaml").write_text(json.dumps(prepare_config(load("aws"))))
    script = f". {ROOT}/deploy/env.sh; printenv AWS_REGION"
    variables = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    assert subprocess.check_output(["bash", "-c", script], env=variables) == b"us-east-1\n"


def test_the_recipe_keeps_a_clouds_run_in_a_bucket():
    page = (ROOT / "docs/cluster.md").read_text()
    places = dict(re.findall(r"^CLUSTER=deploy/(\w+).*\nRUN=(\S+)", page, re.MULTILINE))
    assert places == {"aws": "s3://BUCKET/big", "gcp": "gs://BUCKET/big", "machines": "runs/big"}
    assert set(re.findall(r"(?:--run|resume) (\S+) --address", page)) == {"$RUN"}


@pytest.mark.parametrize("name", FILES)
def test_only_a_clouds_head_is_set_to_power_off_and_before_its_setup_can_fail(name):
    config = load(name)
    first = config.pop("head_setup_commands")[0]
    assert ("enable --now stop-head@" in first) == (name in CLOUDS)
    assert ("stop-head" in config.pop("head_start_ray_commands")[0]) == (name in CLOUDS)
    assert "stop-head" not in json.dumps(config)


@pytest.mark.parametrize(("minor", "allowed"), [(10, False), (11, True), (14, True), (15, False)])
def test_a_python_that_the_dependencies_have_no_wheels_for_is_refused(monkeypatch, minor, allowed):
    refused = pytest.raises(SystemExit, match=r"needs Python 3\.11 to 3\.14")
    with nullcontext() if allowed else refused, monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, minor, 2))
        runpy.run_path(ROOT / "deploy/check_python.py", run_name="__main__")
