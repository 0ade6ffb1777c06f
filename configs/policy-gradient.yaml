# Self-play with no search, which is how a game that hides something learns by default.
gradient: {exact: false}
search: {algorithm: none, simulations: 1, opening_plies: 0, temperature: 1, decided_value: 1}
# Every game starts at the start, or the players would learn wrong odds for what they cannot see.
actors: {opening_moves: 0, lost_starts: 0, level_starts: 0}
response: {enabled: false}
# Only the newest games say how the policy plays now.
replay: {window_positions: 30_000, window_fraction: 0.1, min_positions: 2_000, held_out: 0}
pacing: {reuse: 1, publish_steps: 32, max_lag_steps: 32}
learner:
  batch_size: 512
  learning_rate: 3.0e-3
  decay_steps: 2_000
  weight_decay: 0
  averaging: 0.3
  max_averaging_steps: 1_000_000
  value_lambda: 0.8
  value_weight: 1
growth: {times: 0}
