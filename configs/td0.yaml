# A linear value, moved towards that of the next position.
preset: td-lambda
linear: {rule: td0}
