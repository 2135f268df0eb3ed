"""Sentences and tokens of any language but English, by libraries.

ICU finds words, in unspaced scripts too, and the stops that may end a sentence. It knows few
abbreviations, so sentencex is asked about each full stop. Given a whole paragraph, sentencex would
join all the sentences that follow an unpaired quotation mark.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

import regex

from rolecall.document import Token
from rolecall.lang.en.lines import LIST_MARK, paragraphs
from rolecall.lang.en.tokens import CHUNK, LITERAL, RAISED
from rolecall.layout import Newlines
from rolecall.text.broken import BREAK
from rolecall.text.excerpt import Edit, Excerpt

_BROKEN_WORD = regex.compile(rf"(?<=\p{{Ll}}){BREAK}(?!(?:und|oder|en|of)\s)(?=\p{{Ll}})")
_WHOLE = regex.compile(
    rf"(?:https?://|www\.)[!-~]{{0,2000}}[a-zA-Z0-9/]|{LITERAL}++|[{RAISED}]++"
    r"|(?a:\b[\w.+-]{1,64}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+){1,8})"
)
_ELISION = regex.compile(r"(?i)(?:\p{L}{1,2}|\p{L}{1,6}(?:qu|ll|st))['’](?=[haeiouyàâéèêîôœ])")
_ELIDING = ("ca", "fr", "it")
_TAIL = regex.compile(rf"(?<=[.!?。])(?:[{RAISED}]|\[\d{{1,3}}\]| »(?!\w))++")
"""Footnotes' marks, and French's closing quote. As spaces, ICU leaves them with their sentence."""
_GOES_ON = regex.compile(r"\p{Ll}|[,;:)]")
_INITIAL = regex.compile(r"(?<!\S)\p{Lu}\.\Z")
_ORDINAL = regex.compile(r"(?<!\S)\d\d?\.\Z")
_REACH = 30


def split(language: str, text: str, newlines: Newlines) -> Iterator[list[Token]]:
    """The tokens of each sentence."""
    for start, end, marks in paragraphs(text, newlines):
        breaks = (found.span() for found in _BROKEN_WORD.finditer(text, start, end))
        paragraph = Excerpt(text, start, end, [Edit(*s) for s in sorted([*marks, *breaks])])
        # ICU ends a sentence at any newline, and takes no half of a surrogate pair.
        plain = regex.sub(r"\p{Cs}", "\ufffd", regex.sub(r"[\s\p{Cc}]", " ", paragraph.text))
        for first, stop in _sentences(language, plain):
            spans = _with_inner_stops(plain, list(_words(language, plain, first, stop)))
            if tokens := [Token(paragraph.text[left:right], left, right) for left, right in spans]:
                yield paragraph.restore(tokens)


def _sentences(language: str, text: str) -> Iterator[tuple[int, int]]:
    from icu4py.breakers import SentenceBreaker

    text, first = _TAIL.sub(lambda tail: " " * len(tail[0]), text), 0
    for _, end in _spans(SentenceBreaker(text, language), 0):
        if end == len(text) or _ends_sentence(language, text, first, end):
            yield first, end
            first = end


def _ends_sentence(language: str, text: str, first: int, end: int) -> bool:
    import sentencex

    before = text[max(first, end - _REACH) : end].strip()
    after = text[end : end + _REACH].lstrip()
    if not before.endswith("."):
        return not _GOES_ON.match(after)
    if _INITIAL.search(before) or LIST_MARK.fullmatch(before):
        return False
    if language == "de" and _ORDINAL.search(before):  # Its nouns have capitals: "im 6. Stock".
        return False
    last = " ".join(regex.sub(r"[\p{Ps}\p{Pi}\p{Pf}\"']", "", before).split()[-2:])
    if not (following := regex.search(r"\w+\.?", after)):
        return True
    parts = sentencex.segment(language, f"{last} {following[0]}")
    return bool(parts[-1].strip() == following[0])


def _words(language: str, text: str, first: int, stop: int) -> Iterator[tuple[int, int]]:
    for chunk in (match for match in CHUNK.finditer(text, first, stop) if match["chunk"]):
        start = chunk.start()
        for whole in _WHOLE.finditer(text, *chunk.span()):
            yield from _plain_words(language, text, start, whole.start())
            yield whole.span()
            start = whole.end()
        yield from _plain_words(language, text, start, chunk.end())


def _plain_words(language: str, text: str, first: int, stop: int) -> Iterator[tuple[int, int]]:
    from icu4py.breakers import WordBreaker

    for start, end in _spans(WordBreaker(text[first:stop], language), first):
        if language in _ELIDING and (elided := _ELISION.match(text, start, end)):
            yield start, (start := elided.end())
        yield start, end


def _with_inner_stops(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """A full stop that ends no sentence is its word's, as in the English that the model learned."""
    last = max((start for start, _ in spans if text[start].isalpha()), default=0)
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        is_inner = joined and start < last and text[start:end] == "." and text[end] != "."
        if is_inner and joined[-1][1] == start and text[start - 1].isalnum():
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _spans(parts: Iterable[str], start: int) -> Iterator[tuple[int, int]]:
    """ICU's own offsets count UTF-16 units."""
    return pairwise(accumulate(map(len, parts), initial=start))
