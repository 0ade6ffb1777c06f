# Hex on 7x7, on a few CPU cores. connect4.yaml gives the reasons.
game: hex
network: {width: 192}
growth: {width: 1.33, simulations: 1.5}
actors: {opening_moves: 8, level_starts: 0.6}
search:
  simulations: 32
  root_moves: 16
  decided_value: 0.85
  temperature: 2
  value_scale: 0.2
  opening_value_scale: 0.06
  opening_plies: 4
learner: {value_lambda: 0.7}
pacing: {reuse: 2}
