"""Who says "I": the speaker of its quotation, or else the document's author."""

from collections import defaultdict
from collections.abc import Sequence

from rolecall.entities.mentions import Mention
from rolecall.lang.en import referring

_REACH = 8
"""How many mentions before or after a quotation its speaker may stand."""


def speakers(mentions: Sequence[Mention]) -> dict[int, int | None]:
    """For each "I", the mention that it stands for, or None outside any quotation.

    In a quotation with no clear speaker, that is the quotation's first "I". Those outside come
    first, as one of them may be a speaker.
    """
    quotations: defaultdict[int, list[int]] = defaultdict(list)
    for index, mention in enumerate(mentions):
        quotations[mention.quotation].append(index)
    found: dict[int, int | None] = {}
    for number, inside in sorted(quotations.items()):
        own = [
            i
            for i in inside
            if mentions[i].form == "pronoun" and mentions[i].key == referring.SPEAKER
        ]
        if own:
            speaker = _speaker(mentions, inside[0], inside[-1], own[0]) if number else None
            found |= dict.fromkeys(own, speaker)
    return found


def _speaker(mentions: Sequence[Mention], first: int, last: int, unknown: int) -> int:
    """One who speaks in the quotation's first or last sentence, or else in the one before."""
    opening, closing = mentions[first], mentions[last]

    def nearest(places: range, sentence: int) -> int | None:
        for place in places:
            mention = mentions[place]
            is_near = mention.sentence == sentence
            is_near &= opening.paragraph <= mention.paragraph <= closing.paragraph
            if is_near and mention.speaks and not mention.quotation:
                return place
        return None

    before = range(first - 1, max(first - 1 - _REACH, -1), -1)
    after = range(last + 1, min(last + 1 + _REACH, len(mentions)))
    for places, sentence in (
        (before, opening.sentence),
        (after, closing.sentence),
        (before, opening.sentence - 1),
    ):
        if (place := nearest(places, sentence)) is not None:
            speaker = mentions[place]
            is_one = speaker.form != "group" and not speaker.tag.endswith("S")
            return place if is_one and speaker.key != referring.IT else unknown
    return unknown
