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
growth: {steps: 12000, simulations: 1.5}
actors: {opening_moves: 4, lost_starts: 0, max_games_in_flight: 64}
replay: {window_positions: 300000, window_fraction: 0.25, min_positions: 3000}
learner: {batch_size: 128, learning_rate: 0.005, max_joined_steps: 2, value_lambda: 0.93, ownership_weight: 2}
pacing: {reuse: 3}
evaluator: {league_pairs: 32, direct_pairs: 8}
