"""Folders, encodings and JSON's shapes, as `rolecall.read` and the commands take them."""

import gzip
import json
import pickle

import pytest
from helpers import call

import rolecall
from rolecall import InputError
from rolecall.formats.inputs import DocumentInputs
from rolecall.source import stop

ENGLISH = "The mayor didn’t sign the café’s lease for £5.\n"


def texts(path, **options):
    return [document.text for document in rolecall.read(path, **options)]


def folder_of(path, files):
    for name, content in files.items():
        (path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_each_file_of_a_folder_has_its_own_encoding(tmp_path):
    written = [(ENGLISH, name) for name in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be")]
    written += [
        ("Zarząd nie podpisał umowy, ponieważ spółka była zadłużona.\n", "cp1250"),
        ("Совет директоров не подписал договор о продаже.\n", "cp1251"),
        ("取締役会は売却の契約に署名しませんでした。\n", "shift_jis"),
    ]
    folder_of(tmp_path, {f"{i}.txt": text.encode(name) for i, (text, name) in enumerate(written)})
    assert texts(tmp_path) == [text for text, _ in written]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz"])
def test_the_first_accent_may_come_late(tmp_path, name, encoding):
    data = ("text\n" + ("Mia left. " * 3000 + "\n") * 10 + ENGLISH).encode(encoding)
    folder_of(tmp_path, {name: gzip.compress(data) if name.endswith("gz") else data})
    assert texts(tmp_path / name)[-1] == ENGLISH.strip()


def test_a_named_encoding_wins(tmp_path):
    folder_of(tmp_path, {"a.txt": "José", "b.txt": ENGLISH.encode("cp1252")})
    assert texts(tmp_path / "a.txt", encoding="latin-1") == ["JosÃ©"]
    with pytest.raises(InputError, match="line 1: byte 0x92 is not UTF-8"):
        texts(tmp_path / "b.txt", encoding="utf-8")


def test_a_stray_byte_does_not_garble_a_file_of_utf8(tmp_path):
    folder_of(tmp_path, {"a.txt": ENGLISH.encode() + b"caf\xe9 au lait"})
    with pytest.raises(InputError, match="mixes UTF-8 with another encoding"):
        texts(tmp_path / "a.txt")


@pytest.mark.parametrize("options", [{}, {"format": "text"}, {"format": "markdown"}])
def test_a_folders_unknown_files_are_named_and_not_read(tmp_path, options):
    others = ["credentials", "id_rsa", "key.pem", "prod.env", "server.log"]
    folder_of(tmp_path, {"a.TXT": "Mia left.", **dict.fromkeys(others, "colour = blue")})
    with pytest.warns(UserWarning, match=".*".join(others)):
        assert texts(tmp_path, **options) == ["Mia left."]
    assert texts(tmp_path / "credentials") == ["colour = blue"]


def test_a_folder_of_unknown_files_needs_their_format(tmp_path):
    folder_of(tmp_path, {"1": "Mia left.", "2": "Bo came."})
    with pytest.raises(InputError, match="no files to read"):
        texts(tmp_path)
    assert texts(tmp_path, format="text") == ["Mia left.", "Bo came."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("reviews.csv", "text\nBo paid.\n"),
        ("sums.csv", "year,total\n2031,4\n"),
        ("notes.txt", "Bo paid."),
        ("page.html", "<p>Bo paid.</p>"),
        ("a.jsonl", '{"text": "Bo paid."}'),
        ("gold.bio", "Bo paid ||| B-ARG0 B-V"),
    ],
)
def test_the_output_never_replaces_a_folders_own_file(tmp_path, name, content):
    folder_of(tmp_path, {"a.txt": "Mia left.", name: content})
    result = call("label", tmp_path, "-o", tmp_path / name)
    assert result.returncode and f"{name} is in the folder that is read" in result.stderr
    assert (tmp_path / name).read_text() == content


@pytest.mark.parametrize(
    "output",
    [
        *("x.csv", "x.csv --to events", "x.tsv --to triples", "x.csv --to entities", "x.json"),
        *("x.json --to events", "x.jsonl --to events", "x.csv --columns who_name,did"),
        *("x.json --to events --lemma fly", "x.html", "x.conllu", "x.txt"),
    ],
)
def test_a_run_replaces_its_own_earlier_output(tmp_path, output):
    folder_of(tmp_path, {"a.txt": "Mia sold her bike."})
    name, *options = output.split()
    written = []
    for _ in range(2):
        assert call("label", tmp_path, "-o", tmp_path / name, *options).returncode == 0
        written.append((tmp_path / name).read_bytes())
    assert written[0] == written[1]


def test_a_file_is_read_alike_by_another_process(tmp_path):
    folder_of(tmp_path, {"a.txt": "Mia left.", "b.csv": "id,text\n7,Bo paid.\n"})
    inputs = DocumentInputs([tmp_path], None, None, encoding=None, on_error=stop)
    files = pickle.loads(pickle.dumps(inputs.files))
    assert [d for file in files for d in file.read(file.open(stop))] == list(inputs)


def test_a_bad_file_is_listed_and_the_rest_are_read(tmp_path):
    folder_of(tmp_path, {"a.txt": b"%PDF-1.4", "b.txt": "Mia left."})
    errors = []
    inputs = DocumentInputs([tmp_path], None, None, encoding=None, on_error=errors.append)
    assert [document.text for document in inputs] == ["Mia left."]
    assert inputs.failed == {tmp_path / "a.txt": errors[0]}


ITEMS = [{"text": "Mia left."}, {"text": "Bo paid."}]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"count": 2, "links": [{"next": 3}], "items": ITEMS}, ["Mia left.", "Bo paid."]),
        ({"text": "Mia left. Bo paid.", "parts": ITEMS}, ["Mia left. Bo paid."]),
        ([{"text": "May", "items": ITEMS}], ["May"]),
        ([{"text": "It went 😀 \ud83d.", "\udc00": "\udc00"}], ["It went 😀 \ufffd."]),
    ],
)
def test_where_a_json_files_text_is(tmp_path, value, expected):
    folder_of(tmp_path, {"a.json": json.dumps(value)})
    assert texts(tmp_path / "a.json") == expected


@pytest.mark.parametrize("value", [{"text": "May", "items": ITEMS}, {"new": ITEMS, "items": ITEMS}])
@pytest.mark.parametrize("indent", [None, 2])
def test_json_with_text_in_two_places_is_ambiguous(tmp_path, value, indent):
    folder_of(tmp_path, {"a.json": json.dumps(value, indent=indent)})
    with pytest.raises(InputError, match=r"a\.json: it is ambiguous .* and 'items'"):
        texts(tmp_path / "a.json")
