"""Grouping tokens into sentences. One newline does not end a sentence; a blank line does."""

import re
from collections.abc import Iterator

from rolecall.document import Sentence, Token
from rolecall.layout import Newlines
from rolecall.text.english.tokens import TITLES, tokenise

_PARAGRAPH_BREAK = re.compile(r"(?>\r\n|[\n\r\x85\u2028])[^\n\r]*+[\n\r]|[\f\u2029]")
_STOP = re.compile(r"[.!?…。！？]+")
_EMOTICON = re.compile(r"[:;=][-'^]?[()DPp]+")
_CLOSERS = frozenset([*"\"')]}”’»*", "''"])
_CARRIES_ON = frozenset(",;:)]}")
# After an abbreviation a capital proves nothing, but these words seldom go on a name.
_OPENERS = frozenset(
    "A After All Also An And As At But For He Her His How However I If In It Its My No "
    "Now On Our Please She So Thank Thanks That The Their Then There These They This We "
    "What When Why You".split()
)


def split(text: str, newlines: Newlines) -> Iterator[list[Token]]:
    return (sentence.tokens for sentence in segment(text))


def segment(text: str) -> list[Sentence]:
    return group_sentences(text, list(tokenise(text)))


def group_sentences(text: str, tokens: list[Token]) -> list[Sentence]:
    sentences, first = [], 0
    for index in range(1, len(tokens) + 1):
        if index == len(tokens) or _starts_sentence(text, tokens, first, index):
            sentences.append(
                Sentence(tokens[first].start, tokens[index - 1].end, tokens[first:index])
            )
            first = index
    return sentences


def _starts_sentence(text: str, tokens: list[Token], first: int, index: int) -> bool:
    """Whether token `index` starts a new sentence, where the current one began at `first`."""
    before, token = tokens[index - 1], tokens[index]
    gap = token.start - before.end
    if gap and _PARAGRAPH_BREAK.search(text, before.end, token.start):
        return True
    if before.text[-1].isalnum():
        return False
    word = token.text
    if word in _CARRIES_ON or _STOP.fullmatch(word) or _EMOTICON.fullmatch(word):
        return False
    if word in _CLOSERS and (not gap or _stands_alone(tokens, index)):
        return False

    last = index - 1
    while last > max(first, index - 4) and tokens[last].text in _CLOSERS:
        last -= 1
    stop, is_closed = tokens[last].text, last < index - 1
    if last == first:
        return False
    if _EMOTICON.fullmatch(stop):
        return word[0].isupper() or bool(_STOP.fullmatch(tokens[last - 1].text))
    if not _STOP.fullmatch(stop):
        is_abbreviation = stop.endswith(".") and stop[:-1].lower() not in TITLES
        return is_abbreviation and gap > 0 and word in _OPENERS
    if stop == "." and tokens[last - 1].text.isdigit() and _begins_item(tokens, first, last - 1):
        return False  # The number of a list item.
    if stop[0] in "。！？":
        return True
    if not gap:
        return word.istitle() and len(word) > 1 and not _is_ellipsis(stop)
    if _is_ellipsis(stop) or tokens[last - 1].text == ".":
        return word[0].isupper() and word != "I"
    return not (is_closed and word[0].islower())


def _begins_item(tokens: list[Token], first: int, index: int) -> bool:
    return index == first or tokens[index - 1].text in (":", "*")


def _is_ellipsis(stop: str) -> bool:
    return stop.endswith(("..", "…"))


def _stands_alone(tokens: list[Token], index: int) -> bool:
    """True of a quote with space on both sides, as in text that was tokenised before."""
    return index + 1 == len(tokens) or tokens[index + 1].start > tokens[index].end
