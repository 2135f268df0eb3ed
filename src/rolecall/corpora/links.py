"""Making the role data that ships, from PropBank's frame files.

    python -m rolecall.corpora.links [FOLDER_OF_ARCHIVES]

Only facts are taken. PropBank's descriptions are its authors' text, and none is kept.
"""

import re
import sys
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element

from rolecall.corpora.corpus import Corpus
from rolecall.corpora.frames import roleset_elements
from rolecall.lexicon.links import PATH, Links, RoleLinks, save_links

# VerbNet's roles, and what each means to a reader. The rest say no more than the role's number.
_THEMATIC = {
    **dict.fromkeys(("Agent", "Causer", "Affector", "Actor"), "doer"),
    **dict.fromkeys(("Theme", "Patient", "Pivot", "Reflexive"), "thing"),
    **dict.fromkeys(("Co-Theme", "Co-Patient"), "other thing"),
    **dict.fromkeys(("Eventuality", "Subeventuality", "Predicate", "Proposition"), "action"),
    **dict.fromkeys(("Cause", "Precondition"), "reason"),
    **dict.fromkeys(("Result", "Product"), "result"),
    **dict.fromkeys(("Extent", "Value"), "amount"),
    **dict.fromkeys(("Axis", "Circumstance"), ""),
    "Asset": "price",
    "Attribute": "attribute",
    "Beneficiary": "beneficiary",
    "Co-Agent": "partner",
    "Destination": "destination",
    "Duration": "time",
    "Experiencer": "experiencer",
    "Goal": "goal",
    "Initial_Location": "origin",
    "Initial_State": "start",
    "Instrument": "instrument",
    "Location": "place",
    "Manner": "instrument",
    "Material": "material",
    "Recipient": "recipient",
    "Source": "source",
    "Stimulus": "stimulus",
    "Topic": "topic",
    "Trajectory": "path",
}
_FUNCTIONS = {
    **dict.fromkeys(("DIR", "SRC"), "source"),
    **dict.fromkeys(("PRD", "ADJ"), "attribute"),
    "CAU": "reason",
    "COM": "partner",
    "EXT": "amount",
    "GOL": "goal",
    "LOC": "place",
    "MNR": "instrument",
    "PAG": "doer",
    "PPT": "thing",
    "PRP": "purpose",
    "TMP": "time",
}
# GOL, DIR and VSP each cover several things, which the opening words of a description tell apart.
_CUES = {
    "price": r"(asking )?(price|cost|money|fee|salary|wages?|payment)\b(?!.*\b(for what|source)\b)",
    "amount": r"(amount|value|ext\b|extent)",
    "beneficiary": r"benef[ai]c",
    "recipient": r"(recipient|receiver|hearer|listener|audience|addressee|buyer|\w+ given to)",
    "start": r"start(ing)? (point|state)",
    "result": r"end(ing)? state",
    "end": r"end(ing)? ?point",
    "place": r"(place|location)\b",
    "destination": r"destination",
    "path": r"(path|direction)\b",
    "source": r"(source|seller|giver)",
}


def build(folder: Path | None) -> dict[str, Links]:
    return {e.get("id", ""): _links(e) for e in roleset_elements(folder, Corpus())}


def _links(roleset: Element) -> Links:
    # An alias such as "make_sale" has a light verb, and only its noun is the predicate.
    aliases = [a.text or "" for a in roleset.iter("alias") if a.get("pos") != "l"]
    links = [*roleset.iter("lexlink"), *roleset.iter("rolelink")]
    roles = {
        f"ARG{number}": _role(role, number)
        for role in roleset.iter("role")
        if (number := role.get("n", "").upper()) != "M"
    }
    return Links(
        list(dict.fromkeys("_".join(alias.lower().split()) for alias in aliases if alias)),
        list(_by_class(links, "verbnet")),
        list(_by_class(links, "framenet")),
        roles,
    )


def _by_class(links: list[Element], resource: str) -> dict[str, str]:
    """Links to VerbNet 3.4 were checked, so older ones count only where there are none."""
    links = [
        link
        for link in links
        if link.get("resource", "").lower() == resource and link.get("class", "").strip("- ")
    ]
    newest = [link for link in links if link.get("version") == "verbnet3.4"]
    return {link.get("class", "").strip(): (link.text or "").strip() for link in newest or links}


def _role(role: Element, number: str) -> RoleLinks:
    links = list(role.iter("rolelink"))
    verbnet = {k: name for k, v in _by_class(links, "verbnet").items() if (name := _spelled(v))}
    framenet = {k: v.capitalize() for k, v in _by_class(links, "framenet").items() if v}
    found = RoleLinks(role.get("f", "").strip().upper(), "", verbnet, framenet)
    found.meaning = _meaning(found, number, role.get("descr", "").strip().lower())
    return found


@cache
def _spelled(name: str) -> str | None:
    """The VerbNet role that a link names, despite slips such as "intial_location"."""
    return next(iter(get_close_matches(name.title(), _THEMATIC, 1, 0.75)), None)


def _meaning(role: RoleLinks, number: str, description: str) -> str:
    thematic = _THEMATIC.get(role.thematic or "", "")
    function = _FUNCTIONS.get(role.function, "")
    cue = next((name for name, words in _CUES.items() if re.match(words, description)), "")
    if thematic == "price" and role.function not in ("VSP", "EXT"):
        thematic = ""  # VerbNet's Asset is also whatever is used or wasted.
    if thematic == "experiencer" and description.startswith(("thing", "fact", "goal")):
        thematic = ""
    if number == "0":
        return thematic if thematic in ("experiencer", "stimulus", "recipient") else ""
    if number == "1":  # VerbNet's Destination is also the wall that is painted.
        if cue in ("price", "recipient", "place"):
            return cue
        return thematic if thematic in ("experiencer", "stimulus", "topic", "recipient") else ""
    if thematic in ("destination", "origin", "place") and cue not in ("price", "recipient"):
        return thematic
    if function in ("purpose", "reason") or thematic in ("", "thing", "doer"):
        return cue or function or thematic
    return cue or ("goal" if (function, thematic) == ("goal", "result") else thematic)


if __name__ == "__main__":
    save_links(build(Path(sys.argv[1]) if sys.argv[1:] else None), PATH)
