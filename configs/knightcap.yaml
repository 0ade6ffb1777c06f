# Chess by a linear value, learnt from random weights by TD-leaf, as in KnightCap.
preset: td-leaf
game: chess
network: {stages: 1}
linear: {depth: 1, epsilon: 0.02}
learner: {batch_size: 2048, learning_rate: 0.004, value_lambda: 0.7, averaging: 0.15}
replay: {window_positions: 100000, min_positions: 2000}
