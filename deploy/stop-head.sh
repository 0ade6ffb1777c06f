#!/usr/bin/env bash
# Powers off the cloud head that it is run on once that is idle, which ends the bill for all but its
# disk. stop-head@.service keeps it running there.
set -euo pipefail

poll=${POLL_SECONDS:-30}
idle_polls=${IDLE_POLLS:-60}
config=~/ray_bootstrap_config.yaml
venv=~/sparring/venv

if ! grep -Eqs '"type": "(aws|gcp)"' "$config"; then
  echo "This is not the head of a cluster on AWS or GCP, so it stays on." >&2
  exit 2
fi

is_busy() {
  # Any command, script or role that is at work has loaded Sparring's core. A monitor only watches.
  local maps
  for maps in $(grep -ls "$venv/.*/sparring/_core" /proc/[0-9]*/maps); do
    grep -qszx monitor "${maps%maps}cmdline" || return 0
  done
  pgrep -f "$HOME/sparring/source/deploy/install.sh|^rsync --server" >/dev/null ||
    [ -n "$(find /dev/pts -name '[0-9]*' -newerat "$poll seconds ago")" ] # someone has typed
}

# Ray has removed them long ago, unless it crashed. With the head off, nothing ever would.
delete_workers() {
  [ ! -e "$venv/bin/ray" ] || # the installation failed, so there never were any
    "$venv/bin/python" "$(dirname "$0")/delete.py" --workers "$config"
}

idle=0
until [ "$idle" -ge "$idle_polls" ] && delete_workers && ! is_busy; do
  sleep "$poll"
  if is_busy; then idle=0; else idle=$((idle + 1)); fi
done
sudo --non-interactive shutdown --poweroff now
