"""Frames for a person to read: in a terminal, and as HTML."""
