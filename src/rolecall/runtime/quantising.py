"""Rounding weights to int8, at export or when an adapter is merged into its encoder."""

import numpy as np
from numpy.typing import NDArray

TABLE_LEVELS = 127
# Seven bits. On x86 without VNNI, ONNX Runtime adds pairs of byte products in 16 bits, which
# 255 * 127 * 2 would overflow and 255 * 63 * 2 cannot.
WEIGHT_LEVELS = 63


def quantise_rows(
    matrix: NDArray[np.float32], levels: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers within ±`levels`, and what each row's must be multiplied by."""
    reach = np.maximum(matrix.max(axis=1), -matrix.min(axis=1))
    scales = (np.maximum(reach, 1e-8) / levels).astype(np.float32)
    steps = matrix / scales[:, None]
    return np.rint(steps, out=steps).astype(np.int8), scales
