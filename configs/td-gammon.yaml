# Backgammon as TD-Gammon learnt it: greedy self-play, with no exploration but the dice.
preset: td-lambda
game: backgammon
network: {kind: value, width: 192, stages: 2}  # the second is the race
linear: {depth: 1, epsilon: 0}
learner:
  learning_rate: 0.15
  value_lambda: 0.4
  averaging: 0.15
  max_averaging_steps: 20000
  decay_steps: 300
replay: {window_positions: 4000000, window_fraction: 0.2}
pacing: {reuse: 3, max_lag_steps: 100, publish_steps: 100}
