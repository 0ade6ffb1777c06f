# Chess by a linear value, learnt from random weights by TreeStrap, as in Meep.
preset: treestrap
game: chess
network: {stages: 1}
linear: {depth: 2, epsilon: 0.02}
learner: {batch_size: 2048, learning_rate: 0.02, averaging: 0.15}
replay: {window_positions: 100000, min_positions: 2000}
