"""Preparing corpora, from miniature archives and from the real ones."""

import functools
import http.server
import json
import threading
from statistics import fmean

import pytest
from archive_files import write_archive
from helpers import annotated, roles, run

from rolecall import InputError
from rolecall.corpora import archives as pinned
from rolecall.corpora import ewt, frames, unlabelled
from rolecall.corpora.corpus import fingerprint, sentences_of
from rolecall.corpora.factuality import Judgement
from rolecall.corpora.prepare import prepare
from rolecall.document import document_of_words
from rolecall.evaluation.labelling import evaluate
from rolecall.formats.documents import jsonl

SKELETON = """d 0 0 [WORD] NNP (TOP(S(NP*) - - (ARG0*)
d 0 1 [WORD] VBZ (VP* do do.02 (V*)
d 0 2 [WORD] RB *))) - - (ARGM-NEG*)

d 1 0 [WORD] UH (TOP*) - -
"""
TREEBANK = """# text = Mia doesn't
1 Mia Mia PROPN NNP _ 2 nsubj _ _
2-3 doesn't _ _ _ _ _ _ _ _
2 does do VERB VBZ _ 0 root _ _
3 n't not PART RB _ 2 advmod _ _
3.1 go go VERB VB _ _ _ _ _

# text = Oh no
1 Oh oh INTJ UH _ 0 root _ _
2 no no INTJ UH _ 1 discourse _ _
"""
FRAME_FILE = """<frameset><predicate><roleset id="look_up.05" name="seek">
<aliases><alias pos="v">look_up</alias></aliases>
<roles><role n="0" f="pag" descr="seeker"/></roles>
<example><text>Lee *PRO* looked it up</text><propbank><rel relloc="2 4">looked up</rel>
<arg type="ARG0" start="0" end="1">Lee *PRO*</arg><arg type="ARG1" start="3" end="3">it</arg>
</propbank></example>
<example><text>Look it up</text><propbank><rel relloc="0">Look</rel>
<arg type="ARG1" start="2" end="2">it</arg></propbank></example>
<example src=unquoted><text>Broken</text></example>
</roleset></predicate></frameset>"""


def test_ewt_joins_word_by_word_and_reports_what_does_not(tmp_path):
    lists = {"train": "email/00/d.xml", "dev": "email/00/e.xml.conllu", "test": ""}
    files = {f"docs/evaluation/ewt.{split}.txt": text for split, text in lists.items()}
    write_archive(
        tmp_path, pinned.PROPBANK, files | {"data/google/ewt/email/00/d.xml.gold_skel": SKELETON}
    )
    rows = (line if line[:1] == "#" else line.replace(" ", "\t") for line in TREEBANK.split("\n"))
    write_archive(
        tmp_path, pinned.UD_EWT, {"not-to-release/sources/email/d.xml.conllu": "\n".join(rows)}
    )
    corpus = ewt.build(tmp_path)
    (document,) = corpus.splits["train"]
    assert document.text == "Mia doesn't"
    assert roles(document.frames[0]) == {"ARG0": "Mia", "ARGM-NEG": "n't"}
    assert corpus.losses == {
        "sentences whose token counts differ": ["email/d #2"],
        "documents with no skeleton": ["email/e"],
        "archives of factuality labels, not found": [pinned.DECOMP.url],
    }


@pytest.mark.parametrize(
    ("text", "spans", "denied"),
    [
        ("Lee never signed it", [("ARGM-NEG", 1, 2)], True),
        ("No one signed it", [("ARG0", 0, 2)], True),
        ("Then Lee signed no lease", [("ARG1", 3, 5)], True),
        ("Not only signed it", [("ARGM-NEG", 0, 1)], False),
        ("Then Lee signed no fewer than six", [("ARG1", 3, 7)], False),
        ("Then Lee signed with no pen", [("ARGM-MNR", 3, 6)], False),
    ],
)
def test_a_denied_verb_keeps_only_its_judges_confidence(text, spans, denied):
    (sentence,) = annotated(text, (2, "sign.02", *spans)).sentences
    for token in sentence.tokens:
        token.pos = "DT"
    assert Judgement(0.5, 2).of(sentence.frames[0], sentence) == (-2 if denied else 0.5)


def test_a_named_text_that_is_missing_is_noticed(tmp_path):
    source = next(s for s in unlabelled._OTHERS if s.archive is pinned.CRAFT)
    *present, missing = source.names
    write_archive(tmp_path, pinned.CRAFT, {f"articles/txt/{n}.txt": "Mice ran." for n in present})
    with pytest.raises(InputError, match=f"CRAFT archive lacks {missing}"):
        source.read(tmp_path)


def test_frame_files_keep_what_is_sound(tmp_path):
    write_archive(tmp_path, pinned.FRAMES, {"frames/look.xml": FRAME_FILE})
    corpus = frames.build(tmp_path)
    (example,) = (document for split in corpus.splits.values() for document in split)
    assert example.text == "Lee looked it up"
    assert example.sentences[0].partial
    assert roles(example.frames[0]) == {"ARG0": "Lee", "ARG1": "it"}
    assert [particle.text for particle in example.frames[0].predicate.particles] == ["up"]
    assert corpus.rolesets[0].roles[0].description == "seeker"
    assert sum(map(len, corpus.losses.values())) == 2


def test_a_missing_or_damaged_archive_is_explained(tmp_path):
    with pytest.raises(InputError, match=r"has no propbank-frames\.tar\.gz; download it from"):
        frames.build(tmp_path)
    write_archive(tmp_path, pinned.FRAMES, {"frames/look.xml": FRAME_FILE})
    path = tmp_path / "propbank-frames.tar.gz"
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="damaged archive"):
        frames.build(tmp_path)


def test_archives_are_downloaded_once(tmp_path, monkeypatch):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/propbank-frames.tar.gz"
        monkeypatch.setattr(pinned.Archive, "url", url)
        monkeypatch.setattr(pinned.platformdirs, "user_cache_dir", lambda *_: tmp_path / "cache")
        with pytest.raises(InputError, match=r"cannot download .* --from"):
            frames.build(None)
        write_archive(tmp_path, pinned.FRAMES, {"frames/look.xml": FRAME_FILE})
        assert len(frames.build(None).rolesets) == 1
        server.shutdown()
    assert len(frames.build(None).rolesets) == 1


def test_prepared_frames_are_found_by_label(tmp_path, monkeypatch):
    write_archive(
        tmp_path, pinned.FRAMES, {"frames/look.xml": FRAME_FILE.replace("look_up.05", "sell.01")}
    )
    monkeypatch.setenv("ROLECALL_DATA", str(tmp_path / "data"))
    done = run("data", "prepare", "frames", "--from", tmp_path)
    assert "Left out: 1 examples with malformed XML" in done.stdout
    assert "seeker" in run("label", "--text", "Mia sold it.").stdout


@pytest.mark.parametrize(
    ("corpus", "split", "counts"),
    [
        ("ewt", "train", [12515, 204096, 40391]),
        ("ewt", "dev", [1940, 24646, 4913]),
        ("ewt", "test", [2058, 24944, 4795]),
        ("masc", "test", [1611, 37191, 4825]),
    ],
)
def test_the_real_corpora_have_their_known_sizes(prepared, corpus, split, counts):
    found = json.loads((prepared / corpus / "report.json").read_text())["splits"][split]
    assert [found["sentences"], found["tokens"], found["predicates"]] == counts


def test_no_real_example_or_unlabelled_sentence_repeats_dev_or_test_data(prepared, archives):
    def marks(*files):
        for file in files:
            for sentence in sentences_of(jsonl.load(prepared / f"{file}.jsonl")):
                words = [word.lower() for word in sentence.words if word.isalnum()]
                yield fingerprint(sentence)
                yield from (tuple(words[i : i + 8]) for i in range(len(words) - 7))

    report = prepare("open-text", archives, prepared / "open-text", print)
    assert report.splits["train"].sentences > 95_000
    carb = pinned.CARB.read(archives, r"data/\w+\.txt").values()
    lines = [line.split() for text in carb for line in text.splitlines()]
    jsonl.save([document_of_words(lines)], prepared / "carb.jsonl")
    held_out = set(marks("ewt/dev", "ewt/test", "masc/test", "carb"))
    assert held_out.isdisjoint(marks("ewt/examples", "open-text/train"))


def test_the_real_factuality_labels_fall_on_their_verbs(prepared):
    dev = {s.text: s for s in sentences_of(jsonl.load(prepared / "ewt" / "dev.jsonl"))}
    scores = {True: [], False: []}
    for frame in (frame for sentence in dev.values() for frame in sentence.frames):
        if frame.predicate.factuality is not None:
            scores["ARGM-MOD" in roles(frame)].append(frame.predicate.factuality)
    assert len(scores[False]) > 1800
    assert fmean(scores[True]) < -1 < 0.5 < fmean(scores[False])


def test_the_bundled_model_and_the_tokeniser_keep_their_accuracy_on_dev(labeler, prepared):
    dev = jsonl.load(prepared / "ewt" / "dev.jsonl")
    given = evaluate(labeler, dev).scores
    assert given.arguments.f1 > 84.4
    assert given.rolesets.value > 94.4
    assert given.heads.value > 98.6
    raw = evaluate(labeler, dev, "predicted", "documents")
    assert raw.scores.arguments.f1 > 82.1
    assert raw.tokens.f1 > 99
    assert raw.sentences.f1 > 87
