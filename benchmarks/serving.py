"""Throughput of `rolecall serve` under 32 clients that each post a sentence at a time.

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
from pathlib import Path

import harness
from harness import ROLECALL, report

CLIENTS = 32
ONE_SENTENCE_IN = 3


def ask(port: int, texts: Sequence[str]) -> list[bytes]:
    answers = []
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        for text in texts:
            connection.request("POST", "/label", json.dumps({"text": text}).encode())
            answers.append(connection.getresponse().read())
    return answers


def main(archives: Path | None, scratch: Path) -> None:
    texts = harness.training_texts(archives)[::ONE_SENTENCE_IN]
    lines, records = harness.write_lines(scratch / "lines.txt", texts), scratch / "records.jsonl"
    command_line = harness.measure("label", lines, "--from", "lines", "-q", "-o", records).seconds
    expected = records.read_bytes().splitlines()

    command = [*ROLECALL, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            (port,) = map(int, re.findall(r":(\d+)/", server.stderr.readline()))
            ask(port, texts[:1])
            started = time.perf_counter()
            with ThreadPoolExecutor(CLIENTS) as pool:
                answers = list(pool.map(lambda n: ask(port, texts[n::CLIENTS]), range(CLIENTS)))
            served = time.perf_counter() - started
        finally:
            server.terminate()
    wrong = sum(
        json.loads(found) != json.loads(wanted)
        for client, own in enumerate(answers)
        for found, wanted in zip(own, expected[client::CLIENTS], strict=True)
    )
    report(
        f"The command line, {len(texts):,} sentences", f"{len(texts) / command_line:.0f} a second"
    )
    report(f"The server, {CLIENTS} clients", f"{len(texts) / served:.0f} a second")
    report("Share of the command line's throughput", f"{command_line / served:.0%}")
    report("Errors and wrong answers", str(wrong))
    if wrong:
        raise SystemExit(1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(harness.start(__doc__).archives, Path(folder))
