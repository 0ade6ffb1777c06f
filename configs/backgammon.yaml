# Backgammon by the AlphaZero recipe. Dice vary the games by themselves, and make targets noisy.
game: backgammon
network: {kind: mlp, width: 192}
growth: {width: 1.33, simulations: 1.5}
search: {simulations: 16, opening_plies: 0}
actors: {opening_moves: 0, lost_starts: 0, max_games_in_flight: 64}
learner: {batch_size: 256, value_lambda: 0.85, averaging: 0.15}
pacing: {reuse: 2}
evaluator: {league_pairs: 96, direct_pairs: 24}
