"""Work for the tests of worker processes, in a module that a worker can import."""

import gc
import os
import signal
import time
import warnings
from multiprocessing.connection import Connection

from rolecall import InputError


def chore(content, threads, say):
    action, detail, value = content
    if action == "sleep":
        time.sleep(detail)
    elif action == "warn":
        warnings.warn(detail, stacklevel=1)
    elif action == "raise":
        raise InputError(detail)
    else:
        say(detail)
        if action == "die writing":
            (pipe,) = (item for item in gc.get_objects() if type(item) is Connection)
            os.write(pipe.fileno(), b"\0\0\1\0half a message")
        os.kill(os.getpid(), signal.SIGKILL)
    return value, os.getpid(), threads


def deeply_nested():
    value = []
    for _ in range(100_000):
        value = [value]
    return value
