"""Where labelling's time goes on one core, and how near its int8 products come to the peak."""

import json
import math
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from unittest import mock

import harness
import msgspec
import numpy as np
import onnxruntime
from harness import report
from onnx import TensorProto, helper, numpy_helper

import rolecall
from rolecall.document import record_fields

PRODUCT = "MatMulIntegerToFloat"
PARTS = {
    PRODUCT: "int8 matrix products",
    "LSTM": "The role head's LSTM, in floats",
    "Loop": "Attention, in floats",
}


def peak() -> float:
    """Operations a second in the best of several bare products that fit in the core's cache."""
    best = 0.0
    for size in (256, 384, 512, 768):
        weights = numpy_helper.from_array(np.ones((size, size), np.int8), "w")
        graph = helper.make_graph(
            [helper.make_node("MatMulInteger", ["x", "w"], ["y"])],
            "product",
            [helper.make_tensor_value_info("x", TensorProto.UINT8, None)],
            [helper.make_tensor_value_info("y", TensorProto.INT32, None)],
            [weights],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(model.SerializeToString(), options)
        rows = {"x": np.ones((384, size), np.uint8)}
        for _ in range(harness.size(200, 1)):
            started = time.perf_counter()
            session.run(None, rows)
            best = max(best, 2 * 384 * size * size / (time.perf_counter() - started))
    return best


def label(texts: Sequence[str]) -> tuple[rolecall.Labeler, float]:
    labeler, started = rolecall.load(threads=1), time.perf_counter()
    for document in labeler.pipe(texts):
        msgspec.json.encode(record_fields(document))
    return labeler, time.perf_counter() - started


def profile(texts: Sequence[str], scratch: Path) -> tuple[Counter[str], float]:
    """Microseconds in each kind of operator, and the operations in the int8 products."""
    plain = onnxruntime.SessionOptions

    def profiling() -> onnxruntime.SessionOptions:
        options = plain()
        options.enable_profiling = True
        options.profile_file_prefix = tempfile.mkdtemp(dir=scratch) + "/profile"
        return options

    with mock.patch("onnxruntime.SessionOptions", profiling):
        network = label(texts)[0].engine.annotator._network
    times, operations = Counter[str](), 0
    for session in (network._encoder, network._roles):
        for event in json.loads(Path(session.end_profiling()).read_bytes()):
            if event["name"].endswith("_kernel_time"):
                times[(details := event["args"])["op_name"]] += event["dur"]
                if details["op_name"] == PRODUCT:
                    (inputs,) = details["input_type_shape"][0].values()
                    (outputs,) = details["output_type_shape"][0].values()
                    operations += 2 * math.prod(inputs) * outputs[-1]
    return times, operations


if __name__ == "__main__":
    sample = harness.training_texts(harness.start(__doc__).archives)[::4]
    seconds = label(sample)[1]  # Without the profiler, which slows the small operators.
    with tempfile.TemporaryDirectory() as folder:
        microseconds, total = profile(sample, Path(folder))
    for operator, name in PARTS.items():
        report(name, f"{microseconds[operator] / 1e6 / seconds:.0%} of the time")
    rate, most = total / microseconds[PRODUCT] * 1e6, peak()
    report(
        "The products' rate", f"{rate / 1e9:.0f} billion operations/s, {rate / most:.0%} of peak"
    )
    report("The peak", f"{most / 1e9:.0f} billion operations/s")
