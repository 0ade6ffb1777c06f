# Checkers by the AlphaZero recipe, on a few CPU cores.
game: checkers
network: {width: 192}
growth: {width: 1.33}
search: {opening_value_scale: 0.06}
actors: {opening_moves: 8, max_games_in_flight: 128}
replay: {window_positions: 600000}
learner: {batch_size: 256, value_lambda: 0.9}
evaluator: {league_pairs: 96, direct_pairs: 24}
