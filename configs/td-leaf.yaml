# A linear value, learnt at the leaves of its searches, as in KnightCap.
preset: td-lambda
linear: {rule: td-leaf}
