"""Model folders, and running them without PyTorch."""
