# What the user docs of 0.1.0 and 0.2.0 show, by subject. A number is an argument's place, and a dot
# leads to an inner key or a label. A release adds what its docs add.
arguments LoadedGame.position: 1
arguments LoadedPlayer.choose: 1
arguments LoadedPlayer.evaluate: 1
arguments State.play: 1
arguments analyze: 1 game html name player
arguments audit: 1 game games html minutes seed
arguments bench: 1 game overrides seconds
arguments book: 1 2 game games minutes out positions
arguments check: 1 perft position
arguments compare: 1 csv game games html seconds seed simulations
arguments distill: 1 2 game games minutes move_seconds out overrides positions
arguments doctor: 1 game overrides run
arguments evaluate: 1 again game
arguments export: 1 2 game out web
arguments find_equilibrium: 1 iterations method plot results seed strategy
arguments imitate: 1 2 game minutes name out overrides start test
arguments ladder: 1 html
arguments load_config: 1 2 game overrides
arguments load_game: 1
arguments load_player: 1 2 game seed
arguments match: 1 2 clock game games openings save seed sprt
arguments player_summary: 1 2
arguments resume: 1 address from_checkpoint game games minutes on_event overrides
arguments solve: 1 game tables
arguments status: 1
arguments tables: 1 2 out pieces
arguments tournament: 1 clock game games html jobs openings save seed
arguments train: 1 address from_weights game games minutes on_event overrides replay run
command analyze: --game --html --json --name --player 1
command audit: --game --games --html --json --minutes --seed 1
command bench: --game --json --seconds --set 1
command book: --game --games --json --minutes --out --positions 1
command check: --json --perft --position 1
command compare: --csv --game --games --html --json --seconds --seed --sims 1
command config: --game --json --set 1
command distill: --game --games --json --minutes --move-seconds --out --positions --set 1
command doctor: --game --json --run --set 1
command engine: --game --protocol 1
command equilibrium: --iterations --json --method --plot --results --seed --strategy 1
command evaluate: --all --game --json 1
command export: --game --json --out --web 1
command imitate: --from --game --json --minutes --name --out --set --test 1
command ladder: --html --json 1
command match: --clock --game --games --json --openings --save --seed --sprt 1 2
command monitor: --grafana-port --json --prometheus-port 1
command play: --game --no-browser --port 1
command resume: --address --from --game --games --json --minutes --set 1
command solve: --game --json --tables 1
command status: --json 1
command tables: --json --out --pieces 1
command tournament: --clock --game --games --html --jobs --json --openings --save --seed 1
command train: --address --from --game --games --json --minutes --replay --run --set 1
config: game seed tables
config actors: count device device=cpu device=cuda game_seconds int8 int8_tolerance lost_starts
  max_games_in_flight opening_moves
config checkpoints: growth keep max_seconds seconds
config evaluator: cpu_share direct_pairs extra_opponents league league_pairs rematch_factor
  simulations workers
config faults: heartbeat_seconds max_restarts
config growth: simulations steps times width
config learner: averaging batch_size decay_steps device device=auto device=cpu device=cuda
  learning_rate margin_weight max_averaging_steps max_joined_steps muon ownership_weight precision
  precision=auto table_rate threads value_lambda value_weight warmup_steps weight_decay
config limit: games minutes
config linear: depth epsilon rule rule=monte-carlo rule=td-lambda rule=td-leaf rule=td-root rule=td0
  rule=treestrap
config network: blocks embedding kind kind=custom kind=linear kind=mlp kind=pattern kind=resnet
  kind=value module patterns stages symmetric width
config pacing: max_lag_steps max_staleness_steps publish_steps reuse
config prometheus: enabled host port
config replay: commit_seconds disk_budget_gb held_out min_positions orientations window_fraction
  window_positions
config response: enabled extra_lost_starts extra_opening_moves extra_opening_temperature max_raises
  patience
config search: algorithm algorithm=gumbel algorithm=puct c_puct decided_value dirichlet_alpha
  dirichlet_fraction fpu_reduction max_simulations opening_plies opening_temperature
  opening_value_scale prior_floor root_moves sampled_moves simulations value_scale visit_offset
config wandb: enabled entity id name project
event alarmed: checkpoint kind message opponent
event evaluated: alarms best best_league_elo checkpoint endgame_error league_elo scores variety
event notice: message
event progress: actor_idle_share actors committed_games done evals_per_second evaluator_share games
  games_in_flight games_per_second held_out_losses int8_error learner_lag_steps learner_wait_seconds
  losses node_games positions replay_bytes sample_reuse seconds seconds_left simulations
  staleness_steps staleness_versions step steps_per_second steps_taken weights_age_seconds
  weights_version window_positions
event restarted: cause message role slot
event saved: checkpoint games step
event started: actors checkpoint device learner_node parameters precision run
json analyze: area_lead black error game moves moves.best moves.colour moves.forced moves.human_errs
  moves.human_same moves.in_points moves.loss moves.margin moves.margin_loss moves.move moves.number
  moves.phase moves.value number recorded_ending recorded_result result summaries summaries.accuracy
  summaries.choices summaries.common_mistakes summaries.games summaries.loss_by_phase
  summaries.mistakes summaries.name summaries.worst_moves summaries.worst_phase turning_points white
json bench: batch_size games_per_second int8 network_evals_per_second ratio
  selfplay_evals_per_second
json check: draws facts game losses mistakes ok perft wins
json distill: int8 match move_agreement move_seconds path replay_positions selfplay_positions
  student student.bytes student.evals_per_second student.seconds_per_move teacher teacher.bytes
  teacher.evals_per_second teacher.seconds_per_move value_error
json equilibrium: best_response best_response.1 best_response.2 best_response_values curve
  curve.exploitability curve.iterations exploitability iterations left_out method nodes strategy
  strategy.1 strategy.2 value values
json export: bytes path
json ladder: alarms anchor best checkpoints checkpoints.abandoned checkpoints.checkpoint
  checkpoints.direct checkpoints.endgame_error checkpoints.home checkpoints.league
  checkpoints.league.elo checkpoints.league.high checkpoints.league.low checkpoints.variety cycles
  human_levels league_outgrown overall players players.elo players.games players.high players.low
  players.name players.nash preference trend unconnected unrated weaknesses weaknesses.expected
  weaknesses.games weaknesses.losses weaknesses.opponent weaknesses.policy_only weaknesses.upset
json match: distinct_games draws efforts elo games high losses low points points_high points_low
  score score_high score_low sprt sprt.accepted sprt.bound sprt.elo0 sprt.elo1 sprt.llr time_losses
  wins
json solve: move score
json status: alarms best best_league_elo cause checkpoint game games held_out_losses losses
  metrics_url newest_rated notes positions run seconds state step warnings
members Audit: exploiter exploiter.games exploiter.high exploiter.low exploiter.score
  exploiter.training_games game games human_levels human_levels.games human_levels.high
  human_levels.losses human_levels.low human_levels.score lost_games lost_games.losing_move
  lost_games.losing_move.best lost_games.losing_move.best_value lost_games.losing_move.in_points
  lost_games.losing_move.move lost_games.losing_move.number lost_games.losing_move.value
  lost_games.margin lost_games.moves lost_games.opening_moves lost_games.opponent
  lost_games.policy_only lost_games.side opponents opponents.elo opponents.expected opponents.games
  opponents.losses opponents.opponent opponents.policy_only opponents.style player rating rating.elo
  rating.high rating.low style_games style_losses styles upsets upsets.elo upsets.expected
  upsets.games upsets.losses upsets.opponent upsets.policy_only upsets.style
members BuiltBook: path positions
members BuiltTables: path pieces positions positions_by_pieces
members Checkup: checks checks.detail checks.name checks.ok ok
members Comparison: cpu_seconds curves curves.cores curves.elo curves.group curves.points
  curves.points.checkpoint curves.points.cpu_seconds curves.points.elo curves.points.high
  curves.points.low curves.run curves.seed differences differences.baseline
  differences.between_seeds differences.beyond_noise differences.elo differences.group
  differences.high differences.keys differences.low game groups groups.elo groups.high groups.keys
  groups.low groups.name groups.runs notes search
members Distilled: int8 match move_agreement move_seconds path replay_positions selfplay_positions
  student student.bytes student.evals_per_second student.seconds_per_move teacher teacher.bytes
  teacher.evals_per_second teacher.seconds_per_move value_error
members Equilibrium: best_response best_response_values curve curve.exploitability curve.iterations
  exploitability iterations left_out method nodes strategy value values
members GameCheck: draws facts game losses mistakes mistakes.message mistakes.moves ok perft wins
members Imitation: default_level games held_out_games held_out_positions levels levels.elo
  levels.level levels.losses levels.move_match levels.people move_match move_match_before
  move_match_by_phase path positions skipped skipped.example skipped.reason skipped.records
  started_from
members Ladder: alarms alarms.checkpoint alarms.kind alarms.message
  alarms.opponent alarms.until anchor best checkpoints
  checkpoints.abandoned checkpoints.checkpoint checkpoints.direct checkpoints.direct.elo
  checkpoints.direct.high checkpoints.direct.low checkpoints.endgame_error checkpoints.home
  checkpoints.home.elo checkpoints.home.high checkpoints.home.low checkpoints.league
  checkpoints.league.elo checkpoints.league.high checkpoints.league.low checkpoints.variety cycles
  human_levels human_levels.beaten human_levels.games human_levels.high human_levels.level
  human_levels.losses human_levels.low human_levels.score league_outgrown overall overall.elo
  overall.high overall.league overall.low overall.since overall.until players players.elo
  players.games players.high players.low players.name players.nash preference trend trend.elo
  trend.high trend.league trend.low trend.since trend.until unconnected unrated weaknesses
  weaknesses.expected weaknesses.games weaknesses.losses weaknesses.opponent weaknesses.policy_only
  weaknesses.upset
members LoadedGame: position start
members LoadedPlayer: choose close evaluate
members MatchResult: distinct_games draws efforts efforts.cpu_seconds efforts.moves
  efforts.time_losses elo games high losses low points points_high points_low score score_high
  score_low sprt sprt.accepted sprt.bound sprt.elo0 sprt.elo1 sprt.llr time_losses wins
members PlayerSummary: accuracy choices common_mistakes games loss_by_phase mistakes name
  worst_moves worst_moves.game worst_moves.move worst_moves.move.best worst_moves.move.colour
  worst_moves.move.forced worst_moves.move.human_errs worst_moves.move.human_same
  worst_moves.move.in_points worst_moves.move.loss worst_moves.move.margin
  worst_moves.move.margin_loss worst_moves.move.move worst_moves.move.number worst_moves.move.phase
  worst_moves.move.value worst_phase
members PositionEvaluation: policy value
members Review: area_lead black error game moves moves.best moves.colour moves.forced
  moves.human_errs moves.human_same moves.in_points moves.loss moves.margin moves.margin_loss
  moves.move moves.number moves.phase moves.value number recorded_ending recorded_result result
  summaries summaries.accuracy summaries.choices summaries.common_mistakes summaries.games
  summaries.loss_by_phase summaries.mistakes summaries.name summaries.worst_moves
  summaries.worst_moves.game summaries.worst_moves.move summaries.worst_moves.move.best
  summaries.worst_moves.move.colour summaries.worst_moves.move.forced
  summaries.worst_moves.move.human_errs summaries.worst_moves.move.human_same
  summaries.worst_moves.move.in_points summaries.worst_moves.move.loss
  summaries.worst_moves.move.margin summaries.worst_moves.move.margin_loss
  summaries.worst_moves.move.move summaries.worst_moves.move.number summaries.worst_moves.move.phase
  summaries.worst_moves.move.value summaries.worst_phase turning_points white
members Solution: move score
members Speed: batch_size games_per_second int8 network_evals_per_second ratio
  selfplay_evals_per_second
members State: chances history mover moves notation observation play raw returns
members Status: alarms alarms.checkpoint best best_league_elo cause checkpoint game games
  held_out_losses losses metrics_url newest_rated notes positions run seconds state step warnings
metrics: sparring_actor_evaluations_total sparring_actor_evaluations_total.actor
  sparring_actor_evaluations_total.node sparring_actor_games_total sparring_actor_games_total.actor
  sparring_actor_games_total.node sparring_actor_idle_share sparring_actor_positions_total
  sparring_actor_positions_total.actor sparring_actor_positions_total.node sparring_actors
  sparring_alarm_active sparring_alarm_active.kind sparring_best_checkpoint sparring_best_league_elo
  sparring_committed_games sparring_endgame_error sparring_evaluated_checkpoint sparring_games_total
  sparring_league_elo sparring_learner_lag_steps sparring_learner_loss sparring_learner_loss.head
  sparring_learner_step sparring_learner_steps_total sparring_learner_wait_seconds_total
  sparring_replay_bytes sparring_restarts_total sparring_restarts_total.cause
  sparring_restarts_total.role sparring_sample_reuse sparring_score sparring_score.opponent
  sparring_simulations sparring_staleness_steps sparring_staleness_versions sparring_variety
  sparring_weights_age_seconds sparring_weights_version sparring_window_positions
players backgammon: alphabeta blocker builtin club greedy hitter minimax random runner safe style
  uct
players checkers: alphabeta backrow builtin centre club edges greedy minimax random runner safe
  style uct
players chess: alphabeta builtin checks club developer greedy minimax pusher raider random safe
  style uct
players connect4: alphabeta blocker builtin centre club expectimax greedy minimax random style
  threats uct
players go: alphabeta builtin chaser club connector greedy minimax mirror random rave style
  territory uct
players hex: alphabeta blocker bridges builtin centre club expectimax greedy minimax random rave
  style uct
players othello: alphabeta builtin club corners edges expectimax greedy minimax mobility positional
  random style uct veteran
players othello6: alphabeta builtin club corners edges expectimax greedy minimax mobility positional
  random style uct
presets: backgammon checkers chess chinook connect4 go gpu gpu-resnet hex knightcap laptop meep mogo
  monte-carlo narrow one-gpu othello othello6 smoke t4-classic td-gammon td-lambda td-leaf td-root
  td0 treestrap
python sparring: Audit BuiltBook BuiltTables Check Checkup Comparison Config Distilled Equilibrium
  GameCheck GameError Imitation Ladder LoadedGame LoadedPlayer MatchResult PlayerSummary
  PositionEvaluation Review Solution SparringError Speed State Status UsageError analyze audit bench
  book check compare distill doctor evaluate export find_equilibrium imitate ladder load_config
  load_game load_player match player_summary resume solve status tables tournament train
