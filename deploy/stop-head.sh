#!/usr/bin/env bash
# Powers off the cloud head that it is run on, which ends the bill for all but its disk.
# The head is what removes the workers, so this waits until they have gone.
set -euo pipefail

until workers=$(ray get-worker-ips ~/ray_bootstrap_config.yaml) &&
  ! grep -Eq '^[0-9]+(\.[0-9]+){3}$' <<<"$workers"; do
  sleep "${POLL_SECONDS:-30}"
done
echo "The head powers off in ten minutes. To keep it, run: sudo shutdown -c"
sudo --non-interactive shutdown --poweroff +10
