"""The formats with a row a token."""

import io
import json

import pytest
from helpers import annotated, assert_refused, records, roles, run, toy_corpus
from hypothesis import given, settings
from hypothesis import strategies as st

from rolecall import InputError, score
from rolecall.document import check_document
from rolecall.formats import registry
from rolecall.formats.documents import jsonl
from rolecall.formats.inputs import Inputs
from rolecall.syntax.conversion import as_heads, as_spans


def tabbed(text):
    lines = (line if line[:1] == "#" else line.replace(" ", "\t") for line in text.split("\n"))
    return "\n".join(lines)


SAMPLES = {
    "conll05 props": "- (A0*A0)\npick (V*)\n- (A1*\n- *A1)\n- (C-V*)\n\n-\n\n",
    "conll05 words": """Kim NNP (S1(S(NP*) (PER*) - - (A0*)
picked VBD (VP* * 04 pick (V*)
# # (NP* * - - (A1*
5 CD *) * - - *)
up RP *))) * - - (C-V*)

""",
    "conll09": tabbed("""1 Kim Kim kim NNP NN Case=N _ 2 2 SBJ SBJ _ _ A0|AM-TMP
2 picked pick pick VBD VBD _ _ 0 0 ROOT ROOT Y pick.04 -
3 it it it PRP PRP _ _ 2 1 OBJ OBJ _ _ A1

"""),
    "conll12 ontonotes": """#begin document (bc/cnn/00/a); part 000
bc/cnn/00/a 0 0 Kim NNP (TOP(S(NP*) - - - Ann (PERSON) (ARG0*) (7)
bc/cnn/00/a 0 1 picked VBD (VP* pick 04 2 Ann * (V*) -
bc/cnn/00/a 0 2 fruit NN (NP*)))) fruit - 1 Ann * (ARG1*) -

#end document
#begin document (bc/cnn/00/a); part 001
bc/cnn/00/a 1 0 Oh UH (TOP*) - - - Ann * -

#end document
""",
    "conll12 propbank": """google/ewt/email/a 0 0 Kim NNP (TOP(S(NP*) - - (ARG0*)
google/ewt/email/a 0 1 picked VBD (VP* pick pick.04 (V*)
google/ewt/email/a 0 2 it PRP (NP*)))) - - (ARG1*)

""",
    "conllu english": tabbed("""# sent_id = a
# text = Kim's picked it
1-2 Kim's _ _ _ _ _ _ _ _ _ _
1 Kim Kim PROPN NNP _ 3 nsubj 3:nsubj _ _ ARG0
2 's have AUX VBZ _ 3 aux _ _ _ _
3 picked pick VERB VBN Tense=Past 0 root _ Note=x pick.04 V
3.1 did do VERB VBD _ _ _ 3:conj _\t\t
4 it it PRON PRP _ 3 obj _ _ _ ARG1

1 Oh oh INTJ UH _ 0 root 0:root _ _\t

"""),
    "conllu universal": tabbed("""# sentence-text: 好
1 好 好 ADJ JJ _ 0 root _ _

1 Kim Kim PROPN NE _ 2 nsubj _ _ A0
2 pflückt pflücken VERB VVFIN _ 0 root Y pick.04 _
3-4 im _ _ _ _ _ _ _ _ _
3 in in ADP APPR _ 4 case _ _ _
4 dem der PRON PDS _ 2 obl _ _ A1

"""),
    "bio columns": """# A note
Kim\tB-ARG0\tO
picked\tB-V\tO
New York\tB-ARG1\tO
#\tI-ARG1\tO

""",
    "bio lines": """1 Kim picked it and left ||| B-ARG0 B-V B-ARG1 O O
Kim picked it and left\tB-ARG0 O O O B-V
""",
    "bio json": '{"id": 1, "words": ["I", "got", "it"], "tags": ["B-ARG0", "B-V", "B-ARG1"]}\n',
}
TABLES = ["conll05", "conll05-words", "conll09", "conll12", "conllu", "conllu-universal", "bio"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("formats") / "sample"

    def read(text, form):
        path.write_bytes(text.encode())
        return list(Inputs([path], form.split()[0]))

    return read


def write(documents, form, losses=None):
    stream = io.BytesIO()
    registry.WRITERS[form.split()[0]](
        documents, stream, [].append if losses is None else losses.append
    )
    return stream.getvalue().decode()


def outline(documents):
    return [
        [(f.predicate.index, [(a.role, a.tokens) for a in f.arguments]) for f in sentence.frames]
        for document in documents
        for sentence in document.sentences
    ]


def cells(text):
    return [line.split() for line in text.split("\n")]


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_are_understood_and_survive_jsonl(read, name):
    documents = read(SAMPLES[name], name)
    frame = next(frame for document in documents for frame in document.frames)
    assert {"ARG0", "ARG1"} <= roles(frame).keys()
    assert frame.predicate.roleset == (None if "bio" in name or "props" in name else "pick.04")
    losses = []
    written = write(read(write(documents, "jsonl"), "jsonl"), name, losses)
    assert losses == []
    if name.startswith(("conll05", "conll12")):  # These are lined up afresh.
        assert cells(written) == cells(SAMPLES[name])
    else:
        assert written == SAMPLES[name]


@pytest.mark.parametrize("name", SAMPLES)
def test_changed_frames_change_only_their_own_columns(read, name):
    documents = read(SAMPLES[name], name)
    sentence = next(d.sentences[0] for d in documents if d.frames)
    sentence.frames[0].arguments[0].role = "ARGM-LOC"
    written = write(documents, name)
    assert outline(read(written, name)) == outline(documents)
    assert ("AM-LOC" if "A0" in SAMPLES[name] else "ARGM-LOC") in written
    for kept in (
        "(PER*)",
        "Case=N",
        "(7)",
        "fruit  -",
        "Note=x",
        "3:conj",
        "3-4",
        "# A note",
        "#end",
    ):
        assert (kept.split()[0] in SAMPLES[name]) == (kept.split()[0] in written)


SAVED = {
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "empty rows": lambda text: "\n \n" + text.replace("\n\n", "\n\t\t\n\n") + "\n\n",
    "trailing white space": lambda text: text.replace("\n", " \t\n"),
    "spaces for tabs": lambda text: text.replace("New York", "NY").replace("\t", "  "),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "bio lines"])
def test_files_as_people_save_them(read, name, saved):
    assert outline(read(SAVED[saved](SAMPLES[name]), name)) == outline(read(SAMPLES[name], name))


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("form", ["conll05", "conll09", "conll12", "conllu", "bio", "jsonl"])
def test_the_wrong_format_is_refused(read, name, form):
    if not name.startswith(form):
        with pytest.raises(InputError, match=r"sample, line \d"):
            read(SAMPLES[name], form)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("conll05 props", "- *A1)", "- *", "line 3: A1 opens and is never closed"),
        ("conll05 props", "- (A1*", "- *", "line 4: a bracket closes, but none is open"),
        ("conll05 props", "*A1)", "*A2)", "line 4: A2 closes, but A1 is open"),
        (
            "conll05 props",
            "pick (V*)",
            "pick",
            "line 2: 1 columns, where the sentence's other rows have 2",
        ),
        ("conll05 props", "pick", "-", "line 1: the sentence has 0 predicates but 1 role columns"),
        ("conll09", "\t0\t0\t", "\t3\t0\t", "line 2: the tree has a cycle through token 2"),
        ("conll09", "\t2\t1\t", "\t9\t1\t", "line 3: the head '9' is not a number from 0 to 3"),
        (
            "conll09",
            "3\tit",
            "1\tit",
            "line 3: the token's number is '1', where 3 is due; is a blank",
        ),
        ("conll09", "1\tKim", "My corpus\n1\tKim", "line 1: 2 columns"),
        ("conll12 ontonotes", "(NP*))))", "(NP*)))", "line 2: TOP opens and is never closed"),
        ("conllu english", "\t3\tobj", "\t4\tobj", "line 8: the tree has a cycle through token 4"),
        ("bio columns", "B-ARG1", "I-ARG1", "line 4: I-ARG1 has no B-ARG1 to begin it"),
        ("bio columns", "B-V", "O", "line 2: these tags have no B-V"),
        ("bio columns", "B-V", "V", "line 3: 'V' is not a tag"),
        ("bio lines", "O O O B-V", "O B-V", "line 2: 5 words but 3 tags"),
        ("bio json", '"B-V", ', "", "line 1: 3 words but 2 tags"),
    ],
)
def test_faults_are_named_with_their_line(read, name, old, new, message):
    with pytest.raises(InputError) as caught:
        read(SAMPLES[name].replace(old, new), name)
    assert f"sample, {message}" in str(caught.value)


@st.composite
def labelled_sentences(draw):
    word = st.sampled_from(["a", "#", "*", "(", ")", "-", "_", "O", "Y", "1", "é", "|", "B-V", "{"])
    words = draw(st.lists(word, min_size=1, max_size=7))
    role = st.sampled_from(["ARG0", "ARG1", "C-ARG1", "R-ARG0", "ARGM-TMP", "ACT", None])
    frames = []
    for index in sorted(draw(st.sets(st.integers(0, len(words) - 1), max_size=3))):
        spans, first = [], 0
        while first < len(words):
            stop = draw(st.integers(first + 1, len(words)))
            if (label := draw(role)) and index not in range(first, stop):
                spans.append((label, first, stop))
            first = stop
        frames.append((index, "go_on.02", *spans))
    document = annotated(" ".join(words), *frames)
    for argument in (a for frame in document.frames for a in frame.arguments):
        argument.head = draw(st.integers(argument.tokens[0], argument.tokens[1] - 1))
    return document


@pytest.mark.parametrize("form", TABLES)
@settings(max_examples=60)
@given(st.lists(labelled_sentences(), min_size=1, max_size=3))
def test_any_frames_read_back(read, form, documents):
    text = write(documents, form)
    found = read(text, form)
    if registry.TABLES[form].dialect.heads_only:
        for document in documents:
            document.sentences = [as_heads(document.text, document.sentences[0])]
    assert outline(found) == outline(documents)
    if form != "conll05":
        assert [d.sentences[0].words for d in found] == [d.sentences[0].words for d in documents]
    assert write(read(write(found, "jsonl"), "jsonl"), form) == text


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=150)
@given(st.data())
def test_a_mangled_file_parses_or_raises_our_own_error(read, name, data):
    text = SAMPLES[name]
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(text)))
        insert = data.draw(
            st.text(st.sampled_from([*'()*\t \n#_-|0129.YVBIO{}"²\u00a0']), max_size=3)
        )
        text = text[:start] + insert + text[start + data.draw(st.integers(0, 12)) :]
    try:
        documents = read(text, name)
    except InputError as error:
        assert "sample, line " in str(error)
        return
    for document in documents:
        check_document(document)
    assert outline(read(write(documents, name), name)) == outline(documents)


def test_spans_become_heads_through_either_tree_and_grow_back():
    for document in toy_corpus(10, seed=0):
        gold = document.sentences[0]
        heads = [argument.head for argument in gold.frames[0].arguments]
        for argument in gold.frames[0].arguments:
            argument.head = None
        cut = as_heads(document.text, gold)
        assert [a.tokens for a in cut.frames[0].arguments] == [[h, h + 1] for h in heads]
        assert roles(as_spans(document.text, cut).frames[0]) == roles(gold.frames[0])
        for token in gold.tokens:
            token.head = None
        assert as_heads(document.text, gold).frames == cut.frames


def test_convert_says_what_it_loses(tmp_path):
    jsonl.save(toy_corpus(3, seed=0), tmp_path / "a.jsonl")
    done = run("convert", tmp_path / "a.jsonl", "--to", "conll09")
    assert "loses spans (only heads are kept) (3 times)" in done.stderr
    assert "loses constituency trees" in done.stderr
    back = run("convert", "--from", "conll09", "--to", "bio", stdin=done.stdout.encode())
    assert "estimated from heads" in back.stderr
    assert "I-ARG1" in back.stdout


def test_heads_need_a_tree_which_can_be_predicted(tmp_path):
    (tmp_path / "a.bio").write_text("Lee spoke to the plumber ||| B-ARG0 B-V B-ARG2 I-ARG2 I-ARG2")
    command = ("convert", tmp_path / "a.bio", "--to", "conllu")
    assert_refused(run(*command), "a.bio, line 1", "'to the plumber'", "--parse")
    last_row = run(*command, "--parse").stdout.split("\n")[-3].split("\t")
    assert (last_row[1], last_row[-1]) == ("plumber", "ARG2")


@pytest.mark.parametrize("form", TABLES)
def test_a_sentence_without_predicates_keeps_its_place(read, form):
    lines = b"Prices fell.\nChapter Two\nWages rose.\n"
    text = run("label", "--from", "lines", "--to", form, "--kinds", "verb", stdin=lines).stdout
    documents = read(text, form)
    assert outline(documents) == [[(1, [("ARG1", [0, 1])])], [], [(1, [("ARG1", [0, 1])])]]
    assert write(documents, form) == text


def test_label_evaluate_and_score_work_on_a_folder(tmp_path):
    (tmp_path / "gold" / "deep").mkdir(parents=True)
    (tmp_path / "gold" / "notes.txt").write_text("Not a corpus.")
    for name in ("a.conllu", "deep/b.conllu"):
        (tmp_path / "gold" / name).write_text(SAMPLES["conllu english"], "utf-8")
    done = run("label", "gold", "--predicates", "given", "-o", "pred.conllu", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "pred.conllu").read_text("utf-8").count("Note=x") == 2
    scored = score(tmp_path / "gold", tmp_path / "pred.conllu")
    evaluated = json.loads(run("evaluate", tmp_path / "gold", "--json").stdout)
    assert scored["arguments"]["correct"] == evaluated["correct"] == 4
    assert "unit:heads" in evaluated["signature"]


def test_plain_conllu_and_blind_conll09_are_input():
    plain = tabbed("1 Mia _ _ _ _ _ _ _ _\n2 left _ _ _ _ _ _ _ _\n")
    rows = cells(run("label", "--from", "conllu", "--to", "conllu", stdin=plain.encode()).stdout)
    assert [row[6:8] + row[11:] for row in rows[:2]] == [["2", "nsubj", "ARG0"], ["0", "root", "V"]]
    blind = "1 Mia _ _ _ _ _ _ _ _ _ _ Y\n2 left _ _ _ _ _ _ _ _ _ _ _\n"
    (record,) = records(run("label", "--from", "conll09", "--to", "jsonl", stdin=blind.encode()))
    assert [frame["predicate"]["index"] for frame in record["sentences"][0]["frames"]] == [0]


def test_props_without_words_cannot_be_labelled():
    done = run("label", "--from", "conll05", stdin=SAMPLES["conll05 props"].encode())
    assert_refused(done, "line 1", "no words")


def test_the_real_universal_propositions_survive_jsonl(read, archives):
    from rolecall.corpora.archives import Archive

    archive = Archive("UniversalPropositions", "UP-1.0", "b955f2aa8295834fcd0256c131de641116a8443a")
    files = archive.read(archives, r".*-dev\.conllu")
    assert len(files) == 4
    for text in files.values():
        documents = read(write(read(text, "conllu"), "jsonl"), "jsonl")
        assert write(documents, "conllu").rstrip("\n") == text.rstrip("\n")
