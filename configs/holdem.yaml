# Heads-up limit hold'em by the policy gradient. `polaris` and `smooct` take its abstraction.
preset: policy-gradient
game: holdem
network: {kind: mlp, width: 192}
evaluator: {league_pairs: 4096, direct_pairs: 4096}
