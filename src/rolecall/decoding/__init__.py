"""Decoders: NumPy scores in, well-formed structures out."""
