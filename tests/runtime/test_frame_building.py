"""One way from scores to frames, and the factuality that goes with them."""

from itertools import product

import numpy as np
import pytest
from helpers import frame_of, roles

import rolecall
from rolecall.decoding import bio
from rolecall.document import Frame, document_of_words, make_predicate
from rolecall.runtime.annotator import TagScores, Thresholds
from rolecall.runtime.tagging import fill_frame

TEXT = (
    "The board's slow approval of the plan for a merger with its rival angered investors at the "
    "meeting, who had hoped all along for an early sale of the firm's stake in the venture abroad."
    " Nora is cycling to the depot. They rowed to the island."
)
ROLES = ["V", "ARG1", "ARG2", "C-ARG1"]


def confidences(labeler):
    return [a.confidence for frame in labeler(TEXT).frames for a in frame.arguments]


@pytest.mark.parametrize(
    "settings", [{}, {"constraints": {"unique": float("inf")}}, {"model": ["small", "small"]}]
)
def test_every_way_of_decoding_keeps_to_the_threshold(settings):
    everything = confidences(rolecall.load(**settings, argument_threshold=0))
    usual = confidences(rolecall.load(**settings))
    assert [c for c in usual if c >= 0.4] == [c for c in everything if c >= 0.4]
    # Of the less sure ones, it keeps only those whose boundaries are sure.
    assert 0 < sum(c < 0.4 for c in usual) < sum(c < 0.4 for c in everything)
    strict = confidences(rolecall.load(**settings, argument_threshold=0.9))
    assert strict == [c for c in everything if c >= 0.9]


def built(rows, thresholds):
    probabilities = np.full((len(rows), 2 * len(ROLES) + 1), 1e-9, np.float32)
    for own, row in zip(probabilities, rows, strict=True):
        own[list(row)] = list(row.values())
    document = document_of_words([list("abcd")[: len(rows)]])
    (sentence,), scores = document.sentences, TagScores(0, np.log(probabilities))
    frame = Frame(make_predicate(sentence.tokens, 0, None), [])
    fill_frame(document.text, sentence, frame, scores, ROLES, bio.decode(scores.tags), thresholds)
    return roles(frame)


def test_a_sure_argument_can_outlive_an_unsure_label():
    unsure_label = [{1: 1}, {3: 0.52, 5: 0.48}, {4: 0.52, 6: 0.48}, {0: 1}]
    unsure_end = [{1: 1}, {3: 1}, {4: 0.52, 0: 0.48}, {0: 1}]
    assert built(unsure_label, Thresholds(0.6)) == {}
    assert built(unsure_label, Thresholds(0.6, boundary=0.9)) == {"ARG1": "b c"}
    assert built(unsure_end, Thresholds(0.6, boundary=0.9)) == {}


def test_a_continuation_goes_with_its_argument():
    rows = [{1: 1}, {3: 0.52, 0: 0.48}, {0: 1}, {7: 1}]
    assert built(rows, Thresholds()) == {"ARG1": "b", "C-ARG1": "d"}
    assert built(rows, Thresholds(0.6)) == {}


def test_tags_map_between_two_lists_of_roles():
    source, target = ["V", "ARG0", "ARG1"], ["V", "ARG1"]
    names = [["O", *map("".join, product(roles, "BI"))] for roles in (source, target)]
    mapped = [[*names[1], None][tag] for tag in bio.tag_mapping(source, target)]
    assert mapped == [name if name in names[1] else None for name in names[0]]


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("Acme did buy the mill last year.", 1),
        ("Acme may buy the mill.", -1),
        ("Acme wants to buy the mill.", -1),
        ("Acme did not buy the mill.", -1),
        ("Nobody would buy the mill.", -1),
        ("The partners never buy shares.", -1),
    ],
)
def test_factuality_tells_an_event_from_a_non_event(labeler, text, sign):
    assert 0.5 < sign * frame_of(labeler(text), "buy").predicate.factuality <= 3


@pytest.mark.parametrize("count", [20, 60, 200])
def test_a_long_list_does_not_hide_its_verb(labeler, count):
    text = f"Mia bought {', '.join(f'item{n}' for n in range(count))} and a lamp."
    assert frame_of(labeler(text), "bought").predicate.roleset == "buy.01"


def test_only_a_verb_of_an_event_has_a_factuality(labeler):
    frames = labeler("The sale has been approved, and the board is happy.").frames
    assert len(frames) > 3
    assert [f.predicate.text for f in frames if f.predicate.factuality is not None] == ["approved"]


@pytest.mark.parametrize(
    ("text", "roleset"),
    [("The dog tore the curtain.", "tear.01"), ("They tore the old shed down.", "tear_down.05")],
)
def test_a_phrasal_sense_needs_its_particle(labeler, text, roleset):
    assert frame_of(labeler(text), "tore").predicate.roleset == roleset
