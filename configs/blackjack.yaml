# Blackjack by the policy gradient.
preset: policy-gradient
game: blackjack
network: {kind: mlp, width: 96}
# After a split the next hand does not show how the last one ended, so its value is no target.
learner: {value_lambda: 1}
