"""Runs the roles as Ray actors. No other package imports Ray."""
