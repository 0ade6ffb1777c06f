"""`sparring compare`: several runs on one scale, against CPU or GPU time."""
