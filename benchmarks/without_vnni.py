"""Whether the int8 models label the same on a processor without VNNI. It needs `qemu-x86_64`."""

import json
import subprocess
import tempfile
from pathlib import Path

import harness
from harness import ROLECALL, report, write_lines

EMULATOR = ["qemu-x86_64", "-cpu", "Haswell"]  # AVX2, whose byte products can saturate.
SENTENCES = harness.size({"small": 60, "base": 8}, {"small": 1})


def arguments_of(command: list[str]) -> dict[tuple[object, ...], float]:
    output = subprocess.run(command, check=True, capture_output=True).stdout
    return {
        (line, frame["predicate"]["roleset"], a["role"], a["start"], a["end"]): a["confidence"]
        for line, record in enumerate(map(json.loads, output.splitlines()))
        for sentence in record["sentences"]
        for frame in sentence["frames"]
        for a in frame["arguments"]
    }


if __name__ == "__main__":
    dev = harness.corpus("ewt", harness.start(__doc__).archives) / "dev.jsonl"
    texts = [text for text, _ in harness.sentences(dev)]
    for model, count in SENTENCES.items():
        with tempfile.TemporaryDirectory() as scratch:
            lines = write_lines(Path(scratch, "lines.txt"), texts[:: len(texts) // count][:count])
            label = [*ROLECALL, "label", str(lines), "--from=lines", "--to=jsonl", "-m", model]
            native, emulated = arguments_of(label), arguments_of([*EMULATOR, *label])
        both, either = native.keys() & emulated.keys(), native.keys() | emulated.keys()
        gap = max(abs(native[key] - emulated[key]) for key in both)
        report(model, f"{len(both)} of {len(either)} arguments agree; confidences within {gap:.3f}")
