"""ONNX Runtime sessions."""

import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from rolecall.errors import ModelError

_CUDA, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
_SLOWER_FUSIONS = ["SkipLayerNormFusion"]  # On a CPU it takes eight times as long as its parts.
# The two packages own the same folder, so one must go wholly before the other comes.
_NO_CUDA = (
    "ONNX Runtime cannot use CUDA here. That takes an NVIDIA GPU and the GPU build alone. After "
    "each install or upgrade of rolecall, run: pip uninstall -y onnxruntime onnxruntime-gpu && "
    'pip install "onnxruntime-gpu[cuda,cudnn]>=1.23"'
)


def open_session(
    path: Path, device: str, left_out: Mapping[str, NDArray[Any]] | None = None
) -> onnxruntime.InferenceSession:
    """A session that runs on its caller's thread.

    Several batches side by side are faster than one batch split across cores. A session without
    threads of its own also survives a fork. `left_out` has the constants that the file lacks.
    """
    if device == "cuda":
        if _CUDA not in onnxruntime.get_available_providers():
            raise ModelError(_NO_CUDA)
        with redirect_stdout(sys.stderr):  # It prints its complaints, where our results go.
            onnxruntime.preload_dlls()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every shape that it has seen.
    options.log_severity_level = 4
    if left_out:
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, left_out.values()))
        options.add_external_initializers(list(left_out), values)
    providers = [_CUDA, _CPU] if device == "cuda" else [_CPU]
    try:
        session = onnxruntime.InferenceSession(
            str(path),
            options,
            providers,
            enable_fallback=False,
            disabled_optimizers=_SLOWER_FUSIONS,
        )
    except Exception as error:  # Its errors have no common base class.
        cause = _NO_CUDA if device == "cuda" else "ONNX Runtime cannot load it"
        raise ModelError(f"{path}: {cause} ({str(error).splitlines()[0]})") from None
    if session.get_providers()[0] != providers[0]:  # It drops a provider that lacks its libraries.
        raise ModelError(_NO_CUDA)
    return session
