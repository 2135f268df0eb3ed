"""How well spans turn into heads and back, on EWT dev and against Universal Propositions."""

import tempfile
from pathlib import Path

import harness
from harness import report
from languages import UP
from msgspec.structs import replace

from rolecall.document import Sentence
from rolecall.evaluation.scoring.tallies import Accuracy
from rolecall.formats.documents import jsonl
from rolecall.formats.inputs import Inputs
from rolecall.syntax.conversion import as_heads, as_spans


def places(sentence: Sentence) -> set[tuple[object, ...]]:
    return {(f.predicate.index, a.role, *a.tokens) for f in sentence.frames for a in f.arguments}


def headless(sentence: Sentence) -> Sentence:
    frames = [
        replace(frame, arguments=[replace(argument, head=None) for argument in frame.arguments])
        for frame in sentence.frames
    ]
    return replace(sentence, frames=frames)


def main(archives: Path | None, scratch: Path) -> None:
    (content,) = UP.read(archives, r"UP_English-EWT/en_ewt-up-dev\.conllu").values()
    path = harness.write_lines(scratch / "up.conllu", [content])
    theirs = {tuple(s.words): s for document in Inputs([path]) for s in document.sentences}
    ours, their_trees, constituents, round_trip = (Accuracy() for _ in range(4))

    def add(accuracy: Accuracy, wanted: Sentence, found: Sentence) -> None:
        have = places(found)
        for place in places(wanted):
            accuracy.add(place in have)

    for document in jsonl.load(harness.corpus("ewt", archives) / "dev.jsonl"):
        text = document.text
        for sentence in document.sentences:
            heads, bare = as_heads(text, sentence), headless(sentence)
            add(round_trip, sentence, as_spans(text, heads))
            treeless = [replace(token, head=None) for token in sentence.tokens]
            add(constituents, heads, as_heads(text, replace(bare, tokens=treeless)))
            if other := theirs.get(tuple(sentence.words)):
                add(ours, other, heads)
                tokens = [
                    replace(token, head=old.head, relation=old.relation)
                    for token, old in zip(sentence.tokens, other.tokens, strict=True)
                ]
                add(their_trees, other, as_heads(text, replace(bare, tokens=tokens)))
    for name, accuracy in {
        "UP's heads, derived through EWT's trees": ours,
        "UP's heads, derived through UP's own trees": their_trees,
        "Dependency heads, derived through constituents": constituents,
        "Spans, regrown from their heads": round_trip,
    }.items():
        report(name, f"{accuracy.value:.1f}% of {accuracy.total:,}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(harness.start(__doc__).archives, Path(folder))
