# A T4 head and spot CPU workers on GCP. docs/cluster.md has the steps: gcp-network.sh comes first.
cluster_name: sparring
max_workers: 4 # the limit on what you spend: 16 vCPUs each
idle_timeout_minutes: 5

provider:
  type: gcp
  project_id: null # EDIT: an existing project (Ray creates one that it cannot find)
  region: us-central1
  availability_zone: us-central1-a # diskType, below, names it too
  cache_stopped_nodes: true # `ray up` restarts a head that is off, and only delete.py deletes it
auth:
  ssh_user: ubuntu

head_node_type: head
available_node_types:
  head:
    resources: {CPU: 8, GPU: 1} # must match the machine
    node_config:
      machineType: n1-standard-8
      guestAccelerators:
        - {acceleratorType: nvidia-tesla-t4, acceleratorCount: 1}
      scheduling: {onHostMaintenance: TERMINATE} # a machine with a GPU cannot be migrated
      disks:
        - boot: true
          autoDelete: true
          initializeParams:
            diskSizeGb: 200
            diskType: &disk zones/us-central1-a/diskTypes/pd-balanced # the default is too slow
            sourceImage: projects/ubuntu-os-accelerator-images/global/images/family/ubuntu-accelerator-2404-amd64-with-nvidia-580
      networkInterfaces: &network
        - network: global/networks/sparring
          accessConfigs: [{type: ONE_TO_ONE_NAT}] # a public address, to download packages
      metadata: &metadata
        items: [{key: enable-oslogin, value: "FALSE"}] # or Ray's SSH key is ignored
  worker:
    min_workers: 0
    resources: {CPU: 16} # must match the machine
    node_config:
      machineType: n2-highcpu-16 # has VNNI, for int8
      scheduling:
        provisioningModel: SPOT
        instanceTerminationAction: DELETE
        onHostMaintenance: TERMINATE
        automaticRestart: false
      disks:
        - boot: true
          autoDelete: true
          initializeParams:
            diskSizeGb: 30
            diskType: *disk
            sourceImage: projects/ubuntu-os-cloud/global/images/family/ubuntu-2404-lts-amd64
      networkInterfaces: *network
      metadata: *metadata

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
