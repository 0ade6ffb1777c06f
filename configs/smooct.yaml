# Limit hold'em by Smooth UCT over the same abstraction. `solver.method: uct` is plain UCT.
preset: polaris
solver: {method: smooth-uct}
# It has the same buckets. One game teaches it so little that it learns faster if it recalls less.
abstraction: {recall: 1}
