import copy
import json

import pytest

from rolecall import Document, Entity, InputError

RECORD = {
    "id": "a1",
    "text": "Mia sold it",
    "source": {"page": 3},
    "model": {"name": "small", "version": "1"},
    "sentences": [
        {
            "start": 0,
            "end": 11,
            "tokens": [
                {"text": "Mia", "start": 0, "end": 3, "lemma": "Mia", "pos": "NNP"},
                {"text": "sold", "start": 4, "end": 8},
                {"text": "it", "start": 9, "end": 11},
            ],
            "frames": [
                {
                    "predicate": {"index": 1, "text": "sold", "start": 4, "end": 8, "kind": "verb"},
                    "arguments": [
                        {"role": "ARG1", "text": "it", "start": 9, "end": 11, "tokens": [2, 3]}
                    ],
                }
            ],
        }
    ],
}


def test_a_record_reads_back_unchanged():
    document = Document.from_dict(RECORD)
    assert document.frames[0].arguments[0].text == "it"
    assert document.to_dict() == RECORD == json.loads(json.dumps(document.to_dict()))


@pytest.mark.parametrize(
    "extras", [{"id": None}, {"id": 0}, {"id": [1, {}]}, {"model": "Fiat"}, {}]
)
def test_any_id_and_unknown_keys_pass_through(extras):
    record = {"text": "", **extras}
    assert Document.from_dict(record).to_dict() == {**record, "sentences": []}


def test_given_tokens_are_joined_by_spaces():
    document = Document.from_dict({"tokens": ["New York", "", "won"]})
    assert document.text == "New York  won"
    assert [(t.start, t.end) for t in document.sentences[0].tokens] == [(0, 8), (9, 9), (10, 13)]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"text": None}, '"text" is null'),
        ({"sentence": "Hi"}, 'needs "text" or "tokens", but this one has \'sentence\''),
        ({"text": 3}, "got `int` - at `$.text`"),
        ({"tokens": ["a", 1]}, "$.tokens[1]"),
        ({"tokens": ["a"], "predicates": [1]}, "predicate index 1 is out of range"),
        ({"tokens": ["a"], "predicates": [-1]}, "predicate index -1 is out of range"),
        ({"tokens": ["a", "b"], "predicates": [True]}, "got `bool`"),
        ({"text": "a", "predicates": [0]}, 'needs "tokens" too'),
    ],
)
def test_a_bad_short_record_names_its_cause(record, cause):
    with pytest.raises(InputError) as caught:
        Document.from_dict(record)
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (("tokens", 1, "start"), 3, "is not the text at 3:8"),
        (("tokens", 1, "head"), 7, "head 7 is out of range"),
        (("frames", 0, "predicate", "index"), 0, "is not token 0"),
        (("frames", 0, "arguments", 0, "tokens"), [2, 4], "covers tokens 2:4"),
        (("frames", 0, "arguments", 0, "tokens"), [1, 3], "offsets of its tokens"),
    ],
)
def test_a_full_record_must_agree_with_itself(path, value, cause):
    record = copy.deepcopy(RECORD)
    place = record["sentences"][0]
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    with pytest.raises(InputError, match=cause):
        Document.from_dict(record)


@pytest.mark.parametrize("date", ["2031", "2031-03", "2031-03-04", "2031-03-04T09:14Z"])
def test_a_records_date_and_language_are_read_and_stay_its_own(date):
    record = {"text": "", "date": date, "shop": 7, "language": "de", "sentences": []}
    document = Document.from_dict(record)
    assert (document.date, document.language, document.extra["date"]) == (date, "de", date)
    assert list(document.to_dict().items()) == list(record.items())


@pytest.mark.parametrize(
    "own",
    [
        *({"date": value} for value in ("03/04/2031", "2031-13-01", 2031, None, "", ["2031"])),
        *({"language": value} for value in ("English", "EN", "", 3, None)),
        *({"entities": value} for value in ("Acme", ["Acme"], [{"name": "Acme"}], [], None)),
    ],
)
def test_a_users_key_of_another_shape_is_never_lost(own):
    document = Document.from_dict({"text": "Acme", **own})
    assert (document.date, document.language, document.entities) == (None, None, None)
    assert document.to_dict() == {"text": "Acme", **own, "sentences": []}

    document.date, document.language, document.entities = "2031-03-04", "en", []
    ((key, value),) = own.items()
    record = document.to_dict()
    assert record[f"input_{key}"] == value
    assert Document.from_dict(record).to_dict() == record


def test_entities_read_back_and_must_lie_in_the_text():
    entity = {"name": "Mia", "type": "person", "mentions": [[0, 3]]}
    record = RECORD | {"entities": [entity]}
    assert Document.from_dict(record).entities == [Entity("Mia", "person", [[0, 3]])]
    assert Document.from_dict(record).to_dict() == record
    with pytest.raises(InputError, match=r'\[9, 12\] in "entities"'):
        Document.from_dict(RECORD | {"entities": [entity | {"mentions": [[9, 12]]}]})


def test_a_notebook_can_show_a_document():
    assert "sold" in Document.from_dict(RECORD)._repr_html_()
