"""The default system under PyTorch: its network, losses and export."""
