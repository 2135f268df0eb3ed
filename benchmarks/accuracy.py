"""What `rolecall evaluate` does not report: factuality, and a file of hard constructions."""

import json
from pathlib import Path

import harness
import numpy as np
from harness import report

import rolecall


def factuality(labeler: rolecall.Labeler, path: Path) -> str:
    """Pearson's r on the verbs that have a label, with tokens and predicates given."""
    gold = list(rolecall.read(path))
    asked = (labeler.engine.prepare(document, keep_predicates=True) for document in gold)
    pairs = [
        (wanted.predicate.factuality, found.predicate.factuality)
        for document, labelled in zip(gold, labeler.engine.stream(asked), strict=True)
        for wanted, found in zip(document.frames, labelled.frames, strict=True)
        if wanted.predicate.factuality is not None
    ]
    return f"r = {np.corrcoef(np.array(pairs).T)[0, 1]:.3f} on {len(pairs):,} verbs"


def constructions(labeler: rolecall.Labeler, path: Path) -> str:
    """A case passes when its `predicate` has at least its `roles`."""
    cases = list(map(json.loads, path.read_text("utf-8").splitlines()))
    passed = sum(
        any(
            frame.predicate.text == case["predicate"]
            and case["roles"].items() <= {(a.role, a.text) for a in frame.arguments}
            for frame in labeler(case["text"]).frames
        )
        for case in cases
    )
    return f"{passed} of {len(cases)}"


if __name__ == "__main__":
    archives = harness.start(__doc__).archives
    for name in harness.models():
        labeler = rolecall.load(name)
        test = harness.corpus("ewt", archives) / "test.jsonl"
        report(f"{name}: factuality on EWT test", factuality(labeler, test))
        if archives and (cases := archives.parent / "cases" / "roles.jsonl").is_file():
            report(f"{name}: hard constructions", constructions(labeler, cases))
