import json
import os
import signal
import subprocess

import pytest
from helpers import COMMAND, assert_refused, call, records

from rolecall.document import MAX_CHARACTERS

LINES = "Nice weather today!\n\nMia sold her bike.\n"


def test_text_gives_the_same_record_as_python(labeler):
    done = call("label", "--text", "Mia sold her bike.", "--to", "jsonl")
    assert records(done) == [labeler("Mia sold her bike.").to_dict()]
    assert records(done)[0]["model"]["name"] == "small"
    assert done.stderr == ""


def test_the_default_view_is_for_people():
    lines = call("label", stdin=b"Kim picked the box up.").stdout.splitlines()
    assert lines[0] == "Kim picked the box up."
    assert lines[1].startswith("  picked … up  pick_up.")
    assert lines[2].split()[:5] == ["ARG0", "doer", "or", "cause", "Kim"]


@pytest.mark.parametrize(
    "saved",
    [LINES, LINES.rstrip(), "\ufeff" + LINES.replace("\n", "\r\n"), LINES.replace("\n", "\r")],
)
def test_lines_read_the_same_however_they_were_saved(saved):
    found = records(call("label", "--from", "lines", "--to", "jsonl", stdin=saved.encode()))
    assert [record["text"] for record in found] == LINES.splitlines()


def test_offsets_refer_to_the_files_own_text(tmp_path):
    path, text = tmp_path / "a.txt", "A title\r\n\r\nMia sold\r\nit."
    path.write_bytes(text.encode("utf-16"))
    (record,) = records(call("label", path, "--to", "jsonl", "--encoding", "utf-16"))
    assert record["text"] == text
    assert [(s["start"], s["end"]) for s in record["sentences"]] == [(0, 7), (11, 24)]


def test_records_pass_through_and_formats_follow_extensions(tmp_path):
    source, target = tmp_path / "in.JSONL", tmp_path / "out.jsonl"
    source.write_text(
        '{"id": [1], "text": "Dogs bark.", "n": 123456789012345678901234567890}\n\n'
        '{"tokens": ["Mia", "sold", "it", "and", "left"], "predicates": [4]}'
    )
    assert call("label", source, "-o", target).stdout == ""
    first, second = map(json.loads, target.read_text().splitlines())
    assert (first["id"], first["n"]) == ([1], 123456789012345678901234567890)
    assert [f["predicate"]["text"] for f in second["sentences"][0]["frames"]] == ["left"]
    for flag, count in (("given", 1), ("predicted", 2)):
        again = records(call("label", target, "--to", "jsonl", "--predicates", flag))
        assert len(again[1]["sentences"][0]["frames"]) == count


def test_kinds_can_be_chosen():
    text = "The board's approval of the loan was quick."
    (record,) = records(call("label", "--text", text, "--kinds", "noun,Verb", "--to", "jsonl"))
    assert {f["predicate"]["kind"] for f in record["sentences"][0]["frames"]} == {"noun", "verb"}


def test_several_text_files_are_told_apart(tmp_path):
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text("Dogs bark.")
    found = records(call("label", "a.txt", "b.txt", "--to", "jsonl", cwd=tmp_path))
    assert [record["id"] for record in found] == ["a.txt", "b.txt"]


@pytest.mark.parametrize("form", ["text", "lines", "jsonl"])
def test_an_empty_file_gives_empty_output(form):
    assert records(call("label", "--from", form, "--to", "jsonl")) == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"text": "ok"}\n{"text": \n', "a.jsonl, line 2: "),
        ("a.jsonl", b'["text"]', "line 1: a record must be a JSON object"),
        ("a.jsonl", b'\n{"tokens": ["a"], "predicates": [3]}', "line 2: predicate index 3 is out"),
        ("a.txt", b"fine\n\n\x00\x01", "line 3: a NUL byte"),
        ("a.txt", b"%PDF-1.7\n1 0 obj", "a PDF file, and plain text is needed"),
        ("a.zip", b"PK\x03\x04\x14\x00", "DOCX or other zip file, and plain text is needed"),
        ("a.rtf", b"{\\rtf1\\ansi Hi}", "an RTF file, and plain text is needed"),
    ],
)
def test_bad_input_gets_one_message_and_destroys_nothing(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "out.jsonl").write_text("precious")
    options = ["--on-error", "stop"] if b"ok" in content else []
    assert_refused(call("label", name, "-o", "out.jsonl", *options, cwd=tmp_path), message)
    assert (tmp_path / "out.jsonl").read_text() == "precious"
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("form", ["text", "lines", "jsonl"])
def test_a_document_past_the_limit_is_refused(form):
    text = "a " * (MAX_CHARACTERS // 2 + 1)
    content = json.dumps({"text": text}) if form == "jsonl" else text
    assert_refused(call("label", "--from", form, stdin=content.encode()), "limit of 10,000,000")


def test_bad_records_can_be_skipped():
    content = b'{"text": "One"}\nnot json\n{"text": "caf\xe9"}\n{"text": "Two"}\n'
    options = "--from", "jsonl", "--to", "jsonl", "--encoding", "utf-8"
    done = call("label", *options, "--on-error", "skip", stdin=content)
    assert [record["text"] for record in records(done)] == ["One", "Two"]
    assert all(part in done.stderr for part in ("line 2", "line 3", "skipped 2 bad records"))


def test_missing_files_and_folders_are_named(tmp_path):
    assert_refused(call("label", tmp_path / "absent.txt"), "absent.txt")
    target = tmp_path / "absent" / "out.jsonl"
    assert_refused(call("label", "--text", "Hi", "-o", target), target)


def test_output_never_overwrites_its_input(tmp_path):
    source, link = tmp_path / "a.txt", tmp_path / "link.txt"
    source.write_text("Dogs bark.")
    os.link(source, link)
    assert_refused(call("label", source, "-o", link), "both the input and the output")
    with source.open("rb") as stdin:
        assert subprocess.run([*COMMAND, "label", "-o", source], stdin=stdin).returncode == 1
    assert source.read_text() == "Dogs bark."


@pytest.mark.parametrize("form", ["pretty", "jsonl"])
def test_control_characters_never_come_out_raw(form):
    record = {"id": "\x1b]0;x\x07", "tokens": ["Mia\x1b[2J", "sold", "it\x9b\u202e\x7f"]}
    done = call("label", "--from", "jsonl", "--to", form, stdin=json.dumps(record).encode())
    assert "sell.01" in done.stdout
    assert done.stdout.replace("\n", "").isprintable()
    assert call("label", "absent\x1b[2J").stderr.strip().isprintable()


@pytest.fixture
def streaming():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*COMMAND, "label", "--from", "lines", "--to", "jsonl"]
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        # The answer must come while the input is still open.
        process.stdin.write(b"Dogs bark.\n")
        assert json.loads(process.stdout.readline())["text"] == "Dogs bark."
        yield process
        process.kill()


def test_ctrl_c_ends_quietly(streaming):
    streaming.send_signal(signal.SIGINT)
    assert streaming.wait(60) == 130
    assert streaming.stderr.read().strip() == b""


def test_a_closed_pipe_ends_quietly(streaming):
    streaming.stdout.close()
    streaming.stdin.write(b"Cats purr.\n")
    streaming.wait(60)
    assert streaming.stderr.read() == b""
