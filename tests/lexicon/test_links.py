import gzip

import msgspec
from helpers import frame_of

from rolecall.corpora.links import build
from rolecall.lexicon import links
from rolecall.lexicon.descriptions import MEANINGS, Descriptions


def test_a_record_has_true_role_names_offline(labeler):
    frame = frame_of(labeler("Mia sold her bike to Omar for $40 today."), "sold")
    assert (frame.predicate.verbnet, frame.predicate.framenet) == (
        ["give-13.1-1"],
        ["Commerce_sell"],
    )
    assert [(argument.description, argument.thematic) for argument in frame.arguments] == [
        ("doer or cause", "Agent"),
        ("thing affected or described", "Theme"),
        ("recipient", "Recipient"),
        ("price or money", "Asset"),
        ("when", None),
    ]


def test_a_lemmas_senses():
    senses = Descriptions().senses
    sell = next(sense for sense in senses("Sale") if sense.id == "sell.01")
    buyer = sell.roles[2]
    assert (buyer.role, buyer.function, buyer.element) == ("ARG2", "GOL", "Buyer")
    assert "pick_up.04" in {s.id for s in senses("pick")} & {s.id for s in senses("pick up")}
    assert senses("zq7") == []


def test_the_shipped_links_are_what_the_frame_files_give(archives):
    table = build(archives)
    assert gzip.decompress(links.PATH.read_bytes()) == msgspec.json.encode(table)
    meanings = {role.meaning for entry in table.values() for role in entry.roles.values()}
    assert meanings == {"", *MEANINGS}
