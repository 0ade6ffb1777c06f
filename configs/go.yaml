# Go by the AlphaZero recipe, with a ResNet that a few CPU cores can train on 9x9.
game: go
network: {kind: resnet, width: 32, blocks: 5}
search:
  simulations: 16
  root_moves: 8
  decided_value: 0.75
  opening_plies: 6
  opening_temperature: 1.3
  opening_value_scale: 0.12
# To 6x48, 6x64, 7x80 and 7x96.
growth: {width: 1.33, blocks: 1.1, simulations: 1.25}
actors: {opening_moves: 4, lost_starts: 0, max_games_in_flight: 64}
replay: {window_positions: 600000, window_fraction: 0.25, min_positions: 3000}
learner: {batch_size: 128, learning_rate: 0.005, max_joined_steps: 2, value_lambda: 0.95, ownership_weight: 2}
pacing: {reuse: 2}  # at which one core's self-play feeds one core's learner
evaluator: {league_pairs: 32, direct_pairs: 8}
