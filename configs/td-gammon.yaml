# Backgammon as TD-Gammon learnt it: greedy self-play, with no exploration but the dice.
preset: td-lambda
game: backgammon
network: {kind: value, width: 128, stages: 1}
linear: {depth: 1, epsilon: 0}
learner: {learning_rate: 0.3, value_lambda: 0.5, averaging: 0.1}
replay: {window_positions: 200000}
