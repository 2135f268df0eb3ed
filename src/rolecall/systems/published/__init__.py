"""Four published systems, and what they share. Needs the `train` extra."""
