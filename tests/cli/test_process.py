"""How rolecall behaves as a process: in a container, on Windows, and with a GPU's libraries."""

import builtins
import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest
import typer.core
from helpers import run

import rolecall
from rolecall.cli import main
from rolecall.labeler import usable_cores

TELEMETRY = "ORT_DISABLE_TELEMETRY"


def test_labelling_leaves_nothing_at_home_and_writes_utf8_in_any_locale(tmp_path):
    kept = {k: v for k, v in os.environ.items() if k != TELEMETRY and not k.startswith("XDG_")}
    # ONNX Runtime sends no telemetry where it sees that it is on CI, which would hide a fault.
    kept = {k: v for k, v in kept.items() if k not in ("CI", "GITHUB_ACTIONS")}
    environment = kept | {"HOME": str(tmp_path), "PYTHONIOENCODING": "cp1252"}
    done = run(
        "label",
        "--from=jsonl",
        stdin='{"text": "Łucja left."}\n{"名": 1}'.encode(),
        env=environment,
    )
    assert "Łucja" in done.stdout
    assert "名" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_users_own_choice_of_telemetry_stands():
    program = f"import os, rolecall; print(os.environ['{TELEMETRY}'])"
    environment = os.environ | {TELEMETRY: "0"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment).strip() == b"0"


@pytest.mark.skipif(sys.platform != "linux", reason="control groups are Linux's")
def test_the_default_threads_keep_within_a_containers_quota(tmp_path, monkeypatch):
    quota, real_open, real_exists = tmp_path / "cpu.max", open, os.path.exists

    def place(path):
        return quota if path == "/sys/fs/cgroup/cpu.max" else path

    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(32)))
    monkeypatch.setattr(os.path, "exists", lambda path: real_exists(place(path)))
    monkeypatch.setattr(builtins, "open", lambda path, *a, **k: real_open(place(path), *a, **k))
    quota.write_text("max 100000")
    assert usable_cores() == 32
    quota.write_text("250000 100000")
    assert rolecall.load().engine.threads == 3


def test_on_windows_patterns_are_expanded_in_files_and_not_in_text(tmp_path, monkeypatch, capfd):
    class WindowsOs:
        name = "nt"

        def __getattr__(self, name):
            return getattr(os, name)

    def label(*arguments):
        monkeypatch.setattr(sys, "argv", ["rolecall", "label", "--to=jsonl", *arguments])
        with pytest.raises(SystemExit, match="0"):
            main()
        return capfd.readouterr().out

    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("Dogs bark.")
    monkeypatch.setattr(typer.core, "os", WindowsOs())
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    assert '"text":"*.txt"' in label("--text", "*.txt")
    assert '"text":"Dogs bark."' in label("*.txt")
