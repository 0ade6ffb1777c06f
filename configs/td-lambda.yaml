# A linear value learnt by TD(lambda), as in TD-Gammon. The other classic learners build on this.
network: {kind: linear, width: 32}  # the width is for `kind: value`
linear: {rule: td-lambda}
actors: {lost_starts: 0, level_starts: 0, max_games_in_flight: 1024}
replay: {window_positions: 500000, window_fraction: 0.1, min_positions: 10000}
learner:
  batch_size: 8192
  learning_rate: 0.004
  warmup_steps: 1
  decay_steps: 100
  value_lambda: 0.7
pacing: {reuse: 1, max_lag_steps: 20, publish_steps: 20}
