"""The code that labels on a GPU, held to ONNX Runtime's frames."""

import pytest
import torch
from helpers import roles

import rolecall
from rolecall.runtime.folder import ModelFolder
from rolecall.systems.one_pass.torch_network import open_network
from rolecall.training.fine_tuning import bundled_text

NEEDS_CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NEEDS_CUDA)])
def test_pytorch_gives_the_frames_of_onnx_runtime(labeler, device):
    other = rolecall.load(device=device)
    if device == "cpu":
        other.engine.annotator._network = open_network(ModelFolder.find("small"), device)
    texts = [document.text for document in bundled_text("en")[1]]
    ours, theirs = (
        {
            (number, f.predicate.start, f.predicate.roleset, *roles(f).items())
            for number, document in enumerate(one.pipe(texts))
            for f in document.frames
        }
        for one in (labeler, other)
    )
    # Only ONNX Runtime rounds each layer's input to int8, which turns a few close calls.
    assert len(ours & theirs) > 0.93 * max(len(ours), len(theirs)) > 100
