"""JSON Lines, as other programs write it."""

import io
import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolecall import InputError
from rolecall.formats.documents import jsonl
from rolecall.source import NoText, Source


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "a.jsonl"

    def read(*lines, column="text", **options):
        text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
        path.write_text(text, "utf-8")
        return list(jsonl.read(Source(path, **options), column))

    return read


def written(documents):
    """Decoded strictly, so that only valid JSON passes."""
    stream = io.BytesIO()
    jsonl.write(documents, stream)
    return [msgspec.json.decode(line) for line in stream.getvalue().splitlines()]


@pytest.mark.parametrize(
    ("fields", "kept"),
    [
        ({"model": "Corolla"}, {"input_model": "Corolla"}),
        ({"model": "gpt-4", "tokens": 12}, {"input_model": "gpt-4", "input_tokens": 12}),
        ({"model": "a", "input_model": "b"}, {"input_input_model": "a", "input_model": "b"}),
        ({"tokens": [101, 7]}, {"input_tokens": [101, 7]}),
        ({"tokens": []}, {"input_tokens": []}),
        ({"sentences": 1}, {"input_sentences": 1}),
        ({"sentences": ["Mia sold it."]}, {"input_sentences": ["Mia sold it."]}),
        ({"predicates": ["sell"]}, {"input_predicates": ["sell"]}),
        ({"clusters": 3}, {"clusters": 3}),
        ({"tokens": ["Mia", "sold", "it", "."]}, {"input_text": "Mia sold it."}),
    ],
)
def test_a_field_of_the_users_is_kept(read, labeler, fields, kept):
    record = {"text": "Mia sold it."} | fields
    (labelled,) = written(labeler.pipe(read(record)))
    assert labelled["sentences"][0]["frames"][0]["predicate"]["roleset"] == "sell.01"
    assert labelled["model"]["name"] == "small"
    ours = ("text", "entities", "model", "sentences")
    assert {k: v for k, v in labelled.items() if k not in ours} == kept
    assert written(labeler.pipe([record])) == [labelled]
    assert written(labeler.pipe(read(labelled))) == [labelled]


def test_what_python_writes_is_labelled_with_true_offsets(read, labeler):
    text = "Mia left \ud83d and 😀 ran."
    documents = read({"text": text, "n": [float("nan"), float("-inf"), 1.0], "\udc00": "NaN"})
    (record,) = written(labeler.pipe(documents))
    assert record["text"] == "Mia left \ufffd and 😀 ran."
    assert (record["n"], record["\ufffd"]) == ([None, None, 1.0], "NaN")
    ran = record["sentences"][0]["frames"][-1]["predicate"]
    assert text[ran["start"] : ran["end"]] == "ran"


def test_any_key_can_hold_the_text(read):
    (document,) = read({"id": 1, "Body": "Go.", "text": "x", "tokens": ["x"]}, column="body")
    assert (document.id, document.text) == (1, "Go.")
    assert document.extra == {"input_text": "x", "input_tokens": ["x"]}
    assert read({"Text": "Go."})[0].text == "Go."
    with pytest.raises(NoText, match="line 1: there is no key 'text' among 'id', 'body'; name"):
        read({"id": 1, "body": "Go."})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"text": "Go.", "clusters": [[[0, 2], [2, 4]]]}, "outside the text"),
        ({"text": "Go.", "clusters": [[[-1, 2]]]}, "outside the text"),
        ({"tokens": 12}, "tokens"),
        ({"body": "Go."}, "no key 'text'"),
        ('{"text": NaN}', "null"),
        ('{"text": "Go.", "n": 1e999}', "too large"),
        ('{"text": "Go."} {"text": "Stop."}', "one whole JSON object"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_record_is_named_by_its_line(read, line, message):
    with pytest.raises(InputError, match=f"a.jsonl, line 2: .*{message}") as caught:
        read({"text": "Fine."}, line)
    assert not isinstance(caught.value, NoText)


TEXTS = st.text(st.sampled_from('a "\\\n\r\x85\u2028\ufeff\x1b😀'), max_size=6)
VALUES = st.recursive(
    st.integers() | st.booleans() | TEXTS, lambda v: st.lists(v, max_size=2), max_leaves=3
)
KEYS = st.sampled_from(
    ["id", "model", "tokens", "sentences", "predicates", "clusters", "input_tokens"]
)


@settings(max_examples=80)
@given(
    st.lists(st.tuples(TEXTS, st.dictionaries(KEYS, VALUES, max_size=3)), max_size=3), st.booleans()
)
def test_every_record_is_read_or_reported_and_keeps_its_values(read, drawn, is_ascii):
    records = [{"text": text, "line": n} | fields for n, (text, fields) in enumerate(drawn, 1)]
    errors = []
    lines = (json.dumps(record, ensure_ascii=is_ascii) for record in records)
    found = {r["line"]: r for r in written(read(*lines, on_error=errors.append))}
    assert len(found) + len(errors) == len(records)
    for number, record in enumerate(records, 1):
        if number not in found:
            assert any(f"line {number}:" in str(error) for error in errors)
            continue
        # Tokens and predicates of ours become a sentence.
        given_tokens = found[number]["sentences"] and ("tokens", "predicates")
        for key, value in record.items():
            assert value in found[number].values() or value == [] or key in given_tokens
