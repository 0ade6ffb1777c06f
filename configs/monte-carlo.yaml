# A linear value, regressed on the results of its own games.
preset: td-lambda
linear: {rule: monte-carlo}
