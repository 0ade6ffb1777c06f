# Limit hold'em for three. They have far too many ways to bet for a table to recall them.
preset: holdem
game: holdem(players=3)
abstraction: {flop: 500, turn: 500, river: 500, recall: 1}
