"""How well text is split, on documents laid out in several ways.

`train` is what the rules were tuned on: EWT's training documents and every other Markdown file.
"""

import re
import textwrap
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from random import Random

import harness
from harness import report
from languages import UP
from markdown_it import MarkdownIt

from rolecall.corpora.archives import POLICIES, RECIPES
from rolecall.document import Document
from rolecall.evaluation.scoring.tallies import Tally
from rolecall.formats.documents import jsonl
from rolecall.lang.languages import ENGLISH, MULTILINGUAL
from rolecall.text.broken import whole_word

Paragraphs = list[list[str]]
"""A document, as the sentences of each of its paragraphs, headings and items."""


def wrapped(width: int) -> Callable[[str], str]:
    return lambda text: textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)


LAYOUTS = {
    "as it is": (str, "\n\n"),
    "a line a paragraph": (str, "\n"),
    "wrapped at 72": (wrapped(72), "\n\n"),
    "wrapped at 72, no blank lines": (wrapped(72), "\n"),
    "wrapped at 40, no blank lines": (wrapped(40), "\n"),
}


def treebank_paragraphs(document: Document) -> Paragraphs:
    paragraphs: Paragraphs = []
    for sentence in document.sentences:
        if not paragraphs or document.text[sentence.start - 1] == "\n":
            paragraphs.append([])
        paragraphs[-1].append(" ".join(document.text[sentence.start : sentence.end].split()))
    return paragraphs


def markdown_paragraphs(source: str) -> Paragraphs:
    """As a browser copies the page: items keep their marks, and other markup goes."""
    paragraphs, mark = [], ""
    for node in MarkdownIt().parse(re.sub(r"(?s)\A---.*?\n---", "", source)):
        if node.type == "list_item_open":
            mark = f"{node.info}{node.markup} "
        elif node.type == "inline":
            parts = (" " if "break" in c.type else c.content for c in node.children or ())
            if words := "".join(parts).split():
                paragraphs.append([mark + " ".join(words)])
            mark = ""
    return paragraphs


def ends(paragraphs: Paragraphs, layout: str) -> tuple[str, set[int], set[int]]:
    """The text in a layout, with the true and the found ends of its sentences."""
    lay_out, between = LAYOUTS[layout]
    # Wrapping turns a space into a newline, so it moves no offset.
    text = between.join(lay_out(" ".join(paragraph)) for paragraph in paragraphs)
    true, position = set(), 0
    for paragraph in paragraphs:
        for sentence in paragraph:
            true.add(position + len(sentence))
            position += len(sentence) + 1
        position += len(between) - 1
    return text, true, {sentence.end for sentence in ENGLISH.segment(text)}


def score(documents: list[Paragraphs], layout: str, *, lines_only: bool = False) -> str:
    """With `lines_only`, only the ends of lines that no stop settles are scored."""
    tally = Tally()
    for paragraphs in documents:
        text, true, found = ends(paragraphs, layout)
        if lines_only:
            open_ends = {match.end() for match in re.finditer(r"[^.!?)\"”\n](?=\n)", text)}
            true, found = true & open_ends, found & open_ends
        tally.add(len(true & found), len(true), len(found))
    return f"{tally.f1:.1f} (precision {tally.precision:.1f}, recall {tally.recall:.1f})"


def broken_words(documents: list[Document]) -> Iterator[tuple[str, float]]:
    """Break each long word at a random place, and each compound at its hyphen."""
    random, text = Random(0), " ".join(document.text for document in documents)
    words = re.findall(r"(?<= )[A-Za-z][a-z]{5,}(?= )", text)
    cuts = [random.randint(2, len(word) - 3) for word in words]
    mended = [
        _read(f"{w[:cut]}-\n{w[cut:]}") == _read(w) for w, cut in zip(words, cuts, strict=True)
    ]
    yield "words mended", 100 * sum(mended) / len(mended)
    compounds = [c for c in re.findall(r"(?<= )\w\w+-\w\w+(?= )", text) if len(_read(c)) > 1]
    kept = [_read(compound.replace("-", "-\n")) == _read(compound) for compound in compounds]
    yield "compounds kept apart", 100 * sum(kept) / len(kept)


def _read(text: str) -> list[str]:
    return [whole_word(word) for sentence in ENGLISH.segment(text) for word in sentence.words]


def other_languages(archives: Path | None) -> Iterator[tuple[str, str]]:
    """Identification of each sentence alone, which is the hardest case, and splitting of all."""
    for path, content in UP.read(archives, r".*-dev\.conllu").items():
        name, blocks = path.partition("/")[0], content.strip().split("\n\n")
        texts = [_untokenised(re.findall(r"(?m)^\d+\t([^\t]+)", block)) for block in blocks]
        count = sum(not ENGLISH.prepare(Document(text)).sentences for text in texts)
        yield f"{name} dev, passed over", f"{count:,} of {len(texts):,}"
        true = {end - 1 for end in accumulate(len(text) + 1 for text in texts)}
        found = {sentence.end for sentence in MULTILINGUAL.segment(" ".join(texts))}
        if "English" not in name:
            f1 = 200 * len(true & found) / (len(true) + len(found))
            yield f"{name} dev, F1 of sentence ends", f"{f1:.1f}"


def _untokenised(words: list[str]) -> str:
    """These files have no raw text, and write Chinese with Latin stops."""
    text = re.sub(r" (?=[,.;:!?)])|(?<=[(¿¡]) ", "", " ".join(words))
    if re.search("[一-鿿]", text):
        return re.sub(r"\.$", "。", text.replace(" ", ""))
    return re.sub(r'" (.*?) "', r'"\1"', text)


def markdown(archives: Path | None) -> list[Paragraphs]:
    files = POLICIES.read(archives, r"Policies/.*\.md") | RECIPES.read(archives, r"content/.*\.md")
    return list(map(markdown_paragraphs, files.values()))


if __name__ == "__main__":
    arguments = harness.start(__doc__, ("train", "dev"))
    pages = markdown(arguments.archives)
    for split in arguments.only:
        documents = jsonl.load(harness.corpus("ewt", arguments.archives) / f"{split}.jsonl")
        treebank = list(map(treebank_paragraphs, documents))
        for layout in LAYOUTS:
            report(f"EWT {split}, {layout}", score(treebank, layout))
        for layout in list(LAYOUTS)[1:]:
            half = pages[split == "dev" :: 2]
            report(f"Markdown {split}, {layout}", score(half, layout, lines_only=True))
        for name, percentage in broken_words(documents):
            report(f"EWT {split}, {name}", f"{percentage:.1f}%")
    for name, figure in other_languages(arguments.archives):
        report(name, figure)
