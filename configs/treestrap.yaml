# A linear value, learnt at every node of its searches, as in Meep.
preset: td-lambda
linear: {rule: treestrap}
