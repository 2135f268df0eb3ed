"""Labels, layers and encoders that several systems train with. Needs the `train` extra."""
