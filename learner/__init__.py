"""Training: plain classes that need neither Ray nor Zarr."""
