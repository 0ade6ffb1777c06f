#!/usr/bin/env bash
# Installs this checkout into ~/sparring/venv, at the versions in constraints.txt.
# For Debian 12, Ubuntu 24.04 and later. It needs sudo only if a system package is missing.
set -euo pipefail
cd "$(dirname "$0")/.."

role=${1:-}
packages=(g++ make python3-dev python3-venv rsync)
case $role in
head) packages+=(prometheus tmux) ;;
worker) ;;
*) echo "usage: $0 head|worker" >&2 && exit 2 ;;
esac

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo --non-interactive "$@"; fi
}

missing=()
for package in "${packages[@]}"; do
  if [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>&1)" != installed ]; then
    missing+=("$package")
  fi
done

if [ ${#missing[@]} != 0 ]; then
  # A new cloud machine answers SSH while it is still choosing its package mirror.
  if command -v cloud-init >/dev/null; then
    as_root cloud-init status --wait || true
  fi
  # The package would start a server on every interface, on the port that `sparring monitor` uses.
  if [[ " ${missing[*]} " = *" prometheus "* ]]; then
    as_root mkdir -p /etc/systemd/system
    as_root ln -sf /dev/null /etc/systemd/system/prometheus.service
  fi
  # The daily upgrade may hold apt's locks, and `update` has no option to wait for them.
  for attempt in {1..10}; do
    as_root apt-get update -qq && break
    echo "apt-get update failed (attempt $attempt of 10)" >&2
    sleep 10
  done
  as_root env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 \
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=600 "${missing[@]}"
fi

# Not the first python3 on PATH: Ray needs the same version on every node, and GPU images add others.
python=/usr/bin/python3
"$python" deploy/check_python.py
venv=$HOME/sparring/venv
"$python" -m venv "$venv"

# Only the head or a node with a GPU can get the learner. The rest are spared torch's GBs of CUDA.
"$python" deploy/requirements.py cluster openspiel >"$venv/requirements.txt"
if [ "$role" != head ] && ! nvidia-smi >/dev/null 2>&1; then
  sed -i '/^torch\b/d' "$venv/requirements.txt"
fi

install=("$venv/bin/python" -m pip install --quiet --no-cache-dir --constraint constraints.txt)
"${install[@]}" --requirement "$venv/requirements.txt"
"${install[@]}" --no-deps --force-reinstall .
