#!/usr/bin/env bash
# Makes the network that gcp.yaml launches into, which admits only SSH from one address.
# Ray sets no firewall rules, and a project's default network admits SSH from everywhere.
# Run it again when your address changes.
set -euo pipefail

if [ $# != 2 ] || ! [[ $2 =~ ^([0-9]{1,3}\.){3}[0-9]{1,3}$ ]]; then
  echo "usage: $0 PROJECT YOUR_IPV4_ADDRESS" >&2
  exit 2
fi
export CLOUDSDK_CORE_PROJECT=$1

allow() {
  if gcloud compute firewall-rules describe "$1" >/dev/null 2>&1; then
    gcloud compute firewall-rules update "$1" --allow="$2" --source-ranges="$3"
  else
    gcloud compute firewall-rules create "$1" --allow="$2" --source-ranges="$3" --network=sparring
  fi
}

if ! gcloud compute networks describe sparring >/dev/null 2>&1; then
  gcloud compute networks create sparring --subnet-mode=auto
fi
allow sparring-ssh tcp:22 "$2/32"
allow sparring-members tcp 10.128.0.0/9 # the private range of every automatic subnet
