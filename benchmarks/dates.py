"""How many of the event rows' dates agree with the values that GUM's annotators gave."""

import re
from collections import Counter

import harness
from msgspec.structs import replace

import rolecall
from rolecall.corpora import gum
from rolecall.tables.facts import facts

ATTRIBUTE = re.compile(r'(\w+):::"([^"]*)"')


def gold_dates(document, conllu):
    """The start, end and attributes of each `<date>` that GUM marks."""
    rows = [line.split("\t") for line in conllu.splitlines() if re.match(r"\d+\t", line)]
    tokens = [token for sentence in document.sentences for token in sentence.tokens]
    opened = []
    for token, row in zip(tokens, rows, strict=True):
        for tag in re.findall(r"<date [^>]*>|</date>", row[9]):
            if tag != "</date>":
                opened.append((token.start, dict(ATTRIBUTE.findall(tag))))
            elif opened:
                start, attributes = opened.pop()
                yield start, token.end, attributes


def is_right(date, gold):
    """The same day, month or year; or for a stretch of time, within it."""
    date = date.partition("T")[0]
    if when := gold.get("when"):
        return date == when or (when.startswith("--") and date[5:] == when[2:])
    first, last = gold.get("from") or gold.get("notBefore"), gold.get("to") or gold.get("notAfter")
    return (first or "")[: len(date)] <= date <= (last or "9999") + "~"


def verdicts(document, gold):
    """For each time phrase that gave a row its date: its text, the date and the verdict."""
    seen = set()
    for fact in facts(document):
        date, phrases = fact.row["date"], fact.event.phrases.get("when", [])
        place = phrases[0].start if phrases else fact.event.sentence.start
        if date and place not in seen:
            seen.add(place)
            marked = [
                attributes
                for start, end, attributes in gold
                if any(start < phrase.end and phrase.start < end for phrase in phrases)
            ]
            agrees = any(is_right(date, attributes) for attributes in marked)
            yield fact, marked, "right" if agrees else "wrong" if marked else "unmarked"


def labelled(archives, split):
    """Each document from its tokens alone, with its gold dates and the day it was written."""
    files = gum.GUM.read(archives, r"dep/GUM_\w+\.conllu")
    truths = gum.build(archives).splits[split]
    bare = (replace(truth, entities=None) for truth in truths)
    for truth, document in zip(truths, rolecall.load().pipe(bare), strict=True):
        conllu = files[f"dep/{truth.id}.conllu"]
        written = re.search(r"meta::dateCreated = (\S+)", conllu)
        yield document, list(gold_dates(truth, conllu)), written and written[1]


def report(name, documents):
    counts = Counter(v for document, gold in documents for *_, v in verdicts(document, gold))
    given, marked = counts.total(), counts["right"] + counts["wrong"]
    harness.report(
        name,
        f"{counts['right'] / max(given, 1):.1%} of {given} dates right "
        f"({counts['right'] / max(marked, 1):.1%} of the {marked} that GUM marks); "
        f"GUM has {sum(len(gold) for _, gold in documents)}",
    )


if __name__ == "__main__":
    arguments = harness.start(__doc__, ["train", "dev", "test"])
    for split in arguments.only:
        found = list(labelled(arguments.archives, split))
        report(f"GUM {split}, from the text alone", [(d, gold) for d, gold, _ in found])
        dated = [(replace(d, date=written), gold) for d, gold, written in found]
        report(f"GUM {split}, given each document's date", dated)
