"""MASC's PropBank documents: a test set from other genres, never to be trained on."""

import re
from pathlib import Path

from rolecall.corpora.archives import MASC, PROPBANK
from rolecall.corpora.corpus import PENN_BRACKETS, Corpus
from rolecall.corpora.skeletons import read_skeleton
from rolecall.document import document_of_words
from rolecall.errors import InputError
from rolecall.formats.corpora.conll12 import read_labels

# Named, so that the whole repositories give the same test set as an excerpt of them.
DOCUMENTS = (
    *("110CYL067", "110CYL069", "110CYL071", "110CYL200", "112C-L013", "112C-L015", "113CWL017"),
    *("114CUL057", "114CUL059", "115CVL035", "115CVL037", "116CUL033", "117CWL008", "118CWL048"),
    *("118CWL050", "20000410_nyt-NEW", "20000419_apw_eng-NEW", "602CZL285", "A1.E2-NEW"),
    *("Article247_328", "Article247_400", "Article247_66", "HistoryGreek", "VOL15_3"),
    *("chapter-10", "lw1"),
)


def build(folder: Path | None) -> Corpus:
    names = "(?:" + "|".join(map(re.escape, DOCUMENTS)) + ")"
    skeletons = PROPBANK.read(folder, rf"data/oanc/masc/written/00/{names}\.gold_skel")
    trees = MASC.read(folder, rf"1/ptb/{names}\.mrg")
    corpus = Corpus()
    for name in DOCUMENTS:
        skeleton = read_skeleton(skeletons.get(f"data/oanc/masc/written/00/{name}.gold_skel", ""))
        sentences = _leaves(trees.get(f"1/ptb/{name}.mrg", ""))
        if not skeleton or not sentences:
            corpus.losses["documents missing from an archive"].append(name)
            continue
        if len(skeleton) != len(sentences):
            corpus.losses["documents whose sentence counts differ"].append(name)
            continue
        pairs = []
        for number, (words, rows) in enumerate(zip(sentences, skeleton, strict=True), 1):
            if len(words) == len(rows):
                pairs.append((words, rows))
            else:
                corpus.losses["sentences whose token counts differ"].append(f"{name} #{number}")
        document = document_of_words(words for words, _ in pairs)
        document.id = name
        for sentence, (_, rows) in zip(document.sentences, pairs, strict=True):
            try:
                read_labels(document.text, sentence, rows)
            except InputError as error:
                sentence.partial = True
                place = f"{name} at character {sentence.start}: {error}"
                corpus.losses["sentences' labels with malformed columns"].append(place)
        corpus.splits["test"].append(document)
    return corpus


def _leaves(trees: str) -> list[list[str]]:
    """The words of each Penn tree, without traces."""
    sentences: list[list[str]] = []
    depth = 0
    for match in re.finditer(r"\(([^\s()]+)\s+([^\s()]+)\s*\)|[()]", trees):
        if match[0] == "(":
            if depth == 0:
                sentences.append([])
            depth += 1
        elif match[0] == ")":
            depth -= 1
        elif match[1] != "-NONE-" and depth > 0:
            sentences[-1].append(PENN_BRACKETS.get(match[2], match[2]))
    return sentences
