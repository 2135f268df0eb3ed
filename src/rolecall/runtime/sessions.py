"""ONNX Runtime sessions."""

from pathlib import Path

import onnxruntime

from rolecall.errors import ModelError

_CUDA, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
_NO_CUDA = (
    "ONNX Runtime cannot use CUDA here. That takes an NVIDIA GPU and the GPU build: "
    'pip uninstall onnxruntime && pip install "onnxruntime-gpu[cuda,cudnn]"'
)


def open_session(path: Path, device: str) -> onnxruntime.InferenceSession:
    """A session that runs on its caller's thread.

    Several batches side by side are faster than one batch split across cores. A session without
    threads of its own also survives a fork.
    """
    if device == "cuda":
        if _CUDA not in onnxruntime.get_available_providers():
            raise ModelError(_NO_CUDA)
        onnxruntime.preload_dlls()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every shape that it has seen.
    options.log_severity_level = 4
    providers = [_CUDA, _CPU] if device == "cuda" else [_CPU]
    try:
        session = onnxruntime.InferenceSession(str(path), options, providers, enable_fallback=False)
    except Exception as error:  # Its errors have no common base class.
        cause = _NO_CUDA if device == "cuda" else "ONNX Runtime cannot load it"
        raise ModelError(f"{path}: {cause} ({str(error).splitlines()[0]})") from None
    if session.get_providers()[0] != providers[0]:  # It drops a provider that lacks its libraries.
        raise ModelError(_NO_CUDA)
    return session
