"""Deletes a cloud cluster's machines with their disks, whether they are running or stopped.

`ray down` only stops them. Runs in a bucket are kept.
"""

import argparse
from pathlib import Path
from typing import Any

import yaml


def delete_on_aws(provider: dict[str, Any], tags: dict[str, str]) -> list[str]:
    import boto3

    states = ["pending", "running", "stopping", "stopped"]
    filters = [{"Name": f"tag:{key}", "Values": [value]} for key, value in tags.items()]
    filters.append({"Name": "instance-state-name", "Values": states})
    ec2 = boto3.resource("ec2", region_name=provider["region"])
    machines = list(ec2.instances.filter(Filters=filters))
    for machine in machines:
        machine.terminate()
    return [machine.id for machine in machines]


def delete_on_gcp(provider: dict[str, Any], tags: dict[str, str]) -> list[str]:
    from googleapiclient import discovery

    instances = discovery.build("compute", "v1").instances()
    place = {"project": provider["project_id"], "zone": provider["availability_zone"]}
    labelled = " AND ".join(f"(labels.{key} = {value})" for key, value in tags.items())
    names, request = [], instances.list(**place, filter=labelled)
    while request:
        page = request.execute()
        names += [machine["name"] for machine in page.get("items", [])]
        request = instances.list_next(request, page)
    for name in names:
        instances.delete(**place, instance=name).execute()
    return names


CLOUDS = {"aws": delete_on_aws, "gcp": delete_on_gcp}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cluster", type=Path, help="the file that `ray up` was given")
    parser.add_argument("--workers", action="store_true", help="keep the head")
    arguments = parser.parse_args()
    config = yaml.safe_load(arguments.cluster.read_text())
    if config["provider"]["type"] not in CLOUDS:
        parser.error(f"{arguments.cluster} is not a cluster on AWS or GCP; use `ray down`")
    tags = {"ray-cluster-name": config["cluster_name"]}
    tags |= {"ray-node-type": "worker"} if arguments.workers else {}
    deleted = CLOUDS[config["provider"]["type"]](config["provider"], tags)
    print(f"deleting {', '.join(deleted)}" if deleted else "there are no such machines")
