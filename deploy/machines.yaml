# Your own machines, on a network that you trust. docs/cluster.md says what they need.
cluster_name: sparring

provider:
  type: local
  head_ip: null # EDIT: such as 192.168.1.10
  worker_ips: [] # EDIT: such as [192.168.1.11, 192.168.1.12]
auth:
  ssh_user: null # EDIT: the same account on every machine
  ssh_private_key: ~/.ssh/sparring # Ray copies it to the head, so make one for this alone

# Nothing below needs an edit.
auth_mode: token

# Not the whole checkout: Ray would read .venv and runs to hash them, even if it did not copy them.
file_mounts:
  ~/sparring/source/CMakeLists.txt: CMakeLists.txt
  ~/sparring/source/README.md: README.md
  ~/sparring/source/constraints.txt: constraints.txt
  ~/sparring/source/pyproject.toml: pyproject.toml
  ~/sparring/source/actors: actors
  ~/sparring/source/configs: configs
  ~/sparring/source/deploy: deploy
  ~/sparring/source/evaluator: evaluator
  ~/sparring/source/learner: learner
  ~/sparring/source/native: native
  ~/sparring/source/src: src
  ~/sparring/source/web: web
rsync_exclude: [__pycache__]

setup_commands:
  - grep -qs sparring/source/deploy/env.sh ~/.bashrc ||
    printf '\n. ~/sparring/source/deploy/env.sh\n' >> ~/.bashrc
head_setup_commands:
  - bash ~/sparring/source/deploy/install.sh head
worker_setup_commands:
  - bash ~/sparring/source/deploy/install.sh worker

# env.sh is read again because `ray up` sets some of its variables after ~/.bashrc.
# Ray never retries a machine it has given up on, so it waits 30 days for one, not 15 minutes.
head_start_ray_commands:
  - ray stop
  - . ~/sparring/source/deploy/env.sh && ulimit -n hard &&
    AUTOSCALER_NODE_START_WAIT_S=2592000
    ray start --head --port=6379 --dashboard-host=127.0.0.1
    --autoscaling-config=~/ray_bootstrap_config.yaml
worker_start_ray_commands:
  - ray stop
  - . ~/sparring/source/deploy/env.sh && ulimit -n hard &&
    ray start --address=$RAY_HEAD_IP:6379
