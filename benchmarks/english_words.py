"""Write the list of English words that the splitter ships, from the training texts."""

import os
import re
from collections import Counter
from pathlib import Path

import harness

import rolecall.lang.en
from rolecall.corpora.archives import NEWS, POLICIES, RECIPES, WIKIPEDIA
from rolecall.lexicon.rolesets import FILE_NAME, load_rolesets

TEXTS = {
    NEWS: r"Texts-SeparatedByReadingLevel/Adv-Txt/.*\.txt",
    WIKIPEDIA: r"(test|tune|validation)\.tsv",
    POLICIES: r"Policies/.*\.md",
    RECIPES: r"content/.*\.md",
}
WORD = re.compile(r"(?<![^\s(\"“])[a-z]{2,20}(?=[,.;:!?)\"”]*(?:\s|$))")

if __name__ == "__main__":
    archives = harness.start(__doc__).archives
    texts = harness.training_texts(archives)
    for archive, pattern in TEXTS.items():
        for text in archive.read(archives, pattern).values():
            texts += [line.partition("\t")[0] for line in text.splitlines()]
    counts = Counter(word for text in texts for word in WORD.findall(text))
    rolesets = load_rolesets(harness.corpus("ewt", archives) / FILE_NAME)
    lemmas = {alias.lemma for roleset in rolesets for alias in roleset.aliases}
    # A rare short word is mostly an abbreviation, a slip or foreign.
    words = {word for word, count in counts.items() if count >= max(8 - len(word), 1)}
    words |= set(filter(WORD.fullmatch, lemmas))
    shipped = Path(rolecall.lang.en.__file__).with_name("words.txt")
    harness.write_lines(harness.size(shipped, Path(os.devnull)), sorted(words))
    harness.report("Words", f"{len(words):,}")
