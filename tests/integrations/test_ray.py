"""Ray Data, on a real local instance."""

import json
import os
import signal

import local_ray
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import ray

from rolecall.document import MAX_CHARACTERS
from rolecall.integrations.ray import ENTITIES_TYPE, FRAMES_TYPE, label


@pytest.fixture(scope="module", autouse=True)
def cluster():
    # Three, so that reading and writing have a core beside the actors' on any machine.
    with local_ray.running(cores=3):
        yield


def test_parquet_in_and_out_with_null_empty_and_bad_rows(tmp_path):
    (tmp_path / "in").mkdir()
    texts = ["Mia sold it.", "", "a" * (MAX_CHARACTERS + 1), None, None]
    for name, ids in (("a", [0, 1, 2]), ("b", [3, 4])):
        body = pa.array([texts[i] for i in ids], pa.string())
        pq.write_table(pa.table({"id": ids, "body": body}), tmp_path / "in" / f"{name}.parquet")
    dataset = label(ray.data.read_parquet(tmp_path / "in"), "body", actors=1, batch_size=1)
    dataset.write_parquet(tmp_path / "out")
    for file in (tmp_path / "out").iterdir():
        assert pq.read_schema(file).field("frames").type == FRAMES_TYPE
        assert pq.read_schema(file).field("entities").type == ENTITIES_TYPE
    rows = pq.read_table(tmp_path / "out").sort_by("id").to_pylist()
    assert [row["frames"] for row in rows[1:]] == [[], None, None, None]
    assert [bool(row["frames_error"]) for row in rows] == [False, False, True, False, False]
    assert rows[0]["entities"][0] == {"name": "Mia", "type": "person", "mentions": [[0, 3]]}
    assert [row["entities"] for row in rows[1:]] == [[], None, None, None]
    (frame,) = rows[0]["frames"]
    assert frame["predicate"]["roleset"] == "sell.01"
    assert [(a["role"], a["head_text"]) for a in frame["arguments"]] == [
        ("ARG0", "Mia"),
        ("ARG1", "it"),
    ]


def test_jsonl_in_and_out(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "Dogs bark."}\n{"text": null}\n')
    label(ray.data.read_json(str(tmp_path / "in.jsonl"))).write_json(tmp_path / "out")
    lines = [
        line for file in (tmp_path / "out").iterdir() for line in file.read_text().splitlines()
    ]
    frames = {row["text"]: row["frames"] for row in map(json.loads, lines)}
    assert frames[None] is None
    assert frames["Dogs bark."][0]["arguments"][0]["tokens"] == [0, 1]


def test_no_row_is_lost_or_repeated_when_a_worker_is_killed():
    def actors():
        return [
            child.pid
            for child in psutil.Process().children(recursive=True)
            if child.status() != "zombie" and "MapWorker" in " ".join(child.cmdline())
        ]

    earlier, killed, found = set(actors()), [], []
    rows = [{"id": n, "text": f"Mia sold {n} bikes."} for n in range(3000)]
    dataset = label(ray.data.from_items(rows, override_num_blocks=30), actors=1, batch_size=100)
    for batch in dataset.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        if not killed:
            killed = list(set(actors()) - earlier)
            assert len(killed) == 1
            os.kill(killed[0], signal.SIGKILL)
        elif len(found) < 1500:
            successors = set(actors()) - earlier - set(killed)
        found += batch.to_pylist()
    assert successors, "the work ended before the kill, which then tested nothing"
    assert sorted(row["id"] for row in found) == list(range(3000))
    assert all(row["frames"][0]["arguments"][1]["text"] == f"{row['id']} bikes" for row in found)
