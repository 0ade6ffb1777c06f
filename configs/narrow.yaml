# How not to train, to show the alarms at work: every game starts from the start position, nothing
# softens the opening, and the window holds only 6,000 games. See docs/collapse.md.
actors: {opening_moves: 0, lost_starts: 0, level_starts: 0, max_games_in_flight: 256}
replay: {window_positions: 360000, window_fraction: 1}
search:
  simulations: 16
  decided_value: 1
  opening_temperature: 1
  value_scale: 1
  opening_value_scale: 1
# Play narrows with each turn of the window, so games are made cheap enough for a dozen turns.
network: {width: 128, symmetric: false}
learner: {muon: false, table_rate: 1}
pacing: {reuse: 2}
limit: {games: 75000} # about 13 CPU-minutes
