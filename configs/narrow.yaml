# How not to train, to show the alarms at work: every game starts from the start position, and the
# window holds only 6,000 games. Play narrows to a few lines. See docs/collapse.md.
actors: {opening_moves: 0}
search: {opening_temperature: 1, value_scale: 1}
replay: {window_positions: 360000, window_fraction: 1}
limit: {minutes: 7.5} # 15 CPU-minutes on two cores
