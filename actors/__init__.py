"""Self-play: plain classes that need neither Ray nor torch."""
