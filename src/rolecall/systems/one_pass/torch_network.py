"""A model folder's network under PyTorch, which is how it runs on a GPU."""

import torch

from rolecall.errors import ModelError
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.one_pass.network import Network
from rolecall.systems.one_pass.train.export_encoder import ENCODER_CONFIG
from rolecall.systems.one_pass.train.settings import Settings
from rolecall.systems.one_pass.train.system import OnePassSystem
from rolecall.systems.system import TrainingData


def open_network(folder: ModelFolder, device: str) -> Network:
    """The int8 weights are turned back into floats, which on a GPU are of half precision."""
    if device == "cuda" and not torch.cuda.is_available():
        raise ModelError(
            "PyTorch finds no CUDA device; install a CUDA build of torch, or use --device cpu"
        )
    if ENCODER_CONFIG not in folder.config.sha256:
        raise ModelError(f"{folder.path}: only encoders of BERT's family run on a GPU")
    with torch.random.fork_rng(
        []
    ):  # Building layers draws numbers, and the caller's must not move.
        nothing = TrainingData([], [], [], [], [], fine_tuning=True)
        system = OnePassSystem(Settings(encoder=""), nothing, folder)
    system.encoder.pretrained.set_attn_implementation("sdpa")
    return system.to(device, torch.float16 if device == "cuda" else torch.float32).eval()
