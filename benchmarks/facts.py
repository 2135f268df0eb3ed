"""How well `happened` agrees with UDS, and how triples score on CaRB."""

from statistics import correlation

import harness

import rolecall
from rolecall.corpora.archives import CARB
from rolecall.evaluation import carb
from rolecall.events import events_of
from rolecall.formats.documents import jsonl

VALUES = {"yes": 1, "unsure": 0, "future": -1, "no": -1}
SPLITS = ("dev", "test")


def uds_pairs(gold, labelled):
    """People's score and our verdict for each verb. One that has no row counts as unsure."""
    for truth, document in zip(gold, labelled, strict=True):
        rows = {f.predicate.start: e.happened for e in events_of(document) for f in e.frames}
        for frame in truth.frames:
            if frame.predicate.factuality is not None:
                yield frame.predicate.factuality, rows.get(frame.predicate.start, "unsure")


def report_happened(name, pairs):
    scores, verdicts = zip(*pairs, strict=True)
    r = correlation(scores, [VALUES[verdict] for verdict in verdicts])
    yeses = [score > 0 for score, verdict in zip(scores, verdicts, strict=True) if verdict == "yes"]
    agreed = f"{sum(yeses) / len(yeses):.1%} of yeses above 0"
    harness.report(name, f"r {r:.3f} on {len(scores):,} verbs, {agreed}")


def happened(labeler, archives, split):
    gold = list(jsonl.load(harness.corpus("ewt", archives) / f"{split}.jsonl"))
    labelled = list(labeler.pipe(gold))
    report_happened(f"happened, UDS {split}", uds_pairs(gold, labelled))
    for document in labelled:
        for frame in document.frames:
            frame.predicate.factuality = None
    report_happened(f"happened by the rules alone, UDS {split}", uds_pairs(gold, labelled))


def triples(labeler, archives, split):
    (text,) = CARB.read(archives, rf"data/gold/{split}\.tsv").values()
    gold = carb.read_gold(text)
    sentences = list(dict.fromkeys(extraction.sentence for extraction in gold))
    rows = rolecall.triple_rows(labeler.pipe({"tokens": s.split()} for s in sentences))
    found = [
        carb.Extraction(
            sentences[row["document"] - 1],
            row["relation"],
            [row["subject"], *row["objects"]],
            row["confidence"],
        )
        for row in rows
    ]
    figures = carb.score(gold, found)._asdict().items()
    harness.report(f"triples, CaRB {split}", ", ".join(f"{k} {v:.1f}" for k, v in figures))


if __name__ == "__main__":
    parts = [f"{name}-{split}" for name in ("happened", "triples") for split in SPLITS]
    arguments = harness.start(__doc__, parts)
    for part in arguments.only:
        name, _, split = part.partition("-")
        measure = happened if name == "happened" else triples
        measure(rolecall.load(), arguments.archives, split)
