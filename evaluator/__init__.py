"""Measuring players: plain classes that need neither Ray nor torch."""
