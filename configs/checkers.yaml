# Checkers by the AlphaZero recipe, with a network that is quick enough for alpha-beta to play it.
preset: chess
game: checkers
network: {width: 256}
search: {root_moves: 8, value_scale: 1}
growth: {steps: 6000, bootstrap: 1.6}
actors: {opening_moves: 12}
learner: {value_lambda: 0.93}
evaluator: {league_pairs: 96, direct_pairs: 24}
