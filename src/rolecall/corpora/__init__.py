"""Downloading and joining the open corpora."""
