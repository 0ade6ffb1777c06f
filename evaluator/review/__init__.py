"""Reviews of recorded games: each move judged, each player summed up, and the page."""
