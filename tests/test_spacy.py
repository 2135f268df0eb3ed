import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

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
    whole = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, False]))
    cut = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, True]))
    assert [a.text for a in whole._.frames[0].arguments] == ["Mia", "New York"]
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
