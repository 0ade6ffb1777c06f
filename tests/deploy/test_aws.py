"""The real `ray up` with the unedited AWS files, against moto on loopback."""

import json
import os
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from support import ROOT

pytestmark = pytest.mark.slow

ADDRESS = "192.0.2.7"
REGION = "us-east-1"

# Keeps the config that the head would get.
RSYNC = """#!/bin/sh
for argument; do source=$target; target=$argument; done
case $target in *ray_bootstrap_config.yaml) cp "$source" ~/head.json ;; esac
"""


@pytest.fixture
def client(tmp_path, monkeypatch):
    """Makes boto3 clients for an empty account. Child processes see the same account."""
    import boto3
    from moto.server import ThreadedMotoServer

    for name in list(os.environ):
        if name.startswith(("AWS_", "RAY_")):
            monkeypatch.delenv(name)
    # moto's instances have made-up public addresses, which nothing must dial.
    for name, script in {"ssh": "#!/bin/sh\n", "rsync": RSYNC}.items():
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    environment = {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_EC2_METADATA_DISABLED": "true",
        "RAY_USAGE_STATS_ENABLED": "0",
        "HOME": tmp_path,
        "TMPDIR": tmp_path,
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, str(value))
    yield boto3.Session(region_name=REGION).client
    urllib.request.urlopen(f"{endpoint}/moto-api/reset", b"").close()
    server.stop()


def program(name, *arguments):
    return subprocess.run(
        [Path(sys.executable).with_name(name), *arguments],
        cwd=ROOT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )


def running(ec2):
    found = ec2.describe_instances()["Reservations"]
    return [i for r in found for i in r["Instances"] if i["State"]["Name"] != "terminated"]


def admitted(ec2, instance):
    """(protocol, ports, source) for every way in."""
    ids = [group["GroupId"] for group in instance["SecurityGroups"]]
    return {
        (rule["IpProtocol"], None if rule["IpProtocol"] == "-1" else ports, source[key])
        for group in ec2.describe_security_groups(GroupIds=ids)["SecurityGroups"]
        for rule in group["IpPermissions"]
        for ports in [(rule.get("FromPort"), rule.get("ToPort"))]
        for kind, key in [
            ("IpRanges", "CidrIp"),
            ("Ipv6Ranges", "CidrIpv6"),
            ("PrefixListIds", "PrefixListId"),
            ("UserIdGroupPairs", "GroupId"),
        ]
        for source in rule.get(kind, [])
    }


def test_the_stack_is_valid_cloudformation():
    from cfnlint.api import lint

    assert lint((ROOT / "deploy/aws-stack.yaml").read_text(), regions=[REGION]) == []


def test_without_the_stack_nothing_is_launched(client):
    done = program("ray", "up", "-y", "deploy/aws.yaml")
    assert done.returncode != 0
    assert "DescribeLaunchTemplateVersions" in done.stdout
    assert running(client("ec2")) == []


def test_a_head_and_a_spot_worker_admit_only_ssh_from_one_address_and_each_other(client, tmp_path):
    from ray.autoscaler._private.aws.node_provider import AWSNodeProvider

    client("cloudformation").create_stack(
        StackName="sparring",
        TemplateBody=(ROOT / "deploy/aws-stack.yaml").read_text(),
        Capabilities=["CAPABILITY_NAMED_IAM"],
        Parameters=[
            {"ParameterKey": "Address", "ParameterValue": ADDRESS},
            {"ParameterKey": "Bucket", "ParameterValue": "my-runs"},
        ],
    )
    done = program("ray", "up", "-y", "deploy/aws.yaml")
    assert done.returncode == 0, done.stdout
    ec2 = client("ec2")
    (head,) = running(ec2)
    assert "InstanceLifecycle" not in head

    # What the autoscaler on the head does with the config that it was sent.
    config = json.loads((tmp_path / "head.json").read_text())
    nodes = config["available_node_types"]
    assert nodes["head"]["resources"]["GPU"] == 1
    provider = AWSNodeProvider(config["provider"], config["cluster_name"])
    tags = {"ray-node-type": "worker", "ray-launch-config": "hash"}
    provider.create_node(nodes["worker"]["node_config"], tags, 1)
    (worker,) = [i for i in running(ec2) if i["InstanceId"] != head["InstanceId"]]
    assert worker["InstanceLifecycle"] == "spot"

    (group,) = head["SecurityGroups"]
    for instance in (head, worker):
        assert instance["SecurityGroups"] == [group]
        assert admitted(ec2, instance) == {
            ("tcp", (22, 22), f"{ADDRESS}/32"),
            ("-1", None, group["GroupId"]),
        }

    assert "IamInstanceProfile" not in worker
    iam = client("iam")
    profile = head["IamInstanceProfile"]["Arn"].rpartition("/")[2]
    (role,) = iam.get_instance_profile(InstanceProfileName=profile)["InstanceProfile"]["Roles"]
    policy = iam.get_role_policy(RoleName=role["RoleName"], PolicyName="runs")["PolicyDocument"]
    assert [statement["Resource"] for statement in policy["Statement"]] == [
        "arn:aws:s3:::my-runs",
        "arn:aws:s3:::my-runs/*",
    ]

    def states_after(*command):
        done = program(*command, "deploy/aws.yaml")
        assert done.returncode == 0, done.stdout
        return {i["InstanceId"]: i["State"]["Name"] for i in running(ec2)}

    assert states_after("python", "deploy/delete.py", "--workers") == {
        head["InstanceId"]: "running"
    }
    assert states_after("ray", "down", "-y") == {head["InstanceId"]: "stopped"}
    assert states_after("ray", "up", "-y") == {head["InstanceId"]: "running"}
    ec2.stop_instances(InstanceIds=[head["InstanceId"]])
    other = ec2.run_instances(ImageId=head["ImageId"], MinCount=1, MaxCount=1)["Instances"][0]
    assert states_after("python", "deploy/delete.py") == {other["InstanceId"]: "running"}
