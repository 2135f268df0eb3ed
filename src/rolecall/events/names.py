"""A participant's bare name, which a table can be grouped by."""

from rolecall.document import Document
from rolecall.events import words as w
from rolecall.events.passage import Passage

_EDGES = frozenset((",", ";", ":", ".", "-", "--", "–", "—", "and", "or"))


class Names:
    """Reads participants of one document, with its `clusters` if it has any."""

    def __init__(self, document: Document) -> None:
        self._names: dict[tuple[int, int], str] = {}
        for cluster in document.clusters or ():
            mentions = {(a, b): " ".join(document.text[a:b].split()) for a, b in sorted(cluster)}
            named = [text for text in mentions.values() if text.lower() not in w.PRONOUNS]
            if named:
                # A proper name is capitalised throughout, as "The firm" is not.
                proper = (n for n in named if all(word[0].isupper() for word in n.split()))
                name = next(proper, named[0]).removesuffix("'s").removesuffix("’s")
                pronouns = (span for span, text in mentions.items() if text.lower() in w.PRONOUNS)
                self._names |= dict.fromkeys(pronouns, name)

    def bare(self, passage: Passage, first: int, stop: int) -> str:
        """The tokens on one line, less a preposition or a possessive ending."""
        words, tags = passage.words, passage.tags
        if stop - first > 1:
            first = min(first + _preposition(passage, first), stop - 1)
            while stop - first > 1 and (words[stop - 1] in _EDGES or tags[stop - 1] == "POS"):
                stop -= 1
        return self.resolved(passage, first, stop)

    def resolved(self, passage: Passage, first: int, stop: int) -> str:
        """The tokens on one line, or the name that a pronoun stands for."""
        if self._names and stop - first == 1:
            token = passage.tokens[first]
            return self._names.get((token.start, token.end), token.text)
        return passage.read(first, stop)


def _preposition(passage: Passage, first: int) -> int:
    """How many tokens lead into the phrase without being part of it."""
    word, tag, following = passage.words[first], passage.tags[first], passage.tags[first + 1]
    if tag[:2] in ("DT", "NN", "PR"):
        return 0
    if length := passage.phrase_at(first, w.COMPOUND_PREPOSITIONS):
        return length
    if word in w.APPROXIMATIONS and following in ("CD", "$", "JJS", "IN") and word != "at":
        return 0
    if word == "to":
        return not following.startswith(("VB", "RB")) or following in ("VBG", "VBN")
    is_preposition = tag in ("IN", "ADP") or (not tag and word in ("by", "of", "from", "for"))
    is_least = word == "at" and following in ("JJS", "RBS")
    return is_preposition and word not in w.TELLING_PREPOSITIONS and not is_least
