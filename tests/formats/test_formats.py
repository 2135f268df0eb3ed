"""The formats with a row a token."""

import io
import json

import pytest
from corpus_samples import SAMPLES, outline, read, tabbed, words, write
from helpers import annotated, assert_refused, records, roles, run, toy_corpus
from hypothesis import given, settings
from hypothesis import strategies as st

from rolecall import InputError, score
from rolecall.document import check_document
from rolecall.formats import registry
from rolecall.formats.documents import jsonl
from rolecall.syntax.conversion import as_heads, as_spans

TABLES = list(registry.TABLES)


def cells(text):
    return [line.split() for line in text.split("\n")]


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_are_understood_and_survive_jsonl(name):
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
def test_changed_frames_change_only_their_own_columns(name):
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
def test_files_as_people_save_them(name, saved):
    assert outline(read(SAVED[saved](SAMPLES[name]), name)) == outline(read(SAMPLES[name], name))


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "form", ["conll05", "conll09", "conll12", "conllu", "conllu-plus", "bio", "jsonl"]
)
def test_the_wrong_format_is_refused(name, form):
    if name.split()[0] != form:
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
        (
            "conll12 propbank",
            "0 2 it",
            "0 0 it",
            "line 3: the token's number is '0', where 2 is due",
        ),
        ("conllu english", "3:nsubj", "3:B-A0", "line 4: the DEPS column has roles, in SuPar's"),
        ("conllu english", "0\troot\t_", "0\troot\t0:[prd]", "line 6: the DEPS column has roles"),
        (
            "conllu-plus",
            "A1:3-4",
            "A1:3-5",
            "line 4: 'A1:3-5' is not a role with tokens from 1 to 4",
        ),
        ("conllu-plus", "pick.04", "_", "line 4: the token has arguments, but no roleset"),
        ("conllu-plus", " X:NOTE", "", "line 3: 9 columns, where global.columns names 8"),
        ("conllu-plus", "UP:PRED", "PRED", "line 3: roles need the column UP:PRED"),
        ("bio columns", "#\tI-ARG1\tO", "#tag\tARG1", "line 5: 2 columns"),
        ("bio columns", "#\tI-ARG1\tO", ".\tO\tO\nGo\tB-V\tO", "line 6: the column has a second"),
        ("bio lines", "1 Kim", "# Kim ||| O V\n1 Kim", "line 1: 'V' is not a tag"),
        ("bio columns", "B-ARG1", "I-ARG1", "line 4: I-ARG1 has no B-ARG1 to begin it"),
        ("bio columns", "B-V", "O", "line 2: these tags have no B-V"),
        ("bio columns", "B-V", "V", "line 3: 'V' is not a tag"),
        ("bio lines", "O O O B-V", "O B-V", "line 2: 5 words but 3 tags"),
        ("bio json", '"B-V", ', "", "line 1: 3 words but 2 tags"),
    ],
)
def test_faults_are_named_with_their_line(name, old, new, message):
    with pytest.raises(InputError) as caught:
        read(SAMPLES[name].replace(old, new), name)
    assert f"sample, {message}" in str(caught.value)


@st.composite
def labelled_sentences(draw):
    word = st.sampled_from(
        [
            "a",
            "#",
            "*",
            "(",
            ")",
            "-",
            "_",
            "O",
            "Y",
            "1",
            "é",
            "|",
            "B-V",
            "{",
            "a|||",
            '{"a":',
            "N*",
        ]
    )
    tokens = draw(st.lists(word, min_size=1, max_size=7))
    role = st.sampled_from(["ARG0", "ARG1", "C-ARG1", "R-ARG0", "ARGM-TMP", "ACT", None])
    frames = []
    for index in sorted(draw(st.sets(st.integers(0, len(tokens) - 1), max_size=3))):
        spans, first = [], 0
        while first < len(tokens):
            stop = draw(st.integers(first + 1, len(tokens)))
            if (label := draw(role)) and index not in range(first, stop):
                spans.append((label, first, stop))
            first = stop
        frames.append((index, draw(st.sampled_from(["go_on.02", None])), *spans))
    document = annotated(" ".join(tokens), *frames)
    for argument in (a for frame in document.frames for a in frame.arguments):
        argument.head = draw(st.integers(argument.tokens[0], argument.tokens[1] - 1))
    return document


@pytest.mark.parametrize("form", TABLES)
@settings(max_examples=60)
@given(st.lists(labelled_sentences(), min_size=1, max_size=3))
def test_any_frames_read_back(form, documents):
    text = write(documents, form)
    found = read(text, form)
    if registry.TABLES[form].dialect.heads_only:
        for document in documents:
            document.sentences = [as_heads(document.text, document.sentences[0])]
    assert outline(found) == outline(documents)
    if form != "conll05":
        assert words(found) == words(documents)
    assert write(read(write(found, "jsonl"), "jsonl"), form) == text


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=150)
@given(st.data())
def test_a_mangled_file_parses_or_raises_our_own_error(name, data):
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


def test_two_layouts_of_bio_never_share_a_file():
    documents = [d for name in SAMPLES if "bio" in name for d in read(SAMPLES[name], name)]
    for order in (documents, documents[::-1]):
        assert outline(read(write(order, "bio"), "bio")) == outline(order)
    with pytest.raises(InputError, match="line 43: a file has either a token a line or a sentence"):
        read("Go\tB-V\n\n" * 20 + "\nWe go ||| O B-V\nI go ||| O B-V\n", "bio")


def test_a_bad_line_of_bio_costs_its_sentences_other_lines():
    text = "I go ||| O B-V\n" + SAMPLES["bio lines"].replace("O O O B-V", "O O B-V")
    errors = []
    assert words(read(text.replace("1 Kim", "Kim"), "bio", errors.append)) == [["I", "go"]]
    assert len(errors) == 1


@pytest.mark.parametrize(
    ("form", "block"),
    [
        ("bio", "Mia\tB-ARG0\nleft\tB-V\n# checked\n"),
        ("conll12", "#begin document (a); part 000\n{conll12 propbank}#end document\n"),
    ],
)
def test_a_comment_after_the_rows_does_not_cost_the_blank_line(form, block):
    text = f"{block}\n".format_map({k: v[:-1] for k, v in SAMPLES.items()}) * 2
    assert len(documents := read(text, form)) == 2
    assert cells(write(documents, form)) == cells(text)


@pytest.mark.parametrize("form", TABLES)
def test_a_nul_is_never_written(form):
    document = annotated("a\0 go\0", (1, "g\0.01", ("A\0", 0, 1)))
    document.id = "\0"
    assert len(read(write([document], form), form)[0].frames[0].arguments) == 1


COMMENTS = st.sampled_from(["", "", "# checked\n", "#end document\n", "\n# loose\n\n"])


@pytest.mark.parametrize("form", TABLES)
@settings(max_examples=20)
@given(st.lists(labelled_sentences(), min_size=2, max_size=3), st.data())
def test_neither_comments_nor_a_bad_line_cost_another_sentence(form, documents, data):
    blocks = [write([document], form).replace("\n\n", "\n") for document in documents]
    text = "".join(f"{block}{data.draw(COMMENTS)}\n{data.draw(COMMENTS)}" for block in blocks)
    found = read(text, form)
    assert words(found) == words(read(write(documents, form), form))
    assert words(read(write(found * 2, form), form)) == words(found) * 2

    spoiled = data.draw(st.integers(0, len(blocks) - 1))
    lines = [block.encode().splitlines() for block in blocks]
    rows = [i for i, line in enumerate(lines[spoiled]) if b"global.columns" not in line]
    lines[spoiled][data.draw(st.sampled_from(rows))] += b"\xe9"
    errors = []
    kept = read(b"\n\n".join(map(b"\n".join, lines)), form, errors.append, encoding="utf-8")
    assert words(kept) == words(found[:spoiled] + found[spoiled + 1 :])
    assert ["byte 0xE9" in str(error) for error in errors] == [True]


@pytest.mark.parametrize("form", TABLES)
def test_no_control_character_reaches_a_terminal(form):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    text = "# \x1b]0;x\x07\nMia\tB-\x1b[2J\nleft\tB-V\n\x9b2Jit\u202e\tB-ARG1\n\n"
    registry.TABLES[form].write(read(text, "bio"), terminal := Terminal())
    shown = terminal.getvalue().decode()
    assert "\\x1b[2J" in shown
    assert shown.replace("\n", "").replace("\t", "").isprintable()
    assert "\x1b[2J" in write(read(text, "bio"), form)


@pytest.mark.parametrize(
    "text",
    [
        "Mia * NNP (NP*) (S* (S(NP*) - - (A0*)\nleft * VBD (VP*) *) (VP*)) 01 leave (V*)",
        "Mia (PER*) NNP (S* (SINV(NP*) - - (A0*)\nleft * VBD *) (VP*)) 01 leave (V*)",
        "Mia NNP (FRAG(NP*) (MISC* - - (A0*)\nleft VBD (VP*)) *) 01 leave (V*)",
    ],
)
def test_conll05_columns_come_in_any_order(text):
    (sentence,) = read(text, "conll05")[0].sentences
    assert [token.pos for token in sentence.tokens] == ["NNP", "VBD"]
    assert [phrase.label for phrase in sentence.constituents][1:] == ["NP", "VP"]
    assert sentence.frames[0].predicate.roleset == "leave.01"


@pytest.mark.parametrize("form", ["conll09", "conllu"])
@pytest.mark.parametrize("count", range(4))
def test_conll08_is_named(form, count):
    rows = (
        f"{n} go go VB VB go go VB {n - 1} VC {'go.01' if n <= count else '_'}" + " A1" * count
        for n in (1, 2, 3)
    )
    with pytest.raises(InputError, match="line 1: this is the layout of CoNLL-2008"):
        read(tabbed("\n".join(rows)), form)


def test_ontonotes_has_gaps_and_unlabelled_documents():
    bare = "{0} 0 1 It PRP (TOP* - - - - * -\n{0} 0 4 {1} *) - - - - * -\n\n".format
    labelled = SAMPLES["conll12 ontonotes"]
    text = bare("a", "ran VBD") * 2 + bare("bc/cnn/00/a", "is VBZ") + labelled + bare("c", "! .")
    documents = read(text, "conll12")
    assert [d.sentences[0].partial for d in documents] == [True, True, False, False, False, False]
    assert words(documents)[0] == ["It", "ran"]
    assert cells(write(documents, "conll12")) == cells(text)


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
def test_a_sentence_without_predicates_keeps_its_place(form):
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


def test_the_real_universal_propositions_survive_jsonl(archives):
    from rolecall.corpora.archives import Archive

    archive = Archive("UniversalPropositions", "UP-1.0", "b955f2aa8295834fcd0256c131de641116a8443a")
    files = archive.read(archives, r".*-dev\.conllu")
    assert len(files) == 4
    for text in files.values():
        documents = read(write(read(text, "conllu"), "jsonl"), "jsonl")
        assert write(documents, "conllu").rstrip("\n") == text.rstrip("\n")
