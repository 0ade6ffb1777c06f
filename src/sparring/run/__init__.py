"""The run folder: its config, lock, checkpoints and records."""
