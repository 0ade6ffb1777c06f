# Hold'em that ends after the flop, which is small enough to need no buckets.
preset: holdem
game: flop-holdem
abstraction: {flop: null}
