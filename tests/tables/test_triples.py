import lzma

import pytest

import rolecall
from rolecall import Entity
from rolecall.corpora.archives import CARB
from rolecall.evaluation import carb
from rolecall.evaluation.carb import Extraction

COLOURS = "red blue green black white yellow brown grey pink purple".split()
THINGS = """
    apple bag bike boat book bottle car chair coat cup door hat lamp pen plate rope shirt shoe
    sock table
""".split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The flat does not have a garden.", [("The flat", "does not have", ["a garden"], "no")]),
        ("Lee can't drive a bus.", [("Lee", "can't drive", ["a bus"], "no")]),
        ("Oslo is a city.", [("Oslo", "is", ["a city"], "yes")]),
        ("Borex was bought by Acme.", [("Borex", "was bought by", ["Acme"], "yes")]),
        (
            "Mia sold a bike and a car to Omar.",
            [("Mia", "sold", [thing, "to Omar"], "yes") for thing in ("a bike", "a car")],
        ),
        (
            "Mia likes tea, coffee and milk.",
            [("Mia", "likes", [drink], "yes") for drink in ("tea", "coffee", "milk")],
        ),
        (
            "Mia bought black and white shirts.",
            [("Mia", "bought", ["black and white shirts"], "yes")],
        ),
        (
            "Lee, the mayor, opened the bridge.",
            [("Lee", "opened", ["the bridge"], "yes"), ("Lee", "is", ["the mayor"], "yes")],
        ),
        (
            "Acme refused to buy Borex.",
            [
                ("Acme", "refused", ["to buy Borex"], "yes"),
                ("Acme", "refused to buy", ["Borex"], "no"),
            ],
        ),
    ],
)
def test_triples(labeler, text, expected):
    rows = list(rolecall.triple_rows(labeler(text)))
    assert [(r["subject"], r["relation"], r["objects"], r["happened"]) for r in rows] == expected
    for row in rows:
        assert (row["document"], row["sentence"]) == (1, text)
        assert text[row["subject_start"] : row["subject_end"]] == row["subject"]
        assert [text[start:end] for start, end in row["object_offsets"]] == row["objects"]
        assert 0 < row["confidence"] <= 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ames was not a friend of the band.", [("Ames", "was not", ["a friend of the band"])]),
        ("Ames hardly used the van.", [("Ames", "hardly used", ["the van"])]),
        (
            "The lease ends on the 3rd of May, 2040.",
            [("The lease", "ends on", ["the 3rd of May, 2040"])],
        ),
        (
            "Ames sued the Trade and Industry Board.",
            [("Ames", "sued", ["the Trade and Industry Board"])],
        ),
        (
            "Ida and Tom sold a cow and a goat, respectively.",
            [("Ida", "sold", ["a cow"]), ("Tom", "sold", ["a goat"])],
        ),
    ],
)
def test_a_triple_says_what_the_text_does(labeler, text, expected):
    rows = rolecall.triple_rows(labeler(text))
    assert [(r["subject"], r["relation"], r["objects"]) for r in rows] == expected


def test_subjects_and_objects_are_entities_names(labeler):
    text = "Ida Marsh is a baker. She wrote to Orlo. Orlo Foods hired Marsh."
    document = labeler(text)
    document.entities = [
        Entity("Ida Marsh", "person", [[0, 9], [13, 20], [22, 25], [58, 63]]),
        Entity("Orlo Foods", "organization", [[35, 39], [41, 51]]),
    ]
    assert [
        (r["subject"], r["relation"], r["objects"]) for r in rolecall.triple_rows(document)
    ] == [
        ("Ida Marsh", "is", ["a baker"]),
        ("Ida Marsh", "wrote to", ["Orlo Foods"]),
        ("Orlo Foods", "hired", ["Ida Marsh"]),
    ]


def test_a_long_list_is_read_to_its_end(labeler):
    things = [f"{colour} {thing}s" for colour in COLOURS for thing in THINGS]
    rows = list(
        rolecall.triple_rows(labeler(f"We bought {', '.join(things[:-1])} and {things[-1]}."))
    )
    assert [row["objects"] for row in rows] == [[thing] for thing in things]
    assert len(rows) == 200
    assert max(len(row["sentence"]) for row in rows) < 100


def test_commands_and_list_items(labeler):
    texts = ["Close the door.", "The tenant must not:\n(a) keep pets;\n(b) sublet the flat."]
    rows = list(rolecall.triple_rows(labeler.pipe(texts)))
    assert [(r["document"], r["subject"], r["relation"]) for r in rows] == [
        (1, "you", "Close"),
        (2, "The tenant", "must not keep"),
        (2, "The tenant", "must not sublet"),
    ]
    assert rows[0]["subject_start"] is None


def test_filters(labeler):
    document = labeler("Lee, the mayor, did not sell the park.")
    assert [r["relation"] for r in rolecall.triple_rows(document, happened="yes")] == ["is"]
    assert [r["relation"] for r in rolecall.triple_rows(document, lemma="sell")] == ["did not sell"]


def test_carb_on_a_small_case():
    gold = carb.read_gold("A -LRB- b .\twas sold\tthe mill\tto Acme\tC: he said\n")
    guesses = [
        Extraction("A (b).", "be sold", ["mill", "to", "Acme today"], 0.9),
        Extraction("A (b).", "sold", ["the mill"], 0.5),
    ]
    assert carb.score(gold, guesses) == pytest.approx([500 / 6] * 3 + [100 * 5 / 6 * 11 / 12])
    assert carb.score(gold, []) == (0, 0, 0, 0)


def test_carb_agrees_with_the_official_script(archives):
    (text,) = CARB.read(archives, r"data/gold/dev\.tsv").values()
    with lzma.open(
        archives.parent / "scoring/carb/dev.pred.tsv.xz", "rt", encoding="utf-8"
    ) as lines:
        rows = [line.strip().split("\t") for line in lines]
    found = [Extraction(s, relation, rest, float(c)) for s, c, relation, *rest in rows]
    figures = carb.score(carb.read_gold(text), found)
    assert [round(figure, 1) for figure in figures] == [57.4, 53.3, 55.3, 33.1]
