"""Who is meant: from links between mentions to chains, and each chain's name."""
