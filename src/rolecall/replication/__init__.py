"""The experiments that test published findings on open data."""
