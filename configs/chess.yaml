# Chess by the AlphaZero recipe, with a network that is quick enough for alpha-beta to play it.
game: chess
network: {kind: sparse, width: 384}
# A pawn changes the value little, so with the usual scale the root's noise would give pawns away.
search: {simulations: 32, root_moves: 12, value_scale: 1.25}
growth: {steps: 4000, simulations: 1.3, bootstrap: 1.8}
actors: {opening_moves: 8, lost_starts: 0, max_games_in_flight: 32}
learner:
  learning_rate: 0.006
  value_lambda: 0.96
  value_weight: 6
  averaging: 0.08
  max_averaging_steps: 6000
pacing: {reuse: 2}
evaluator: {league_pairs: 32, direct_pairs: 8}
