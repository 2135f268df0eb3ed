"""Fuzz a parser with atheris, which pytest does not run and no extra installs.

    python tests/fuzz.py conll12 -max_total_time=180

Any error but `InputError` is a fault, and so is a file that changes when written and read again.
"""

import csv
import io
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["rolecall.formats", "rolecall.document"]):
    import msgspec
    from corpus_samples import SAMPLES, outline, read, words, write

    from rolecall import InputError
    from rolecall.document import check_document
    from rolecall.formats import registry

SEEDS = SAMPLES | {
    "csv quoted": 'Title\n\nid,text,n\n1, "a, ""b""\nc" ,2\n2,d,3\n',
    "csv unquoted": 'id\ttext\n1\t"a," b\n2\t"c\n3\td"\n',
    "csv column": 'text\n"a" b\n"c\nd"\n',
    "jsonl short": '{"text": "a \\ud83d", "n": NaN, "model": 1, "clusters": [[[0, 1]]]}\n'
    '{"tokens": ["a", "b"], "predicates": [1], "id": 1e9}\n',
    "jsonl full": write(read(SAMPLES["conllu english"], "conllu"), "jsonl"),
}


def check(form, data):
    skipped = []
    try:
        documents = read(data, form, skipped.append)
    except InputError:
        return
    for document in documents:
        check_document(document)
    records = write(documents, "jsonl")
    for line in records.split("\n")[:-1]:
        msgspec.json.decode(line)
    assert write(read(records, "jsonl"), "jsonl") == records
    if form == "csv":
        check_table([document.text for document in documents])
    elif form in registry.TABLES and not skipped:
        again = read(write(documents, form), form)
        assert (words(again), outline(again)) == (words(documents), outline(documents))
    for other in registry.TABLES if form != "csv" else ():
        if not (other == form == "bio" and skipped):  # Lines around a skipped one may be the same.
            check_conversion(documents, other)


def check_table(texts):
    """What was read reads the same from a file that the `csv` module wrote."""
    stream = io.StringIO()
    csv.writer(stream).writerows([("id", "text"), *(("x", text) for text in texts)])
    again = [document.text for document in read(stream.getvalue(), "csv")]
    assert again == [text.replace("\n\ufeff", "\n") for text in texts]


def check_conversion(documents, form):
    try:
        text = write(documents, form)
    except InputError:  # Spans with no tree have no heads.
        return
    assert list(map(len, words(read(text, form)))) == [len(w) for w in words(documents) if w]


if __name__ == "__main__":
    name, *options = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        for title, seed in SEEDS.items():
            if title.split()[0] == name:
                Path(folder, title).write_text(seed, "utf-8")
        atheris.Setup([sys.argv[0], folder, *options], lambda data: check(name, data))
        atheris.Fuzz()
