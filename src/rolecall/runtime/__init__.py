"""Model folders, and running them without PyTorch."""

import os

# ONNX Runtime reads this once, as it starts, and a library for export may import it before we do.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
