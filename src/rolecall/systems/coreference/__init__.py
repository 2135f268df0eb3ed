"""The coreference head, under PyTorch."""
