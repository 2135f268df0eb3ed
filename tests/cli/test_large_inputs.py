"""Worker processes change nothing but the time."""

import json
import os
import signal
from pathlib import Path

import pytest
from helpers import call

from rolecall import workers
from rolecall.cli import labelling
from rolecall.formats import outputs

SENTENCE = "Mia Lund sold {} bikes to Orlo Foods in 2031. She paid the tax. "


@pytest.fixture
def started(monkeypatch, tmp_path):
    """Makes a little text count as large. It lists the workers that have been started."""
    monkeypatch.chdir(tmp_path)
    for name in ("_LARGE", "_LEAST_LARGE", "_SAMPLE", "_SMALLEST_TASK", "_LARGEST_TASK"):
        monkeypatch.setattr(labelling, name, 300)
    pids, start = [], workers._Pool._start

    def noting(pool):
        start(pool)
        pids.append(list(pool._processes.values())[-1].pid)

    monkeypatch.setattr(workers._Pool, "_start", noting)
    Path("in").mkdir()
    for number in range(12):
        Path(f"in/{number:02}.txt").write_text(SENTENCE.format(number) * 2)
    return pids


@pytest.mark.parametrize(
    "options", [["--to", "jsonl"], ["--to", "events", "--who", "Mia Lund", "--about", "Orla"], []]
)
def test_the_results_and_the_messages_are_the_same_and_in_order(started, options):
    lines = [json.dumps({"id": n, "text": SENTENCE.format(n)}) for n in range(12)]
    Path("in/05.jsonl").write_text("\n".join([*lines[:7], "?", *lines[7:]]))
    Path("in/07.docx").write_text("damaged")
    Path("in/08.csv").write_text("year\n2031")
    alone = call("label", "in", "--threads", "1", *options)
    assert (alone.returncode, started) == (1, [])
    shared = call("label", "in", "--threads", "2", *options)
    assert (shared.returncode, shared.stdout, shared.stderr) == (1, alone.stdout, alone.stderr)
    assert len(started) == 2


def test_a_book_is_written_a_sentence_at_a_time_with_the_same_bytes(started, monkeypatch):
    Path("in/0.jsonl").write_text('{"text": ""}')
    Path("in/00.txt").unlink()
    Path("in/01.txt").write_text("Zoë sold\x7f it. She left.", "utf-8")
    whole = call("label", "in", "--threads", "1", "--to", "jsonl").stdout
    monkeypatch.setattr(outputs, "_BOOK", 0)
    assert call("label", "in", "--threads", "1", "--to", "jsonl").stdout == whole
    assert [len(json.loads(line)["sentences"]) for line in whole.splitlines()[:3]] == [0, 2, 4]


def test_a_pipe_into_a_collection_is_shared_too(started):
    texts = [SENTENCE.format(number) for number in range(30)]
    options = "--from", "lines", "--threads", "2", "-o", "facts.db"
    assert call("label", *options, stdin="\n".join(texts).encode()).returncode == 0
    stored = call("convert", "facts.db", "--to", "json").stdout
    assert ([record["text"] for record in json.loads(stored)], len(started)) == (texts, 2)


def test_a_small_input_starts_no_worker(started):
    assert call("label", "in/00.txt", "in/01.txt", "in/02.txt", "--threads", "2").returncode == 0
    assert started == []


def test_a_worker_that_dies_names_the_document_and_the_earlier_output_stays(started, monkeypatch):
    receive = workers._Pool._receive

    def killing(pool, pipe, jobs):
        receive(pool, pipe, jobs)
        if (job := pool._busy.get(pipe)) and job.name.startswith(str(Path("in/06.txt"))):
            os.kill(pool._processes[pipe].pid, signal.SIGTERM)

    monkeypatch.setattr(workers._Pool, "_receive", killing)
    Path("in/06.txt").write_text(SENTENCE * 2000)
    Path("out.jsonl").write_text("precious")
    done = call("label", "in", "--threads", "2", "-o", "out.jsonl")
    assert (done.returncode, Path("out.jsonl").read_text()) == (1, "precious")
    assert done.stderr.startswith(f"rolecall: {Path('in/06.txt')}")
    assert "a worker process died" in done.stderr
