# A T4 head and spot CPU workers on AWS. docs/cluster.md has the steps: aws-stack.yaml comes first.
cluster_name: sparring
max_workers: 4 # the limit on what you spend: 16 vCPUs each
idle_timeout_minutes: 5

provider:
  type: aws
  region: us-east-1 # EDIT if your stack is in another region
  cache_stopped_nodes: true # `ray up` restarts a head that is off, and only delete.py deletes it
auth:
  ssh_user: ubuntu

head_node_type: head
available_node_types:
  head:
    resources: {} # Ray asks EC2
    node_config:
      InstanceType: g4dn.2xlarge
      # Ubuntu 24.04 with NVIDIA's driver
      ImageId: resolve:ssm:/aws/service/deeplearning/ami/x86_64/base-oss-nvidia-driver-gpu-ubuntu-24.04/latest/ami-id
      LaunchTemplate: {LaunchTemplateName: sparring}
      IamInstanceProfile: {Name: sparring-head}
      MetadataOptions: {HttpTokens: required}
      BlockDeviceMappings:
        - DeviceName: /dev/sda1
          Ebs: {VolumeSize: 200, VolumeType: gp3, DeleteOnTermination: true}
  worker:
    min_workers: 0
    resources: {}
    node_config:
      InstanceType: c6i.4xlarge # has VNNI, for int8
      ImageId: resolve:ssm:/aws/service/canonical/ubuntu/server/24.04/stable/current/amd64/hvm/ebs-gp3/ami-id
      LaunchTemplate: {LaunchTemplateName: sparring}
      InstanceMarketOptions: {MarketType: spot}
      MetadataOptions: {HttpTokens: required}
      BlockDeviceMappings:
        - DeviceName: /dev/sda1
          Ebs: {VolumeSize: 30, VolumeType: gp3, DeleteOnTermination: true}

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
  # The head powers off when it is idle. This comes first, so that it does after a failed setup too.
  - sudo cp ~/sparring/source/deploy/stop-head@.service /etc/systemd/system/ &&
    sudo systemctl daemon-reload && sudo systemctl enable --now stop-head@$USER
  - bash ~/sparring/source/deploy/install.sh head
  # Fails now, not hours into a run, if the GPU cannot train or the machine lacks something.
  - sparring doctor gpu --set learner.device=cuda
worker_setup_commands:
  - bash ~/sparring/source/deploy/install.sh worker

# env.sh is read again because `ray up` sets some of its variables after ~/.bashrc.
head_start_ray_commands:
  - sudo systemctl restart stop-head@$USER # its 30 minutes count from now
  - ray stop
  - . ~/sparring/source/deploy/env.sh && ulimit -n hard &&
    ray start --head --port=6379 --dashboard-host=127.0.0.1
    --autoscaling-config=~/ray_bootstrap_config.yaml
worker_start_ray_commands:
  - ray stop
  - . ~/sparring/source/deploy/env.sh && ulimit -n hard &&
    ray start --address=$RAY_HEAD_IP:6379
