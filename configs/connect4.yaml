# Connect Four, on a few CPU cores.
game: connect4
