"""Self-play games: in batches, in the Zarr store, and in the learner's window."""
