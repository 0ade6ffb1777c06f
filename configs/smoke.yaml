# Checks an installation in seconds. It learns a little and stops by itself.
network: {width: 64, blocks: 1, embedding: 4}
search: {simulations: 8, max_simulations: 8, root_moves: 4, decided_value: 1}
actors: {count: 1, level_starts: 0, max_games_in_flight: 64}
replay: {window_positions: 50000, min_positions: 2000, commit_seconds: 1}
learner: {threads: 1, batch_size: 256, warmup_steps: 10}
pacing: {reuse: 2, max_lag_steps: 100, publish_steps: 100}
checkpoints: {seconds: 3}
evaluator:
  league: [random, greedy, club, "alphabeta:depth=2"]
  league_pairs: 16
  direct_pairs: 4
  rematch_factor: 1
  simulations: 8
limit: {games: 500}
