# As `gpu`, for a game that has a board and no patterns. A core can still play this ResNet in int8.
network: {kind: resnet, width: 64, blocks: 6}
search: {simulations: 32}
replay:
  window_positions: 5000000
  window_fraction: 0.3
  min_positions: 20000
  commit_seconds: 30
  disk_budget_gb: 50
learner: {batch_size: 1024, learning_rate: 0.002, warmup_steps: 100, decay_steps: 20000}
pacing: {reuse: 4, max_lag_steps: 1000, publish_steps: 400}
checkpoints: {seconds: 300, max_seconds: 1800}
