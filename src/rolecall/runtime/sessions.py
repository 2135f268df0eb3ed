"""ONNX Runtime sessions."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from rolecall.errors import ModelError

_SLOWER_FUSIONS = ["SkipLayerNormFusion"]  # On a CPU it takes eight times as long as its parts.


def open_session(
    path: Path, left_out: Mapping[str, NDArray[Any]] | None = None
) -> onnxruntime.InferenceSession:
    """A session that runs on its caller's thread.

    Several batches side by side are faster than one batch split across cores. A session without
    threads of its own also survives a fork. `left_out` has the constants that the file lacks.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every shape that it has seen.
    options.enable_cpu_mem_arena = False  # Each session would keep its own largest scratch memory.
    options.log_severity_level = 4
    if left_out:
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, left_out.values()))
        options.add_external_initializers(list(left_out), values)
    try:
        return onnxruntime.InferenceSession(
            str(path),
            options,
            ["CPUExecutionProvider"],
            enable_fallback=False,
            disabled_optimizers=_SLOWER_FUSIONS,
        )
    except Exception as error:  # Its errors have no common base class.
        cause = str(error).splitlines()[0]
        raise ModelError(f"{path}: ONNX Runtime cannot load it ({cause})") from None
