"""How often the UPOS of CoNLL-U Plus is the treebank's, given EWT's own Penn tags and trees."""

from pathlib import Path

import harness
from harness import report

from rolecall.corpora.archives import UD_EWT
from rolecall.formats.corpora.columns import TableFormat
from rolecall.formats.corpora.conllu import Conllu
from rolecall.formats.corpora.upos import universal_tags
from rolecall.source import Source


def main(archives: Path | None) -> None:
    right = total = 0
    for name, text in UD_EWT.read(archives, r"not-to-release/sources/.*\.conllu").items():
        for document in TableFormat(Conllu()).read(Source(Path(name), data=text.encode())):
            (sentence,) = document.sentences
            rows = (line.split("\t") for line in sentence.table.lines)
            gold = [row[3] for row in rows if row[0].isdigit()]
            right += sum(a == b for a, b in zip(gold, universal_tags(sentence.tokens), strict=True))
            total += len(gold)
    report("UPOS", f"{right / total:.1%} of {total:,} tokens")


if __name__ == "__main__":
    main(harness.start(__doc__).archives)
