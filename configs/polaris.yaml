# Limit hold'em by counterfactual regret minimisation over an abstraction. The game sizes that.
game: holdem
network: {kind: table}
solver: {method: cfr}
learner: {batch_size: 65536}
# A table is large, and takes some seconds to save.
checkpoints: {seconds: 60, growth: 0.2, keep: 2}
