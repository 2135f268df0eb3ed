"""Made-up sentences in constructions that a user might teach. They are model-labelled.

A template's `{slots}` are filled from two lists that share no phrase: one for the sentences that
are taught, and one for fresh ones. `ROLE:` marks an argument, and `V:` the predicate.
"""

import re
from random import Random
from typing import NamedTuple

from rolecall.document import Document, Frame, document_of_words, make_argument, make_predicate

# In each, the taught phrases come before the bar, and the fresh ones after it.
_FILLERS = {
    "person": "Dana, my boss, the intern, Luis, our landlord, Aunt Jo, the new hire, Mr. Chen"
    "| Omar, her cousin, the coach, Beth, a client, the night manager, Dr. Ruiz, his sister",
    "group": "the team, me, his wife, all the parents, Nina, the vendor"
    "| us, the whole class, Theo, her lawyer, both roommates, the organisers",
    "item": "the agenda, a photo, the new address, two links, a copy of the lease, the slides"
    "| the receipt, a map, three drafts, the guest list, a scan of the form, the password",
    "time": "yesterday, on Friday, this morning, last week, at noon"
    "| today, on Monday, last night, in March, two days ago",
    "patient": "Pt, Patient, Resident, Mother, Male in bed 4, Mrs. Hale"
    "| Client, Child, Elderly female, Mr. Obi, Pt in room 9, Father",
    "symptom": "chest pain, nausea, a dry cough, pain in the left knee, dizziness, blurred vision"
    "| headache, back spasms, numbness in both feet, a sore throat, fatigue, mild cramps",
    "since": "since Monday, for two days, at night, after meals"
    "| since surgery, for a week, in the morning, during exercise",
    "place": "on the shelf, beside the door, under the stairs, in the corner, above the desk"
    "| behind the barn, near the window, on the top step, between the beds, at the far end",
    "thing": "a brass lamp, an old clock, two wooden crates, a small mirror, the family Bible"
    "| a rusty bicycle, three portraits, a heavy coat, an empty cage, the missing key",
    "goods": "500 shares, the wheat, ten barrels, its bonds, the copper, two lots"
    "| the barley, 80 contracts, their stake, the timber, six tonnes, some gold",
    "price": "at $ 12, at 40 cents each, at par, at $ 3 a unit, at a discount, at 98"
    "| at $ 75, at 15 euros apiece, at cost, at $ 9 a pound, at a premium, at 101",
    "app": "Slacked/slack.01, WhatsApped/whatsapp.01, AirDropped/airdrop.01, DMed/dm.01",
    "rests": "stood/stand.01, sat/sit.01, lay/lie.01| hung/hang.01, stood/stand.01, lay/lie.01",
    "trades": "bought/buy.01, sold/sell.01, offered/offer.01"
    "| sold/sell.01, purchased/purchase.01, acquired/acquire.01",
}

CONSTRUCTIONS = {
    "shorthand": [
        "ARG0:{patient} V:c/o/complain.01 ARG1:{symptom} .",
        "ARG0:{patient} V:c/o/complain.01 ARG1:{symptom} ARGM-TMP:{since} .",
        "ARGM-TMP:{time} , ARG0:{patient} V:c/o/complain.01 ARG1:{symptom}",
    ],
    "new-verbs": [
        "ARG0:{person} V:{app} ARG2:{group} ARG1:{item} .",
        "ARG0:{person} V:{app} ARG2:{group} ARG1:{item} ARGM-TMP:{time} .",
    ],
    "inversion": [
        "ARG2:{place} V:{rests} ARG1:{thing} .",
        "ARGM-TMP:{time} , ARG2:{place} V:{rests} ARG1:{thing} .",
    ],
    "new-role": [
        "ARG0:{person} V:{trades} ARG1:{goods} PRICE:{price} .",
        "ARG0:{person} V:{trades} ARG1:{goods} PRICE:{price} ARGM-TMP:{time} .",
        "ARGM-TMP:{time} ARG0:{person} V:{trades} ARG1:{goods} PRICE:{price} .",
    ],
}


class _Span(NamedTuple):
    role: str
    first: int
    stop: int


def examples(construction: str, count: int, *, fresh: bool) -> list[Document]:
    """Different sentences, each with the one frame of the construction."""
    random, found = Random(0), dict[str, Document]()
    while len(found) < count:
        document = _filled(random.choice(CONSTRUCTIONS[construction]), random, fresh)
        found[document.text] = document
    return list(found.values())


def _filled(template: str, random: Random, fresh: bool) -> Document:
    def filler(slot: re.Match[str]) -> str:
        return random.choice(_FILLERS[slot[1]].split("| ")[-1 if fresh else 0].split(", "))

    words: list[str] = []
    spans = []
    for part in template.split():
        role, _, phrase = re.sub(r"{(\w+)}", filler, part).rpartition(":")
        if role == "V":
            index = len(words)
            phrase, _, roleset = phrase.rpartition("/")
        elif role:
            spans.append(_Span(role, len(words), len(words) + len(phrase.split())))
        words += phrase.split()
    words[0] = words[0][0].upper() + words[0][1:]
    document = document_of_words([words])
    (sentence,) = document.sentences
    predicate = make_predicate(sentence.tokens, index, roleset)
    predicate.lemma, predicate.kind = roleset.partition(".")[0], "verb"
    arguments = [make_argument(document.text, sentence.tokens, *span) for span in spans]
    sentence.frames = [Frame(predicate, arguments)]
    return document
