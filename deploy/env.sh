# The environment of a cluster node: of Ray, and through ~/.bashrc of the user's commands.
export PATH="$HOME/sparring/venv/bin:$PATH"
export RAY_AUTH_MODE=token # `ray up` copies the token to ~/.ray/auth_token
export RAY_USAGE_STATS_ENABLED=0
export ORT_DISABLE_TELEMETRY=1

# `ray up` asks for the second autoscaler, with which a worker on one's own machine never joins.
export RAY_enable_autoscaler_v2=0
# By default it quits for good at its sixth error, however many days apart they come.
export AUTOSCALER_MAX_NUM_FAILURES=1000000

# A GPU image lists its own CUDA libraries here, and they would load in place of torch's.
LD_LIBRARY_PATH=$(echo "${LD_LIBRARY_PATH:-}" | tr : '\n' | sed '\|^/usr/local/cuda|d; /^$/d' | paste -sd :)
export LD_LIBRARY_PATH

# On AWS, the bucket is in the cluster's region unless keys.env names another.
if [ -z "${AWS_REGION:-}" ] && grep -qs '"type": "aws"' ~/ray_bootstrap_config.yaml; then
  AWS_REGION=$(grep -oP '"region": "\K[^"]+' ~/ray_bootstrap_config.yaml)
  export AWS_REGION
fi

# Keys for wandb, and for a bucket where the head has no role of its own.
if [ -f "$HOME/sparring/keys.env" ]; then
  set -a
  . "$HOME/sparring/keys.env"
  set +a
fi
