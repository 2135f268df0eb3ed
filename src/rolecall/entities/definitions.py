"""Short names that a text defines in brackets: `Acme Inc. ("Licensee")`, `the Red Cross (RC)`."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from rolecall.entities.mentions import Mention
from rolecall.lang.en import referring

_BRACKETS = re.compile(r"\([^()]{2,120}\)")
_QUOTED = re.compile(r"""(?:["“‘]|(?<!\w)')[*_]*(\w[^"“”‘’']{0,50}?)[,.]?[*_]*["”’']""")
_ACRONYM = re.compile(r"\(([A-Z][A-Za-z&.]{0,6}[A-Z]\.?)\)")
_LAST_WORD = re.compile(r"(\w+)\W*\Z")
_REACH = 16
"""How many mentions may describe a party, between its name and its term."""


def definitions(text: str, mentions: Sequence[Mention]) -> dict[int, list[str]]:
    """The terms that stand for each mention that has any."""
    found: dict[int, list[str]] = {}
    starts, defined_until = [mention.start for mention in mentions] if "(" in text else [], 0
    for brackets in _BRACKETS.finditer(text) if starts else ():
        acronym = _ACRONYM.fullmatch(text, *brackets.span())
        terms = [acronym[1]] if acronym else _QUOTED.findall(text, *brackets.span())
        first, stop = (bisect_left(starts, edge) for edge in brackets.span())
        if not terms or not first:
            continue
        near = range(max(defined_until, first - _REACH), first)
        before = [i for i in near if mentions[i].sentence == mentions[first - 1].sentence]
        for term in terms:
            find = _spelled_out if acronym else _party
            owner = find(text, mentions, before, brackets.start(), " ".join(term.lower().split()))
            if owner is not None:
                found.setdefault(owner, []).append(term)
        defined_until = defined_until if acronym else stop
    return found


def _adjacent(text: str, mention: Mention, bracket: int) -> bool:
    return mention.end <= bracket <= mention.end + 4 and not text[mention.end : bracket].strip(
        " .,*_\n"
    )


def _spelled_out(
    text: str, mentions: Sequence[Mention], before: list[int], bracket: int, term: str
) -> int | None:
    """The phrase just before, if it begins as the acronym does and has its letters in order."""
    for index in before:
        mention = mentions[index]
        if _adjacent(text, mention, bracket) and mention.words[0][:1] == term[0]:
            letters = iter(mention.name.lower())
            if all(letter in letters for letter in term if letter.isalpha()):
                return index
    return None


def _party(
    text: str, mentions: Sequence[Mention], before: list[int], bracket: int, term: str
) -> int | None:
    """A name that opens a description, or else the one just before.

    In `the software of Acme (the "Program")` the term is not Acme's, so it must be a party's,
    or like the name, unless the name stands where a contract lists its parties.
    """
    is_party = term.rpartition(" ")[2] in referring.PARTIES
    for place, index in enumerate(before):
        mention = mentions[index]
        is_described = text.startswith(",", mention.end) or text.startswith(".,", mention.end)
        is_adjacent = _adjacent(text, mention, bracket)
        if mention.form != "name" or not (is_described or is_adjacent):
            continue
        lead = _LAST_WORD.search(text, max(mention.start - 40, 0), mention.start)
        is_listed = lead is not None and lead[1].lower() in referring.PARTY_OPENERS
        is_first = all(mentions[other].form == "group" for other in before[:place])
        if term.split()[0] == mention.words[0] or (is_party and (is_listed or is_first)):
            return index
        if is_adjacent and (
            (is_party and not _is_described_thing(mentions, before[:place], mention))
            or (is_listed and is_first)
            or _spelled_out(text, mentions, [index], bracket, term) is not None
        ):
            return index
    return None


def _is_described_thing(mentions: Sequence[Mention], before: list[int], name: Mention) -> bool:
    """Whether the name only ends another's description, as in "a subsidiary of Acme"."""
    return any(
        mentions[index].opener in referring.INDEFINITE
        and mentions[index].token in name.governors[:2]
        for index in before
    )
