"""The verb group: the modals, auxiliaries and adverbs that stand before a verb."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from rolecall.document import Argument
from rolecall.events import words as w
from rolecall.events.passage import Passage
from rolecall.roles import is_modifier

Form = Literal["finite", "to", "bare", "ing", "participle", "nominal"]

_FORMS: dict[str, Form] = {"VB": "bare", "VBG": "ing", "VBN": "participle"}
_LONGEST = 12


@dataclass(slots=True)
class Group:
    start: int
    form: Form
    """That of its first verb."""
    members: list[int] = field(default_factory=list)
    """The tokens before the verb, nearest first."""
    modal: str | None = None
    link: str | None = None
    """The word before a "to" inside the group: "has" in "has to pay"."""
    opening: str = ""
    """Its words in the line that opens a list, for an item of that list."""
    past: bool = False
    passive: bool = False
    perfect: bool = False
    inverted: bool = False
    """Whether the subject stands inside it, as in "did Acme pay"."""


def form_of(tag: str) -> Form:
    return _FORMS.get(tag, "nominal" if tag.startswith(("N", "J", "ADJ")) else "finite")


def read_group(passage: Passage, verb: int, form: Form, arguments: Sequence[Argument]) -> Group:
    """Walk left from a verb of the given form, stepping over its own arguments where need be."""
    words, tags = passage.words, passage.tags
    group = Group(verb, form, past=tags[verb] == "VBD", passive=form == "participle")
    index, crossed = passage.before(verb), None
    while index >= 0 and len(group.members) < _LONGEST:
        word, tag = words[index], tags[index]
        is_adverb = word in w.GROUP_ADVERBS or tag == "RB" or (word, words[index + 1]) == _NO_LONGER
        # Without tags, any verb may be one that an auxiliary governs.
        is_open = group.form != "finite" or (not tags[verb] and not group.modal)
        if is_adverb and word not in w.FORESEEING:
            if crossed is None or word in w.NEGATIVE_ADVERBS:
                group.members.append(index)
        elif is_open and _joins(passage, index, group, crossed):
            group.inverted |= crossed is not None and not is_modifier(crossed.role)
            group.members.append(index)
            crossed = None
        elif is_open and crossed is None and (crossed := _ending_at(passage, index, arguments)):
            index = crossed.tokens[0] - (words[crossed.tokens[0] - 1] == ",")
        elif word != "yet" or crossed:
            break
        if crossed is None:
            group.start = index
        index -= 1
    if crossed:
        group.members = [member for member in group.members if member >= group.start]
    return group


_NO_LONGER = ("no", "longer")


def _ending_at(passage: Passage, index: int, arguments: Sequence[Argument]) -> Argument | None:
    stop = index + (passage.words[index] != ",")
    return next((argument for argument in arguments if argument.tokens[1] == stop), None)


def _joins(passage: Passage, index: int, group: Group, crossed: Argument | None) -> bool:
    """Add a word to the group, if it is a verb or "to" that governs what the group has so far."""
    word, tag, form = passage.words[index], passage.tags[index], group.form
    if form == "to":
        if crossed or (word not in w.OBLIGING and word not in w.FORESEEING):
            return False
        if word == "used" and passage.words[index - 1] not in w.PRONOUNS:
            return index in passage.auxiliaries and _take(group, "finite", link=word)
        group.past = tag == "VBD"
        if word in ("about", "yet"):
            return _take(group, "ing", link=word)
        return _take(group, form_of(tag), link=word)
    if tag == "MD" or (word in w.MODALS and not tag):
        group.modal = w.MODAL_SPELLINGS.get(word, word)
        return _take(group, "finite")
    if word in ("to", "na"):
        is_infinitive = form == "bare" or not tag
        return (
            is_infinitive and not (crossed and not is_modifier(crossed.role)) and _take(group, "to")
        )
    if crossed and index not in passage.auxiliaries and word not in w.DO:
        return False
    if word in w.DO and form in ("bare", "finite"):
        is_command = tag == "VB" and not crossed
        group.past = word == "did"
        return _take(group, "bare" if is_command else "finite")
    if form == "bare" or tag == "POS":
        return False
    if word in w.HAVE or (word == "'s" and passage.tokens[index].lemma == "have"):
        if form != "participle" and group.link != "yet" and tag:
            return False
        group.perfect = True
        group.passive &= any(passage.words[member] in w.BE for member in group.members)
    elif word not in w.BE and not (word in w.GET and form == "participle"):
        return False
    group.past = tag == "VBD" or group.perfect
    return _take(group, form_of(tag))


def _take(group: Group, form: Form, link: str | None = None) -> bool:
    group.form, group.link = form, group.link or link
    return True
