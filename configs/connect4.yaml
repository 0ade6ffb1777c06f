# Connect Four, on a few CPU cores.
game: connect4
network: {width: 256}
growth: {width: 1.33, simulations: 1.5}
# Most games are decided early, so self-play leaves them and starts again from level positions.
actors: {opening_moves: 16, level_starts: 0.6}
search:
  simulations: 32
  decided_value: 0.85
  temperature: 2
  value_scale: 0.2
  # Openings differ more in value than in Othello, so values count for less there, or play narrows.
  opening_value_scale: 0.04
  opening_plies: 4
learner: {value_lambda: 0.7}
pacing: {reuse: 2}
