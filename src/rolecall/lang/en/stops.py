"""Which stops end a sentence, within a paragraph that no line breaks."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from rolecall.document import Token
from rolecall.lang.en import abbreviations, citations, lists
from rolecall.lang.en.lines import LIST_MARK
from rolecall.lang.en.words import is_opener

_STOP = re.compile(r"[.!?…。！？]+")
_FACE = re.compile(r"[:;=][-'^]?[()DPp]++|\^_*+\^")
_EMOJI = r"[\U0001f600-\U0001f64f\U0001f910-\U0001f92f👍🎉❤][\ufe0f\U0001f3fb-\U0001f3ff]*+"
_NOTE = r"\[(?:\^[\w-]{1,20}|(?:[a-z]{1,4} ?)?\d[\d,– -]{0,20}|[a-z]|\*+|[a-z]{3,20}\sneeded)\]"
_NOTES = (
    rf"(?:\s?{_NOTE}(?::\d{{1,4}}(?:[–-]\d{{1,4}})?)?){{1,20}}+"
    # A raised number that has lost its height, but not the end of "E18.5".
    r"|(?<=[^\d.][.!?]|[.!?][\"”’)])\d{1,3}+(?:[,–-]\d{1,3}+){0,8}+"
    r"|[⁰¹²³⁴-⁹†‡][⁰¹²³⁴-⁹†‡,˒–⁻]*+"
)
_TAIL = re.compile(
    r"(?P<stops>(?:\s*+[.!?…]++(?!\w))*+)"
    r"(?P<closers>(?:(?!['’]s\b)[\"')\]}”’»*_」』）]|\s++[)\]}”»]|\s++[\"'’]{1,2}+(?=\s|$))*+)"
    rf"(?P<notes>(?:{_NOTES})(?=\s++[^a-z]|$))?"
    rf"(?P<faces>(?:\s*+(?:{_FACE.pattern}|{_EMOJI})(?!\w))*+)"
)
"""What still belongs to a sentence after its stop."""
_SPEECH_VERBS = (
    "added|adds|answered|answers|asked|asks|barked|begged|bellowed|called|continued|cried|cries|"
    "demanded|demands|echoed|enquired|exclaimed|exclaims|gasped|groaned|growled|hissed|inquired|"
    "insisted|interrupted|laughed|moaned|mumbled|murmured|muttered|ordered|pleaded|protested|"
    "repeated|replied|replies|responded|retorted|roared|said|says|screamed|screams|shouted|shouts|"
    "shrieked|sighed|snapped|snarled|sobbed|stammered|suggested|thought|told|tweeted|urged|wailed|"
    "warned|whispered|whispers|wondered|wonders|writes|wrote|yelled|yells"
)
_SPEECH_TAG = re.compile(
    r"(?!(?:He|She|They|We|It|You|The|An?|Then|But|And|Nobody|No|His|Her|My)\b)"
    rf"(?:[^\W\d_a-z][\w.'’-]{{0,30}}\s+){{1,4}}(?:\w{{1,20}}ly\s+|had\s+)?(?:{_SPEECH_VERBS})\b"
    r"(?!\s+(?:that|nothing|he|she|they|it\s+\w|[\"“]))"
)
_BRACKETS = re.compile(r"\([^()]{1,200}\)|\[[^\[\]]{1,200}\]")
_NOTE_ON_A_QUOTE = re.compile(
    r"(?i)(?![(\[](?-i:[A-Z])[^()\[\]]{1,80}\.[)\]])"  # With a capital and a stop, it stands alone.
    r"[(\[](?:emphas[ie]s|citations?|internal|footnotes?|alterations?|quoting|citing|sic)\b"
)
_START = attrgetter("start")
_LAST_CHARACTERS = frozenset(".!?…。！？()DPp^")


def sentences(text: str, tokens: list[Token]) -> Iterator[list[Token]]:
    """Group the tokens of `text`."""
    if not (items := list(lists.items(text))):
        yield from _at_stops(text, tokens, set()) if tokens else ()
        return
    marks = {end for item in items for end in (item.end - 1, item.end)}
    starts = (item.start for item in items if item.is_sentence)
    edges = [0, *(bisect_left(tokens, start, key=_START) for start in starts), len(tokens)]
    for first, stop in pairwise(edges):
        if first < stop:
            yield from _at_stops(text, tokens[first:stop], marks)


def _at_stops(text: str, tokens: list[Token], marks: set[int]) -> Iterator[list[Token]]:
    """`marks` has the offsets at which the stops of a list's numbers may end."""
    brackets = _BRACKETS.finditer(text, tokens[0].start, tokens[-1].end)
    bracket, first, after = next(brackets, None), 0, 0
    for index in [i for i, token in enumerate(tokens[:-1]) if token.text[-1] in _LAST_CHARACTERS]:
        token = tokens[index]
        if index < after or token.end in marks:
            continue
        may_end = _STOP.match(token.text[-1]) or _FACE.fullmatch(token.text)
        if not (tail := may_end and _TAIL.match(text, token.end)):
            continue
        after = bisect_left(tokens, tail.end(), index + 1, key=_START)
        if after == len(tokens):
            break
        while bracket and bracket.end() <= tail.end():
            bracket = next(brackets, None)
        ends_name = text[tokens[index - (token.text == ".")].start].isupper()
        if bracket and bracket.start() < token.start:
            # An aside or a citation. One that is a sentence of its own can hold several.
            is_cited = ends_name and not is_opener(tokens[after].text)
            if is_cited or tokens[first].start < bracket.start():
                continue
        if ends_name and citations.goes_on(text, tokens[first].start, token.end):
            continue
        if token.text not in ("Id.", "Ibid.") and _is_mark(text, tokens, first, index):
            continue
        if _ends_sentence(text, tokens[index - 1], token, tail, tokens[after : after + 2]):
            yield tokens[first:after]
            first = after
    if first < len(tokens):
        yield tokens[first:]


def _is_mark(text: str, tokens: list[Token], first: int, stop: int) -> bool:
    """Whether a stop is that of an item's number, or has no word before it to end."""
    if stop == first:
        return True
    if tokens[stop].text != "." or not LIST_MARK.match(text, tokens[stop - 1].start):
        return False
    before = tokens[stop - 2].text
    return (
        stop - 1 == first
        or before in (":", ";", "*")
        or (stop - 2 == first and not before[0].isalnum())
    )


def _ends_sentence(
    text: str, before: Token, stop: Token, tail: re.Match[str], following: list[Token]
) -> bool:
    word, start = following[0].text, following[0].start
    if word[0] in ",;:)]}" or _STOP.fullmatch(word):
        return False
    if stop.text[0] in "。！？" or tail["faces"]:
        return True
    if _FACE.fullmatch(stop.text):
        return word[0].isupper()
    is_closed, is_spaced = bool(tail["closers"] or tail["notes"]), start > tail.end()
    if not _STOP.fullmatch(stop.text) and not tail["stops"]:
        if word in ('"', "“", "‘"):
            return is_spaced and is_opener(following[-1].text) and stop.text not in ("v.", "e.g.")
        if stop.text in ("Defs.", "Pls.", "Bros.") and tail["closers"] in ("'", "’"):
            return False
        if is_closed and word[0].isupper():
            return is_spaced and (tail["closers"] != ")" or is_opener(word))
        return is_spaced and abbreviations.ends_sentence(before.text, stop.text, word)
    stops = (stop.text + tail["stops"]).replace("…", "...")
    is_ellipsis = stops[-1] == "." and stops.count(".") > 1
    if not is_spaced:
        return word.istitle() and len(word) > 1 and not is_ellipsis
    if is_ellipsis and not is_closed:
        # Three spaced dots stand for words left out of a quotation, often before a name.
        is_name = stops.split() == [".", ".", "."] and not is_opener(word)
        hesitates = word == "I" and before.text.istitle()  # "Well... I did."
        return (word[0].isupper() or word == "[") and not (is_name or hesitates)
    if _NOTE_ON_A_QUOTE.match(text, start):
        return False
    if tail["closers"] and stops[-1] != "." and _SPEECH_TAG.match(text, start):
        return False
    if stops == "!" and before.text in ("Yahoo", "Jeopardy"):
        return is_opener(word)
    if stops == "!" and before.text.istitle() and word.islower():  # "Oh! how", "Oliver! opened"
        return False
    return not (is_closed and word[0].islower())
