# A linear value, moved towards the next position's searched value, as in Samuel's checkers player.
preset: td-lambda
linear: {rule: td-root}
