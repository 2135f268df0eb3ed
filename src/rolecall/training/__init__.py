"""The trainer that all systems share, its recipes, and export. Needs the `train` extra."""
