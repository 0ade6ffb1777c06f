# Limit hold'em for three. They have far too many ways to bet for a table to recall them.
preset: holdem
game: holdem(players=3)
abstraction: {flop: 200, turn: 200, river: 200, recall: 1}
