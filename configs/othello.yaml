# Othello, which is the default game.
game: othello
# The network lacks games more than it lacks good targets, so it gets many, and mostly level ones.
search: {simulations: 32, decided_value: 0.9}
actors: {level_starts: 0.5}
growth: {simulations: 1.25}
replay: {window_positions: 5000000}
learner: {max_averaging_steps: 8000}
pacing: {reuse: 2}
