# The default for a game that hides something and has a tree small enough to walk.
preset: policy-gradient
gradient: {exact: true, magnet: 0.03, barrier: 0.005, barrier_steps: 100}
# The games only choose the positions to learn from, so they stray a lot, and stay useful for long.
search: {prior_floor: 0.4}
replay: {window_positions: 1_000_000, window_fraction: 0.4}
pacing: {reuse: 12, publish_steps: 400, max_lag_steps: 600}
learner: {averaging: 0.1}
