"""Trainable systems, a module each. Needs the `train` extra."""
