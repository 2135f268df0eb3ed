"""Throughput of Ray Data on this machine, Parquet to Parquet, and the cost of a large job."""

import tempfile
import time
from pathlib import Path

import harness
import local_ray
from harness import report

from rolecall.labeler import usable_cores


def main(archives: Path | None, scratch: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq
    import ray

    from rolecall.integrations.ray import label

    texts, cores = harness.training_texts(archives), usable_cores()
    pq.write_table(pa.table({"text": texts}), scratch / "in.parquet")
    with local_ray.running(cores + 1):  # An actor on each core, and room to read and write.
        dataset = ray.data.read_parquet(scratch / "in.parquet").repartition(6 * cores).materialize()
        started = time.perf_counter()
        label(dataset, actors=cores).write_parquet(scratch / "out")
        rate = len(texts) / (time.perf_counter() - started)
    if pq.read_table(scratch / "out").num_rows != len(texts):
        raise SystemExit("rows were lost or repeated")
    report(f"{cores} actors, their start included", f"{rate:.0f} sentences/s")
    report("A billion sentences", f"{1e9 / rate * cores / 3600:,.0f} core-hours")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(harness.start(__doc__).archives, Path(folder))
