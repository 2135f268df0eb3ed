"""What the rules do with scores, entities, corrections, other languages and any input at all."""

import re
import tomllib
from pathlib import Path

import pytest
from helpers import annotated, frame_of
from hypothesis import given, settings
from hypothesis import strategies as st
from stored_parses import parsed

import rolecall
from rolecall.document import ROOT, Entity, ReadFrom
from rolecall.events import HAPPENED, events_of
from rolecall.events.marks import places_of
from rolecall.lang.en import event_words


def row_of(document, did):
    (row,) = (event.cells for event in events_of(document) if event.cells["did"] == did)
    return row


@pytest.mark.parametrize(
    ("text", "did", "verdicts"),
    [
        ("Acme bought Borex on Monday.", "bought", ["yes", "yes", "yes"]),
        ("He lives in Oslo.", "lives", ["unsure", "yes", "yes"]),
        ("The firm no longer sells bikes.", "sells", ["no", "no", "no"]),
        ("Acme refused to buy Borex.", "buy", ["no", "no", "no"]),
        ("The crew managed to repair the pump.", "repair", ["yes", "yes", "yes"]),
        ("The union claims that the firm cut wages.", "cut", ["unsure", "unsure", "unsure"]),
    ],
)
def test_the_score_counts_only_where_the_rules_leave_room(text, did, verdicts):
    document = parsed(text)
    for score, verdict in zip((-3, None, 3), verdicts, strict=True):
        frame_of(document, did).predicate.factuality = score
        assert row_of(document, did)["happened"] == verdict


def test_a_participant_is_called_by_its_entitys_name():
    document = parsed("She handed the keys to the porter.")
    document.entities = []
    nameless = row_of(document, "handed")
    document.entities = [
        Entity("Ann Lee", "person", [[0, 3]]),
        Entity("some keys", "object", [[11, 19]]),
        Entity("Tom Hale", "person", [[23, 33]]),
    ]
    row = row_of(document, "handed")
    cells = [
        row[key] for key in ("who", "who_name", "who_type", "what_name", "what_type", "to_whom")
    ]
    assert cells == ["She", "Ann Lee", "person", "the keys", "object", "Tom Hale"]
    assert (nameless["who_name"], nameless["who_type"]) == ("She", None)
    assert nameless["confidence"] < row["confidence"]


def test_the_tree_supplies_what_a_frame_lacks_unless_a_person_corrected_it():
    document = parsed("Acme bought Borex on Monday.")
    (frame,) = document.frames
    sure = row_of(document, "bought")["confidence"]
    frame.arguments = []
    row = row_of(document, "bought")
    assert (row["who"], row["what"], row["when"]) == ("Acme", "Borex", "on Monday")
    assert row["confidence"] < sure
    frame.predicate.confidence = None
    row = row_of(document, "bought")
    assert (row["who"], row["what"], row["when"], row["confidence"]) == (None, None, None, None)


def test_a_corrected_item_keeps_its_duty_and_takes_no_party():
    document = parsed("The tenant must:\n(a) pay the rent; and\n(b) not keep pets.")
    frame = frame_of(document, "keep")
    frame.predicate.confidence = None
    frame.arguments = [argument for argument in frame.arguments if argument.role != "ARG0"]
    row = row_of(document, "keep")
    assert (row["who"], row["duty"]) == (None, "must not")


def test_a_predicate_that_a_person_added_gets_a_row():
    document = parsed("Acme bought Borex on Monday.")
    added = rolecall.Predicate(4, "Monday", 21, 27, kind="noun")
    document.sentences[0].frames.append(rolecall.Frame(added, []))
    assert [event.cells["did"] for event in events_of(document)] == ["bought", "Monday"]


def test_an_argument_cut_short_gets_its_noun():
    document = parsed("She handed the keys to the porter.")
    frame_of(document, "handed").arguments[1] = rolecall.Argument("ARG1", "the", 11, 14, [2, 3])
    assert row_of(document, "handed")["what"] == "the keys"


def test_no_english_rule_touches_another_language():
    document = parsed("The supplier shall not disclose the data.")
    document.language = "de"
    row = row_of(document, "disclose")
    filled = {name for name, value in row.items() if value}
    assert filled - {"confidence", "event", "sentence"} == {
        *("who", "who_name", "did", "what", "what_name", "negated", "happened")
    }
    assert row["happened"] == "no"
    document = parsed("Nobody signed the lease.")
    document.language = "de"
    row = row_of(document, "signed")
    assert (row["happened"], row["negated"]) == ("unsure", False)


def test_a_foreign_noun_with_no_participant_gets_no_row():
    document = parsed("Acme's purchase of Borex surprised us.")
    document.language = "de"
    assert [event.cells["did"] for event in events_of(document)] == ["purchase", "surprised"]
    document.frames[0].arguments = []
    assert [event.cells["did"] for event in events_of(document)] == ["surprised"]


def test_a_readers_headings_are_the_sections():
    document = parsed("Early life\n\nHadid was born in Baghdad.")
    document.read_from = ReadFrom(headings=[(12, 38)])
    assert row_of(document, "born")["section"] == "Hadid was born in Baghdad."


def test_markup_stays_out_of_cells():
    text = "Mia sold her [red](http://a.b) bike"
    words = ["Mia", "sold", "her", "red", "bike"]
    tokens = [rolecall.Token(w, text.index(w), text.index(w) + len(w)) for w in words]
    sold = rolecall.Predicate(1, "sold", 4, 8)
    frame = rolecall.Frame(sold, [rolecall.Argument("ARG1", text[9:], 9, 35, [2, 5])])
    row = row_of(rolecall.Document(text, [rolecall.Sentence(0, 35, tokens, [frame])]), "sold")
    assert (row["what"], row["sentence"]) == ("her red bike", "Mia sold her red bike")


@pytest.mark.parametrize(
    ("mark", "before", "follows"),
    [
        ("(i)", "(h)", True),
        ("(ii)", "(i)", True),
        ("(i)", "(a)", False),
        ("(B)", "(a)", False),
        ("2.", "(1)", False),
        ("2.1.2", "2.1.1", True),
        ("2.2.2", "2.1.1", False),
        ("-", "-", True),
    ],
)
def test_the_order_of_marks(mark, before, follows):
    assert any(place.follows(places_of(before)[0]) for place in places_of(mark)) == follows


def test_the_rules_read_every_list_of_words_and_no_other():
    code = "".join(
        path.read_text("utf-8") for path in Path(rolecall.events.__file__).parent.glob("*.py")
    )
    lists = tomllib.loads(Path(event_words.__file__).with_suffix(".toml").read_text("utf-8"))[
        "lists"
    ]
    assert set(re.findall(r"WORDS\.(\w+)", code)) == set(lists)


WORDS = """if/IN not/RB no/DT must/MD shall/MD to/TO :/: ,/, ;/, ?/. "/`` (/-LRB- a/LS )/-RRB- -/:
    and/CC according/VBG said/VBD pay/VB paying/VBG paid/VBN is/VBZ has/VBZ who/WP Lee/NNP rent/NN
    's/POS it/PRP should/MD from/IN without/IN that/IN able/JJ right/NN provided/VBN 5/CD""".split()
ROLES = "ARG0 ARG1 ARG2 C-ARG1 R-ARG0 ARGM-NEG ARGM-MOD ARGM-TMP ARGM-ADV ARGM-PRR".split()
ROLESETS = [None, "say.01", "be.01", "be.03", "have.02", "fail.01", "make.LV", "permit.01"]
RELATIONS = """nsubj obj obl conj cc aux cop mark case det appos acl acl:relcl advcl xcomp ccomp
    parataxis advmod nmod:poss compound punct""".split()


def random_sentence(random):
    words = [word.split("/") for word in random.choices(WORDS, k=random.randint(1, 12))]
    size, frames = len(words), []
    for index in random.sample(range(size), random.randint(0, size)):
        edges = [sorted(random.sample(range(size + 1), 2)) for _ in range(random.randint(0, 3))]
        frames.append(
            (index, random.choice(ROLESETS), *((random.choice(ROLES), *e) for e in edges))
        )
    document = annotated(" ".join(word for word, _ in words), *frames)
    for token, (_, tag) in zip(document.sentences[0].tokens, words, strict=True):
        token.pos, token.relation = tag, random.choice(RELATIONS)
        token.head = random.randrange(ROOT, size)
    for frame in document.frames:
        frame.predicate.confidence = random.choice([0.9, 0.9, 0.9, None])
        frame.predicate.kind = frame.predicate.kind or random.choice(["verb", "verb", "noun"])
    return document


@settings(max_examples=500)
@given(st.randoms(use_true_random=True))
def test_any_frames_and_trees_give_rows(random):
    """In a file, frames may overlap and hold each other, and a tree may have cycles."""
    document = random_sentence(random)
    before = document.to_dict()
    rows = [event.cells for event in events_of(document, every=True) if event.number]
    assert [row["event"] for row in rows] == list(range(1, len(rows) + 1))
    assert all(row["parent"] != row["event"] and row["happened"] in HAPPENED for row in rows)
    assert not any(row["duty"] and row["happened"] in ("yes", "no") for row in rows)
    assert rows == [event.cells for event in events_of(document)]
    assert document.to_dict() == before
