"""What `rolecall evaluate` does not report: factuality, and a file of hard constructions."""

import json
from pathlib import Path

import harness
import numpy as np
from harness import report

import rolecall
from rolecall.corpora.factuality import is_denied

NEGATIVE_WORDS = frozenset("not n't nt no never nobody nothing none neither nor without".split())


def factuality(labeler: rolecall.Labeler, path: Path) -> str:
    """Pearson's r in sentences with no negative word, and the sign of denied verbs."""
    gold = list(rolecall.read(path))
    asked = (labeler.engine.prepare(document, keep_predicates=True) for document in gold)
    plain, denied = [], []
    for document, labelled in zip(gold, labeler.engine.stream(asked), strict=True):
        for wanted, found in zip(document.sentences, labelled.sentences, strict=True):
            is_plain = NEGATIVE_WORDS.isdisjoint(map(str.lower, wanted.words))
            for truth, guess in zip(wanted.frames, found.frames, strict=True):
                pair = truth.predicate.factuality, guess.predicate.factuality
                if None not in pair and is_plain:
                    plain.append(pair)
                elif None not in pair and is_denied(truth, wanted):
                    denied.append(pair[1] < 0)
    if not plain:
        return "it gives none"
    r = np.corrcoef(np.array(plain).T)[0, 1]
    return f"r = {r:.3f} on {len(plain):,} verbs; {sum(denied)} of {len(denied)} denied are below 0"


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
    arguments = harness.start(__doc__, harness.models())
    archives = arguments.archives
    for name in arguments.only:
        labeler = rolecall.load(name)
        test = harness.corpus("ewt", archives) / "test.jsonl"
        report(f"{name}: factuality on EWT test", factuality(labeler, test))
        if archives and (cases := archives.parent / "cases" / "roles.jsonl").is_file():
            report(f"{name}: hard constructions", constructions(labeler, cases))
