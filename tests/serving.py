"""A real `rolecall serve` on the loopback address, which must print nothing after its address."""

import re
import subprocess
from contextlib import contextmanager

import httpx
from helpers import COMMAND


@contextmanager
def serving(*flags):
    command = [*COMMAND, "serve", "--port", "0", *map(str, flags)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield client, process
        finally:
            process.kill()
        assert process.stderr.read() == ""
