"""Torch's device: choosing it, watching it, and giving it work as CUDA graphs."""
