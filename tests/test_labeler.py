import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count, islice
from random import Random

import numpy as np
import pytest
from helpers import frame_of, roles
from hypothesis import given, settings
from hypothesis import strategies as st

import rolecall
from rolecall.document import MAX_CHARACTERS, ROOT, check_document
from rolecall.lexicon.rolesets import Role, Roleset, save_rolesets


def varied_texts(number):
    random = Random(0)
    subjects = ["She", "The old clerk", "Zbigniew's co-workers", "Nobody in the department"]
    verbs = ["filed", "didn't read", "has been sorting out", "wanted to photocopy", "is"]
    objects = ["the forms", "it", "a proposal that we had rejected", "unpronounceable names"]
    endings = [".", " by hand.", " because it rained on Monday.", ", then went home and slept!"]
    return [
        "{} {} {}{}".format(*map(random.choice, (subjects, verbs, objects, endings)))
        for _ in range(number)
    ]


def test_results_are_the_same_alone_in_any_batch_and_on_any_threads(labeler):
    texts = ["The clerk filed the forms by hand.", *varied_texts(150)]
    alone = [labeler(text) for text in texts]
    assert list(rolecall.load(threads=1).pipe(texts)) == alone
    assert list(rolecall.load(threads=5).pipe(texts[::-1])) == alone[::-1]


def test_choosing_predicates_does_not_change_their_arguments(labeler):
    words = "She said that the board's approval was quick".split()
    for frame in labeler.label_tokens(words).frames:
        (chosen,) = labeler.label_tokens(words, [frame.predicate.index]).frames
        assert chosen.arguments == frame.arguments


def test_exactly_the_given_predicates_get_frames(labeler):
    words = ["Mia", "sold", "it", "and", "left"]
    assert labeler.label_tokens(words, predicates=[]).frames == []
    found = labeler.label_tokens(np.array(words), np.array([4, 3, 3]), kinds=["noun"]).frames
    assert [frame.predicate.index for frame in found] == [3, 4]


def test_an_unseen_verb_gets_its_first_sense(labeler):
    (frame,) = labeler.label_tokens(["Mia", "blorfed", "the", "cat"], [1]).frames
    assert frame.predicate.roleset == f"{frame.predicate.lemma}.01"
    assert frame.predicate.lemma.startswith("blorf")
    assert roles(frame) == {"ARG0": "Mia", "ARG1": "the cat"}


def test_pipe_is_lazy(labeler):
    numbers = count()
    documents = labeler.pipe(f"We sold {number} bikes." for number in numbers)
    assert next(numbers) == 0
    assert [d.text for d in islice(documents, 2)] == ["We sold 1 bikes.", "We sold 2 bikes."]
    assert next(numbers) < 1000


def test_pipe_delivers_what_came_before_a_bad_item(labeler):
    documents = labeler.pipe(["Dogs bark.", {"text": "Cats purr.", "id": 7}, None])
    assert [next(documents).id, next(documents).id] == [None, 7]
    with pytest.raises(rolecall.InputError, match=r"item 2: .* not NoneType"):
        next(documents)


def test_labelling_a_document_again_leaves_the_first_alone(labeler):
    first = labeler("The soup is cold.")
    before = first.to_dict()
    assert len(labeler(first, kinds=["verb"]).frames) == 1
    assert first.to_dict() == before
    assert labeler(before) == first == rolecall.Document.from_dict(before)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda labeler: labeler(["a", "b"]), "not list"),
        (lambda labeler: labeler(b"a"), "not bytes"),
        (lambda labeler: labeler.pipe("one text"), "many texts"),
        (lambda labeler: labeler.label_tokens("a b"), "list of strings"),
        (lambda labeler: labeler.label_tokens(["a"], [1]), "out of range"),
        (lambda labeler: labeler.label_tokens(["a"], 0), "token indices"),
        (lambda labeler: labeler("a", kinds=["verbs"]), "'verbs' is not a kind"),
        (lambda labeler: labeler("a" * (MAX_CHARACTERS + 1)), "limit of 10,000,000"),
        (lambda _: rolecall.load(threads=0), "at least 1"),
        (lambda _: rolecall.load(device="tpu"), "cpu or cuda"),
        (lambda _: rolecall.load(argument_threshold=float("nan")), "from 0 to 1"),
        (lambda _: rolecall.load(newlines="keep"), "auto, break, join"),
    ],
)
def test_misuse_is_explained(labeler, call, cause):
    with pytest.raises(rolecall.InputError, match=cause):
        call(labeler)


@settings(max_examples=40)
@given(
    st.lists(st.text(st.characters(), max_size=8) | st.sampled_from(["ran", "[SEP]"]), max_size=8)
)
def test_any_tokens_and_any_text_give_consistent_offsets(labeler, words):
    document = labeler.label_tokens(words, range(len(words)))
    assert document.sentences[0].words == words
    assert len(document.frames) == len(words)
    check_document(document)
    check_document(labeler(" ".join(words)))


def test_a_very_long_sentence_is_labelled_to_its_end(labeler):
    document = labeler("she has signed it and " * 1000 + "we left")
    (sentence,) = document.sentences
    assert len(sentence.tokens) == 5002
    assert all(token.pos and token.lemma for token in sentence.tokens)
    assert sum(frame.predicate.text == "signed" for frame in sentence.frames) > 950
    assert sentence.frames[-1].predicate.text == "left"
    check_document(document)


def test_trees():
    tokens = rolecall.load(trees=True)("My aunt runs a bakery.").sentences[0].tokens
    assert [token.head for token in tokens] == [1, 2, ROOT, 4, 2, 2]
    assert [token.relation for token in tokens[1:5]] == ["nsubj", "root", "det", "obj"]


def test_frame_files_give_a_rolesets_own_descriptions(labeler, tmp_path, monkeypatch):
    def descriptions(labeler):
        return [a.description for a in frame_of(labeler("Mia sold it today."), "sold").arguments]

    assert descriptions(labeler) == ["doer or cause", "thing affected or described", "when"]
    (tmp_path / "frames").mkdir()
    roleset = Roleset("sell.01", "", [], [Role("ARG1", "PPT", "wares")])
    save_rolesets([roleset], tmp_path / "frames" / "rolesets.jsonl")
    monkeypatch.setenv("ROLECALL_DATA", str(tmp_path))
    assert descriptions(rolecall.load()) == ["doer or cause", "wares", "when"]


def test_one_labeler_serves_many_threads(labeler):
    texts = varied_texts(40)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(labeler, texts)) == list(labeler.pipe(texts))


def test_a_labeler_goes_to_another_process_with_its_options():
    labeler, text = rolecall.load(kinds=["verb"]), "The board's approval was quick."
    assert len(pickle.dumps(labeler)) < 1000
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(labeler, text).result() == labeler(text)


def test_labelling_imports_nothing_heavy():
    program = (
        "import sys, rolecall.cli.app; rolecall.load()('Dogs bark.');"
        "print({'torch', 'transformers', 'onnx', 'huggingface_hub', 'pooch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_a_particle_chooses_the_roleset_named_after_it(labeler):
    text = "Engineers didn't expect the repairs to take long, but they shut the road down anyway."
    assert labeler(text).frames[-1].predicate.roleset == "shut_down.05"


def test_a_sentence_has_its_documents_own_text(labeler):
    document = labeler("Dogs  bark\tloudly. Cats purr.")
    record = document.to_dict()
    copies = [rolecall.Document.from_dict(record), pickle.loads(pickle.dumps(document))]
    for one in (document, *copies, rolecall.select(document, lemma="purr")):
        assert [sentence.text for sentence in one.sentences] == [
            "Dogs  bark\tloudly.",
            "Cats purr.",
        ]
    assert "text" not in record["sentences"][0]
    assert rolecall.Sentence(0, 18, document.sentences[0].tokens).text == "Dogs  bark loudly."


@pytest.mark.extras
@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_series_keeps_its_gaps_and_a_data_frame_is_refused(labeler, dtype):
    import pandas as pd

    texts = pd.Series(["Dogs bark.", None, float("nan"), "Cats purr."], list("dcba"), dtype)
    assert [len(document.frames) for document in labeler.pipe(texts)] == [1, 0, 0, 1]
    with pytest.raises(rolecall.InputError, match=r'not a data frame.*frame\["text"\]'):
        labeler.pipe(texts.to_frame("text"))


def test_settings_go_with_a_labeler_to_another_process():
    sent = pickle.loads(pickle.dumps(rolecall.load(argument_threshold=0.9, newlines="break")))
    assert (sent.engine.options.argument_threshold, sent.engine.newlines) == (0.9, "break")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "# Notes\n\nMia **sold** `run()` today.\n"),
        (
            "a.html",
            "<h1>Notes</h1><p>Mia <b>sold</b> <code>run()</code> today.<script>go()</script>",
        ),
    ],
)
def test_the_plain_install_reads_markup_and_code_is_no_predicate(labeler, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    (document,) = labeler.pipe(rolecall.read(tmp_path / name))
    assert [frame.predicate.text for frame in document.sentences[1].frames] == ["sold"]
    assert rolecall.Document.from_dict(document.to_dict()) == document


def test_a_document_in_another_language_is_passed_over_with_a_warning(labeler):
    with pytest.warns(UserWarning, match="--model multilingual"):
        documents = list(labeler.pipe(["Dogs bark.", "Der Hund beißt den Mann.", "Mia left."]))
    found = [(document.language, bool(document.frames)) for document in documents]
    assert found == [(None, True), ("de", False), (None, True)]
