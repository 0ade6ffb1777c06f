# Hex on 7x7, on a few CPU cores.
game: hex
