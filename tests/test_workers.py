import itertools
import os
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import pytest

# Workers import the work by its module's name, and pytest gives this file one that they lack.
from chores import chore, deeply_nested

from rolecall import InputError, RolecallError
from rolecall.workers import Task, map_in_order


def tasks(contents, size=1):
    return (Task(content, size, f"task {number}") for number, content in enumerate(contents))


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    status = Path(f"/proc/{pid}/status")
    return not (status.exists() and "zombie" in status.read_text())


def test_results_keep_their_order_and_an_endless_input_is_read_only_a_little_ahead():
    counter = itertools.count()
    results = map_in_order(chore, tasks(("sleep", 0.2 * (n == 0), n) for n in counter), 2)
    first = list(itertools.islice(results, 30))
    results.close()
    assert [value for value, _, _ in first] == list(range(30))
    assert next(counter) <= 40
    assert not any(is_alive(pid) for _, pid, _ in first)


def test_a_pause_finishes_the_tasks_before_it_and_a_lone_task_gets_the_threads():
    seen = []

    def arriving():
        yield Task(("sleep", 0, "a"), 1, "a")
        yield None
        assert seen == [("a", 3)]
        yield Task(("sleep", 0, deeply_nested()), 1, "b")

    for value, _, threads in map_in_order(chore, arriving(), 3):
        seen.append((value, threads))
    assert len(seen) == 2


def test_large_tasks_take_turns():
    counter = itertools.count()
    results = map_in_order(chore, tasks((("sleep", 0, n) for n in counter), size=10), 2, room=10)
    assert (next(results)[2], next(counter)) == (2, 1)
    results.close()


def test_an_error_comes_in_its_turn_and_warnings_come_too():
    results = map_in_order(chore, tasks([("warn", "careful", 1), ("raise", "bad", 2)]), 2)
    with warnings.catch_warnings(record=True, action="always") as heard:
        assert next(results)[0] == 1
    assert [str(warning.message) for warning in heard] == ["careful"]
    with pytest.raises(InputError, match="bad"):
        next(results)


@pytest.mark.parametrize("way", ["die", "die writing"])
def test_a_worker_that_dies_names_what_it_was_at(way):
    contents = [("sleep", 0.3, 0), (way, "b.pdf", 1), *[("sleep", 0, 2)] * 20]
    results = map_in_order(chore, tasks(contents), 2)
    assert next(results)[0] == 0
    with pytest.raises(RolecallError, match=r"^b\.pdf: a worker process died \(Kill"):
        next(results)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_script_needs_no_guard_and_its_workers_end_with_it(tmp_path, ending):
    (script := tmp_path / "script.py").write_text(f"""
import sys
sys.path.append({str(Path(__file__).parent)!r})
from chores import chore
from rolecall.workers import Task, map_in_order
try:
    for _, pid, _ in map_in_order(chore, [Task(("sleep", n, 0), 1, "") for n in (0, 99, 99)], 2):
        print(pid, flush=True)
except KeyboardInterrupt:
    pass
""")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, script], start_new_session=True, **pipes) as process:
        worker = int(process.stdout.readline())
        (os.killpg if ending == signal.SIGINT else os.kill)(process.pid, ending)
        # The pipes close only when every process that has them has ended.
        assert process.communicate(timeout=60) == (b"", b"")
    while is_alive(worker):
        time.sleep(0.05)
