# Checkers by a linear value of hand-made features, as in Chinook, learnt from zero by TD-leaf.
preset: td-leaf
game: checkers
network: {stages: 4}
linear: {depth: 2, epsilon: 0.03}
actors: {opening_moves: 12}
learner: {learning_rate: 0.0015, value_lambda: 0.5, averaging: 0.15}
