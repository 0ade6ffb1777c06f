"""The inference server, and the actors' end of it, which needs no torch."""
