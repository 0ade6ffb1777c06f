# Othello on 6x6, on a few CPU cores.
game: othello6
