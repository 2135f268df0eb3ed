"""How often a head made from constituents is the one in Universal Dependencies.

python benchmarks/dependencies.py DATA/ewt/dev.jsonl
"""

import sys
from pathlib import Path

from msgspec.structs import replace

from rolecall.corpora.corpus import sentences_of
from rolecall.evaluation.scoring.tallies import Accuracy
from rolecall.formats.inputs import Inputs
from rolecall.syntax.dependencies import has_tree
from rolecall.syntax.from_constituents import with_dependencies


def main(path: Path) -> None:
    heads = Accuracy()
    for gold in sentences_of(Inputs([path])):
        if gold.constituents and has_tree(gold.tokens):
            bare = replace(gold, tokens=[replace(token, head=None) for token in gold.tokens])
            for truth, made in zip(gold.tokens, with_dependencies(bare).tokens, strict=True):
                heads.add(truth.head == made.head)
    print(f"{heads.value:.1f}% of {heads.total:,} tokens")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
