"""Thin layers that put the labeller inside other tools."""
