"""Throughput of `rolecall serve` under 32 clients that post single sentences, and then lists.

Every answer must equal the command line's record. The clients share the server's cores.
"""

import http.client
import json
import re
import subprocess
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain
from pathlib import Path

import harness
from harness import ROLECALL, report

CLIENTS = 32
ONE_SENTENCE_IN = 3
LIST_SIZE = 32


def ask(port: int, texts: Sequence[str], size: int) -> list[bytes]:
    answers = []
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        for first in range(0, len(texts), size):
            records = [{"text": text} for text in texts[first : first + size]]
            body = json.dumps(records if size > 1 else records[0])
            connection.request("POST", "/label", body.encode())
            answers.append(connection.getresponse().read())
    return answers


def load_test(
    port: int, texts: Sequence[str], expected: Sequence[object], size: int
) -> tuple[float, int]:
    """The seconds taken, and how many records were wrong."""
    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        answers = list(pool.map(lambda n: ask(port, texts[n::CLIENTS], size), range(CLIENTS)))
    seconds, wrong = time.perf_counter() - started, 0
    for client, bodies in enumerate(answers):
        parsed = map(json.loads, bodies)
        records = chain.from_iterable(parsed) if size > 1 else parsed
        wrong += sum(a != b for a, b in zip(records, expected[client::CLIENTS], strict=True))
    return seconds, wrong


def main(archives: Path | None, scratch: Path) -> None:
    texts = harness.training_texts(archives)[::ONE_SENTENCE_IN]
    lines, records = harness.write_lines(scratch / "lines.txt", texts), scratch / "records.jsonl"
    command_line = harness.measure("label", lines, "--from", "lines", "-q", "-o", records).seconds
    expected = list(map(json.loads, records.read_bytes().splitlines()))
    report(f"The command line, {len(texts):,} sentences", f"{len(texts) / command_line:.0f}/s")

    command = [*ROLECALL, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            (port,) = map(int, re.findall(r":(\d+)/", server.stderr.readline()))
            ask(port, texts[:1], 1)
            for size in (1, LIST_SIZE):
                seconds, wrong = load_test(port, texts, expected, size)
                report(
                    f"{CLIENTS} clients, {size} a request",
                    f"{len(texts) / seconds:.0f}/s, {command_line / seconds:.0%}, {wrong} wrong",
                )
                if wrong:
                    raise SystemExit(1)
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(harness.start(__doc__).archives, Path(folder))
