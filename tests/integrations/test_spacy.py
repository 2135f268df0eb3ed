import json
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span, SpanGroup

from rolecall import InputError
from rolecall.integrations.spacy import as_document

TEXTS = ["Mia  sold her\nbike. Kim picked the box up.", "", "Nice!", "Dogs bark."]


def outline(doc):
    return [
        (f.predicate.roleset, [(a.role, a.text, a.head.i) for a in f.arguments])
        for f in doc._.frames
    ]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("rolecall", config={"kinds": ["verb"]})
    return nlp


def test_frames_are_real_spans_on_spacys_tokens(nlp):
    doc = nlp(TEXTS[0])
    sold, picked = doc._.frames
    assert outline(doc)[0] == ("sell.01", [("ARG0", "Mia", 0), ("ARG1", "her\nbike", 5)])
    assert isinstance(sold.arguments[1].span, Span)
    assert (sold.arguments[1].span.label_, sold.predicate.span.start) == ("ARG1", 2)
    assert [particle.text for particle in picked.predicate.particles] == ["up"]
    assert [token.text for token in doc] == [token.text for token in nlp.make_doc(TEXTS[0])]


def test_spacys_sentences_are_used(nlp):
    words = ["Mia", "sold", "New York"]
    uncut = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, False]))
    cut = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, True]))
    assert [a.text for a in uncut._.frames[0].arguments] == ["Mia", "New York"]
    assert [a.text for a in cut._.frames[0].arguments] == ["Mia"]


@pytest.mark.parametrize("processes", [1, 2])
def test_pipe(nlp, processes):
    found = nlp.pipe(TEXTS, n_process=processes, batch_size=2)
    assert list(map(outline, found)) == [outline(nlp(text)) for text in TEXTS]


def test_pipeline_and_docs_survive_a_new_process_with_no_import(nlp, tmp_path):
    nlp.to_disk(tmp_path / "nlp")
    DocBin(docs=nlp.pipe(TEXTS)).to_disk(tmp_path / "docs.spacy")
    program = """
import spacy
nlp = spacy.load("nlp")
docs = list(spacy.tokens.DocBin().from_disk("docs.spacy").get_docs(nlp.vocab))
print([len(doc._.frames) for doc in docs], docs[0]._.frames[0].arguments[0].span.label_)
print([frame.predicate.text for frame in nlp("The approval was quick.")._.frames])
"""
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed.splitlines() == ["[2, 0, 0, 1] ARG0", "['was']"]


def whole(doc):
    return as_document(doc).to_dict()


def test_lists_replies_and_broken_words(nlp):
    doc = nlp("Jobs\n- Bo dis-\napproved the plan\n\n> Mia sold\n> her bike.")
    assert [sentence.words for sentence in as_document(doc).sentences] == [
        ["Jobs"],
        ["-", "Bo", "dis-\napproved", "the", "plan"],
        ["Mia", "sold", "her", "bike", "."],
    ]
    assert doc._.frames[0].predicate.text == "dis-\napproved"


def test_a_doc_becomes_the_document_that_the_labeller_gives(nlp, labeler):
    expected = labeler(TEXTS[0], kinds=["verb"])
    assert as_document(nlp(TEXTS[0])).sentences == expected.sentences
    assert as_document(nlp("")).sentences == []
    with pytest.raises(InputError, match="has not been through"):
        as_document(nlp.make_doc(TEXTS[0]))


def test_frames_survive_joining_cutting_and_json(nlp):
    first, second = "Mia sold her bike.", "Kim picked the box up."
    joined = Doc.from_docs([nlp(first), nlp(second)])
    assert whole(joined) == whole(nlp(f"{first} {second}"))
    assert whole(joined[5:]) == whole(joined[5:].as_doc(copy_user_data=True)) == whole(nlp(second))
    assert [frame.predicate.span.start for frame in joined[5:]._.frames] == [6]
    assert outline(joined[1:4].as_doc(copy_user_data=True)) == [
        ("sell.01", [("ARG1", "her bike", 2)])
    ]
    saved = json.loads(json.dumps(joined.to_json(underscore=["rolecall"])))
    assert whole(Doc(nlp.vocab).from_json(saved)) == whole(joined)


def test_the_spans_alone_give_rolesets_and_roles(nlp):
    doc = Doc(nlp.vocab).from_json(nlp("Mia sold her bike.").to_json())
    (frame,) = doc._.frames
    assert frame.predicate.roleset == "sell.01"
    assert [(a.role, a.text) for a in frame.arguments] == [("ARG0", "Mia"), ("ARG1", "her bike")]
    with pytest.raises(InputError, match="without its user data"):
        as_document(doc)


def test_frames_outlive_retokenising(nlp):
    doc = nlp("Mia Lee sold her bike.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert outline(doc) == [("sell.01", [("ARG0", "Mia Lee", 0), ("ARG1", "her bike", 3)])]


def test_frames_that_the_first_release_stored(nlp):
    doc = nlp.make_doc("Dogs bark.")
    dogs = {"role": "ARG0", "text": "Dogs", "start": 0, "end": 4, "tokens": [0, 1], "head": 0}
    bark = {"index": 1, "text": "bark", "start": 5, "end": 9, "roleset": "bark.01"}
    attrs = {"frames": [{"predicate": bark, "arguments": [dogs]}]}
    doc.spans["rolecall"] = SpanGroup(doc, name="rolecall", attrs=attrs)
    assert outline(doc) == [("bark.01", [("ARG0", "Dogs", 0)])]


def test_entities_and_trees_survive_saving_joining_and_cutting(nlp):
    def chains(part):
        return [(e.name, e.type, [span.text for span in e.mentions]) for e in part._.entities]

    doc = nlp("Ann Lee resigned. She sold a mill.")
    ann = ("Ann Lee", "person", ["Ann Lee", "She"])
    (saved,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert chains(doc) == chains(saved) == [ann]
    assert chains(Doc.from_docs([doc, doc.copy()])) == [ann, ann]
    assert chains(doc[4:]) == [("Ann Lee", "person", ["She"])]
    first, second = as_document(doc[1:]).sentences
    assert [token.head for token in first.tokens] == [None] * 3
    assert second.tokens[0].relation == "nsubj"
