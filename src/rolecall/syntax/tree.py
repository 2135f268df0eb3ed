"""Questions to a sentence's Universal Dependencies tree."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property

from rolecall.document import ROOT, Token

_LONGEST_PHRASE = 5


class Tree:
    """Tokens by index. A token with no head is a root, and so is one token of each cycle.

    `words`, `lemmas` and `tags` end with an empty string, so a rule may look one token past
    either end of the sentence.
    """

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.size = tokens, len(tokens)
        self.words = [token.text.lower().replace("’", "'") for token in tokens] + [""]
        lemmas = zip(tokens, self.words, strict=False)
        self.lemmas = [token.lemma.lower() if token.lemma else word for token, word in lemmas]
        self.lemmas.append("")
        self.tags = [token.pos or "" for token in tokens] + [""]
        self.relations = [token.relation or "" for token in tokens] + [""]
        self.heads = [ROOT if token.head is None else token.head for token in tokens]
        self.children: list[list[int]] = [[] for _ in tokens]
        self.top_down: list[int] = []
        """Every token, each after its head."""
        for index, head in enumerate(self.heads):
            (self.top_down if head == ROOT else self.children[head]).append(index)
        for index in self.top_down:
            self.top_down += self.children[index]
        if len(self.top_down) < self.size:
            self._break_cycles()

    def _break_cycles(self) -> None:
        reached = set(self.top_down)
        for index in range(self.size):
            if index not in reached:
                self.children[self.heads[index]].remove(index)
                self.heads[index], below = ROOT, [index]
                for node in below:
                    below += self.children[node]
                reached.update(below)
                self.top_down += below

    def dependents(self, index: int, *relations: str) -> list[int]:
        """The children with one of these relations. `obl` does not find `obl:agent`."""
        return [child for child in self.children[index] if self.relations[child] in relations]

    def child(self, index: int, *relations: str) -> int | None:
        """The first of `dependents`."""
        for child in self.children[index]:
            if self.relations[child] in relations:
                return child
        return None

    def subject(self, index: int) -> int | None:
        found = self.dependents(index, "nsubj", "nsubj:pass", "csubj", "csubj:pass")
        return found[-1] if found else None

    def conjuncts(self, index: int) -> list[int]:
        """The token, and those that are joined to it."""
        found = [index]
        for node in found:
            found += self.dependents(node, "conj")
        return sorted(found)

    def ancestors(self, index: int) -> Iterator[int]:
        while (index := self.heads[index]) != ROOT:
            yield index

    def span(self, index: int) -> tuple[int, int]:
        """The range of the token's subtree, less punctuation that only separates it."""
        return self.trimmed(self._edges[0][index], self._edges[1][index] + 1)

    def trimmed(self, first: int, stop: int) -> tuple[int, int]:
        while stop - first > 1 and self.words[first] in ",;:.-–—)":
            first += 1
        while stop - first > 1 and self.words[stop - 1] in ",;:.-–—(":
            stop -= 1
        return first, stop

    def head_of(self, first: int, stop: int) -> int:
        """The token of a range that is nearest the root, and a word if there is one."""
        return min(range(first, stop), key=self._ranks.__getitem__)

    def match(self, first: int, phrases: Container[str]) -> int:
        """How many tokens the longest of `phrases` that begins here has, or 0."""
        phrase, found = "", 0
        for length, word in enumerate(self.words[first : first + _LONGEST_PHRASE], 1):
            phrase = f"{phrase} {word}" if phrase else word
            if phrase in phrases:
                found = length
        return found

    @cached_property
    def _edges(self) -> tuple[list[int], list[int]]:
        left, right = list(range(self.size)), list(range(self.size))
        for index in reversed(self.top_down):
            if (head := self.heads[index]) != ROOT:
                left[head] = min(left[head], left[index])
                right[head] = max(right[head], right[index])
        return left, right

    @cached_property
    def _ranks(self) -> list[int]:
        ranks = [0] * self.size
        for rank, index in enumerate(self.top_down):
            is_marker = self.relations[index] in ("punct", "case", "cc", "mark")
            ranks[index] = rank + self.size * is_marker
        return ranks
