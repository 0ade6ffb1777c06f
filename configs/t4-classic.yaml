# AlphaZero as it is usually built: a ResNet of 3 million parameters, PUCT with Dirichlet noise,
# the game's result as the value target, and all eight orientations stored.
network: {kind: resnet, width: 128, blocks: 10}
search: {algorithm: puct, simulations: 200, decided_value: 1, opening_temperature: 1.25}
actors: {opening_moves: 8, lost_starts: 0, level_starts: 0, max_games_in_flight: 32, game_seconds: 60}
replay:
  orientations: 8
  window_positions: 2000000
  window_fraction: 0.5
  min_positions: 2000
  commit_seconds: 60
  disk_budget_gb: 50
learner:
  batch_size: 256
  learning_rate: 0.001
  warmup_steps: 100
  decay_steps: 20000
  value_lambda: 1
  value_weight: 1
pacing: {reuse: 8, max_lag_steps: 1000, publish_steps: 400}
checkpoints: {seconds: 600, max_seconds: 1800}
evaluator: {league_pairs: 64, direct_pairs: 8}
