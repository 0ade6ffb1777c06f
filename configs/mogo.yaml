# Go by a linear value of local shapes, learnt by TD, which then gives MC-RAVE its prior.
preset: td-lambda
game: go
network: {stages: 1}
linear: {depth: 1, epsilon: 0.1}
learner: {batch_size: 4096, learning_rate: 0.002, value_lambda: 0.4, averaging: 0.15}
replay: {window_positions: 100000}
