"""Preparing the corpora of entities."""

import pytest
from archive_files import write_archive

from rolecall import InputError
from rolecall.corpora import gap, gum, litbank
from rolecall.corpora.archives import NOVELS

SPLITS = "## dev\n\n## test\n\n## train\n  * GUM_news_a\n  * GUM_news_b\n  * GUM_fiction_c\n"
TREEBANK = """\
# newpar
1-2 Ann's _ _ _ _ _ _ _ _
1 Ann Ann PROPN NNP _ 3 nmod:poss _ Entity=(1-place-new-2(2-person-new-1-Ann_%28x%29
2 's 's PART POS _ 1 case _ Entity=2)
3 mill mill NOUN NN _ 0 root _ Entity=1)|SpaceAfter=No
4 . . PUNCT . _ 3 punct _ _

# newpar
1 Hers her PRON PRP _ 0 root _ Entity=(2-person-giv:act-1-ana)
"""


def chains(document):
    return [(e.type, [document.text[a:b] for a, b in e.mentions]) for e in document.entities]


def write_gum(folder, treebank):
    rows = (line if line[:1] == "#" else line.replace(" ", "\t") for line in treebank.split("\n"))
    names = ("dep/GUM_news_a.conllu", "dep/GUM_fiction_c.conllu")
    write_archive(folder, gum.GUM, {"splits.md": SPLITS} | dict.fromkeys(names, "\n".join(rows)))


def test_gum_has_nested_mentions_and_only_the_open_genres(tmp_path):
    write_gum(tmp_path, TREEBANK)
    corpus = gum.build(tmp_path)
    (document,) = corpus.splits["train"]
    assert document.text == "Ann's mill.\n\nHers"
    assert chains(document) == [("place", ["Ann's mill"]), ("person", ["Ann's", "Hers"])]
    assert [token.head for token in document.sentences[0].tokens] == [2, 0, -1, 2]
    assert corpus.losses == {"documents missing from the archive": ["GUM_news_b"]}


def test_gum_refuses_a_mention_that_never_ends(tmp_path):
    write_gum(tmp_path, TREEBANK.replace("Entity=1)|", ""))
    with pytest.raises(InputError, match=r"GUM_news_a.*never ends"):
        gum.build(tmp_path)


def test_litbank_puts_a_predicative_in_its_subjects_chain(tmp_path):
    rows = [
        "MENTION T1 0 0 0 0 Ann PER PROP",
        "MENTION T2 1 0 1 0 She PER PRON",
        "MENTION T3 1 2 1 3 a_cook PER NOM",
        "COREF T1 Ann-0",
        "COREF T2 Ann-0",
        "COP T3 T2",
    ]
    files = {"ann": "\n".join(rows).replace(" ", "\t"), "txt": "Ann left .\nShe was a cook .\n"}
    write_archive(tmp_path, NOVELS, {f"coref/tsv/1_a_brat.{k}": v for k, v in files.items()})
    (document,) = litbank.build(tmp_path).splits["dev"]
    assert chains(document) == [("person", ["Ann", "She", "a cook"])]


def test_gap_labels_one_pronoun_and_reports_wrong_offsets(tmp_path):
    table = (
        "ID|Text|Pronoun|Pronoun-offset|A|A-offset|A-coref|B|B-offset|B-coref\n"
        '1|"Ann met Eve, and she left.|she|18|Ann|1|FALSE|Eve|9|TRUE\n'
        "2|Ann met Eve, and she left.|she|3|Ann|0|FALSE|Eve|8|TRUE\n"
    ).replace("|", "\t")
    names = (f"gap-{name}.tsv" for name in ("development", "validation", "test"))
    write_archive(tmp_path, gap.GAP, dict.fromkeys(names, table))
    corpus = gap.build(tmp_path)
    (document,) = corpus.splits["dev"]
    assert chains(document) == [("person", ["Eve", "she"]), ("person", ["Ann"])]
    assert document.extra == {"pronoun": [18, 21]}
    assert corpus.losses["passages whose offsets are wrong"] == ["2"] * 3


def test_the_real_corpora_are_whole(archives):
    train = gum.build(archives).splits["train"]
    assert (len(train), sum(len(e.mentions) for d in train for e in d.entities)) == (117, 33_308)
    novels = [d for split in litbank.build(archives).splits.values() for d in split]
    assert sum(len(e.mentions) for d in novels for e in d.entities) == 29_103
    assert [len(split) for split in gap.build(archives).splits.values()] == [2000, 454, 2000]
