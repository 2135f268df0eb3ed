import json
import subprocess
import sys
import tempfile
import warnings
from contextlib import ExitStack, chdir
from random import Random
from unittest.mock import patch

from rolecall.cli import main
from rolecall.document import ROOT, Constituent, document_of_words
from rolecall.formats.corpora.brackets import frame_of_spans

COMMAND = [sys.executable, "-m", "rolecall"]


def call(*arguments, stdin=b"", cwd="."):
    """Run the command in this process. It gives what `run` does, and is much quicker."""
    line = ["rolecall", *map(str, arguments)]
    with ExitStack() as stack:
        files = {}
        for name in ("stdin", "stdout", "stderr"):
            files[name] = stack.enter_context(
                tempfile.TemporaryFile("w+", encoding="utf-8", newline="")
            )
        files["stdin"].buffer.write(stdin)
        files["stdin"].seek(0)
        for context in (patch.multiple(sys, argv=line, **files), chdir(cwd)):
            stack.enter_context(context)
        stack.enter_context(warnings.catch_warnings())
        warnings.simplefilter("default", UserWarning)
        try:
            main()
        except SystemExit as end:
            status = end.code or 0
        for file in files.values():
            file.seek(0)
        return subprocess.CompletedProcess(
            line, status, files["stdout"].read(), files["stderr"].read()
        )


def run(*arguments, stdin=b"", **options):
    """Run the real command in a process of its own."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, timeout=600, **options
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def records(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def assert_refused(done, *parts):
    """The command failed with one message, which has each of `parts`."""
    assert done.returncode == 1, done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr
    for part in parts:
        assert str(part) in done.stderr


def frame_of(document, word):
    (frame,) = (frame for frame in document.frames if frame.predicate.text == word)
    return frame


def roles(frame):
    return {argument.role: argument.text for argument in frame.arguments}


def annotated(text, *frames):
    """A one-sentence document. A frame is its index, its roleset and (role, first, stop) spans."""
    document = document_of_words([text.split()])
    sentence = document.sentences[0]
    for index, roleset, *spans in frames:
        sentence.frames.append(
            frame_of_spans(document.text, sentence.tokens, index, roleset, spans)
        )
    return document


def toy_corpus(count, seed):
    """Sentences of a tiny grammar, with every kind of label that training can use."""
    random, documents = Random(seed), []
    for _ in range(count):
        form, lemma = random.choice([("sold", "sell"), ("fed", "feed"), ("picked", "pick")])
        rows = [
            (random.choice(["Mia", "Lee", "Kim"]), "NNP", 1, "nsubj"),
            (form, "VBD", ROOT, "root"),
            (random.choice(["the", "her"]), "DT", 3, "det"),
            (random.choice(["bike", "cats", "goat"]), "NN", 1, "obj"),
        ]
        spans, roleset = [("ARG0", 0, 1), ("ARG1", 2, 4)], f"{lemma}.01"
        if lemma == "pick" and random.random() < 0.5:
            spans, roleset = [*spans, ("C-V", 4, 5)], "pick_up.04"
            rows.append(("up", "RP", 1, "compound:prt"))
        if random.random() < 0.5:
            spans.append(("ARGM-TMP", len(rows), len(rows) + 1))
            rows.append((random.choice(["today", "yesterday"]), "NN", 1, "obl"))
        rows.append((".", ".", 1, "punct"))
        document = document_of_words([[row[0] for row in rows]])
        sentence = document.sentences[0]
        for token, (word, pos, head, relation) in zip(sentence.tokens, rows, strict=True):
            token.lemma = lemma if word == form else word
            token.pos, token.head, token.relation = pos, head, relation
        phrases = [("S", 0, len(rows)), ("NP", 0, 1), ("VP", 1, len(rows) - 1), ("NP", 2, 4)]
        sentence.constituents = [Constituent(label, list(span)) for label, *span in phrases]
        sentence.frames = [frame_of_spans(document.text, sentence.tokens, 1, roleset, spans)]
        for argument in sentence.frames[0].arguments:
            argument.head = argument.tokens[1] - 1
        documents.append(document)
    return documents


def write_recipe(path, encoder, epochs=30):
    path.write_text(f"""
name = "toy"
system = "one-pass"

[model]
encoder = {json.dumps(str(encoder))}
encoder_rate = 3e-3
head_rate = 1e-2
role_width = 32
lstm_width = 16
output_width = 32
sense_width = 16
arc_width = 16
composed_roles = true

[training]
epochs = {epochs}
warmup_epochs = 0.5
decay_epochs = 6
batch_size = 128
precision = "float32"

[training.noise]
speech = 0.1
headline = 0.1
""")
    return path
