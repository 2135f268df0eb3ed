"""Print the sentences a second of the encoder work in AllenNLP's labeller, on a file of records.

That is `bert-base-uncased` in PyTorch fp32, once for each gold verb, in length-sorted batches.
Loading and tokenising are not timed, and there is no decoding, all of which favours it.
"""

import os
import sys
import time
from pathlib import Path

import torch
from harness import sentences
from transformers import AutoModel, AutoTokenizer

from rolecall.labeler import usable_cores

ENCODER = os.environ.get("BASELINE_ENCODER", "google-bert/bert-base-uncased")
BATCH = 32
ONE_BATCH_IN = 25  # Across all lengths. The whole of EWT would take half an hour.


def main(path: Path) -> None:
    torch.set_num_threads(usable_cores())
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    model = AutoModel.from_pretrained(ENCODER, add_pooling_layer=False).eval()
    count, rows = 0, []
    for _, sentence in sentences(path):
        count += 1
        pieces = tokenizer(" ".join(token["text"] for token in sentence["tokens"]))["input_ids"]
        kinds = [frame["predicate"]["kind"] for frame in sentence["frames"]]
        rows += [pieces] * sum(kind in ("verb", "auxiliary") for kind in kinds)
    rows.sort(key=len)
    batches = [rows[first : first + BATCH] for first in range(0, len(rows), BATCH)]
    sample = batches[ONE_BATCH_IN // 2 :: ONE_BATCH_IN] or batches
    inputs = [tokenizer.pad({"input_ids": batch}, return_tensors="pt") for batch in sample]
    with torch.inference_mode():
        model(**inputs[0])
        started = time.perf_counter()
        for batch in inputs:
            model(**batch)
    seconds = time.perf_counter() - started
    share = sum(len(row) for batch in sample for row in batch) / sum(map(len, rows))
    print(count * share / seconds)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
