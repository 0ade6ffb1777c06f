# Chess by the AlphaZero recipe, which wants far more than a few CPU cores. On those, see `meep`.
game: chess
network: {kind: resnet, width: 32, blocks: 3}
search: {simulations: 16, root_moves: 8, decided_value: 0.9, opening_value_scale: 0.06}
growth: {simulations: 1.5}
actors: {opening_moves: 8, lost_starts: 0, max_games_in_flight: 64}
replay: {window_positions: 300000, min_positions: 4000}
learner: {batch_size: 128, value_lambda: 0.95}
pacing: {reuse: 2}
evaluator: {league_pairs: 32, direct_pairs: 8}
