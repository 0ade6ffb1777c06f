# Limit hold'em by Smooth UCT over the same abstraction. `solver.method: uct` is plain UCT.
preset: polaris
solver: {method: smooth-uct}
