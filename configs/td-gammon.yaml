# Backgammon as TD-Gammon learnt it: greedy self-play, with no exploration but the dice.
preset: td-lambda
game: backgammon
network: {kind: value, width: 96, stages: 2}  # the second is the race
linear: {depth: 1, epsilon: 0}
learner: {learning_rate: 0.3, value_lambda: 0.5, averaging: 0.1, decay_steps: 150}
replay: {window_positions: 300000}
pacing: {reuse: 2}
