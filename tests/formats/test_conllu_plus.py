"""CoNLL-U Plus, as the `conllu` package reads it."""

import conllu
import pytest
from corpus_samples import SAMPLES, outline, read, tabbed, words, write
from helpers import annotated, roles

from rolecall import InputError
from rolecall.formats import registry
from rolecall.formats.corpora.upos import UPOS
from rolecall.formats.documents import jsonl


def parsed(documents, losses=None):
    text = write(documents, "conllu-plus", losses)
    assert text.startswith("# global.columns = ID FORM")
    assert text.count("global.columns") == 1
    return conllu.parse(text)


def test_labelled_text_has_universal_tags_and_keeps_its_frames(labeler):
    text = "Kim has picked the box up. That isn't hard, if everyone goes to work."
    (document,) = labeler.engine.stream([labeler.engine.prepare(text)], trees=True)
    first, second = parsed([document])
    assert " ".join(t["upos"] for t in first) == "PROPN AUX VERB DET NOUN ADP PUNCT"
    assert " ".join(t["upos"] for t in second[:7]) == "PRON AUX PART ADJ PUNCT SCONJ PRON"
    assert first.metadata["text"] == "Kim has picked the box up."
    assert first.to_tree().token["up:argheads"] == "C-V:6|ARG0:1|ARG1:5"
    assert first[2]["up:argspans"] == "C-V:6-6|ARG0:1-1|ARG1:4-5"

    def heads(frames):
        return [
            ([p.index for p in f.predicate.particles], [a.head for a in f.arguments])
            for f in frames
        ]

    back = read(write([document], "conllu-plus"), "conllu-plus")
    assert outline(back) == outline([document])
    assert heads(frame for d in back for frame in d.frames) == heads(document.frames)


def test_every_sentence_has_an_id_of_its_own():
    documents = [annotated("Go") for _ in range(5)]
    for document, name in zip(documents, ["a b", "a b", "a_b.2", None, ""], strict=True):
        document.id = name
    documents += read(SAMPLES["conllu english"], "conllu") * 2
    documents += read(SAMPLES["conllu-plus"], "conllu-plus")
    losses = []
    ids = [sentence.metadata["sent_id"] for sentence in parsed(documents, losses)]
    assert len(set(ids)) == len(documents)
    assert (ids[0], ids[5]) == ("a_b", "a")
    assert "the column X:NOTE, which the first sentence lacks" in losses


def test_a_treebanks_own_columns_stay():
    documents, losses = read(SAMPLES["conllu english"], "conllu"), []
    first, _ = parsed(documents, losses)
    assert [token["id"] for token in first] == [(1, "-", 2), 1, 2, 3, (3, ".", 1), 4]
    assert (first[3]["feats"], first[3]["misc"]) == ({"Tense": "Past"}, {"Note": "x"})
    assert (first[3]["up:pred"], first[3]["up:argheads"]) == ("pick.04", "ARG0:1|ARG1:4")
    assert losses == []
    back = read(write(documents, "conllu-plus"), "conllu-plus")
    assert [document.sentences[0].heads_only for document in back] == [True, True]


def test_spans_need_no_tree():
    documents = read("Lee met the plumber ||| B-ARG0 B-V B-ARG1 I-ARG1", "bio")
    (frame,) = read(write(documents, "conllu-plus"), "conllu-plus")[0].frames
    assert roles(frame) == {"ARG0": "Lee", "ARG1": "the plumber"}


def test_another_projects_file_gains_the_columns_of_roles(labeler):
    text = tabbed("# global.columns = ID FORM PARSEME:MWE\n1 Mia *\n2 left 1:VID\n")
    (sentence,) = parsed(labeler.pipe(read(text, "conllu-plus")))
    assert (sentence[1]["parseme:mwe"], sentence[1]["up:argspans"]) == ("1:VID", "ARG0:1-1")


def test_it_is_never_read_as_plain_conllu():
    with pytest.raises(InputError, match="its format is conllu-plus"):
        read(write([annotated("Go")], "conllu-plus"), "conllu")


def test_a_real_corpus_reads_back(prepared):
    documents = jsonl.load(prepared / "ewt" / "dev.jsonl")[::5]
    sentences = parsed(documents)
    assert [[token["form"] for token in sentence] for sentence in sentences] == words(documents)
    assert {t["upos"] for sentence in sentences for t in sentence if t["xpos"]} <= UPOS
    assert outline(read(write(documents, "conllu-plus"), "conllu-plus")) == outline(documents)


def test_extensions(tmp_path):
    assert registry.implied(tmp_path / "a.conllup") == "conllu-plus"
    assert registry.implied(tmp_path / "a.v4_auto_conll") == "conll12"


@pytest.mark.parametrize(
    "text",
    [
        "ID FORM HEAD UP:PRED UP:ARGHEADS\n1 # * * *\n2 1-2 * * *\n3 * * go.01 ARG0:2",
        "FORM UP:PRED UP:ARGHEADS\n# * *\n1-2 _ _\n* go.01 ARG0:2",
        "FORM ID UP:PRED UP:ARGHEADS\nall 1-2 _ _\n# 1 _ _\n1-2 2 _ _\n* 3 go.01 ARG0:2",
        "X:ID X:FORM GOLD:PRED GOLD:ARGHEADS\n1 # _ _\n2 1-2 _ _\n3 * go.01 A0:2",
    ],
)
def test_the_specs_empty_cells_and_columns_in_any_order(text):
    names, _, rows = text.partition("\n")
    rows = rows.replace(" ", "\t")
    documents = read(f"# global.columns = {names}\n# a\tb\n{rows}\n\n{rows}\n", "conllu-plus")
    for read_back in (documents, read(write(documents, "conllu-plus"), "conllu-plus")):
        assert words(read_back) == [["#", "1-2", "*"]] * 2
        assert [roles(frame) for d in read_back for frame in d.frames] == [{"ARG0": "1-2"}] * 2
