# Blackjack by the policy gradient.
preset: policy-gradient
game: blackjack
network: {kind: mlp, width: 96}
# After a split the next hand does not show how the last one ended, so its value is no target.
learner: {value_lambda: 1}
# Alone at the table, the policy cannot go round in circles.
gradient: {magnet: 0, barrier: 0.05}
evaluator: {league: [random, dealer, basic], league_pairs: 4096, direct_pairs: 4096}
