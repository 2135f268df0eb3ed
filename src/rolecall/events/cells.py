"""Which of an event's arguments go in which cell of its row."""

from collections import UserDict
from functools import lru_cache
from typing import Any

from rolecall.document import Argument
from rolecall.events import words as w
from rolecall.events.event import Event
from rolecall.events.names import Names
from rolecall.events.passage import Passage
from rolecall.lexicon.descriptions import Descriptions, meaning_of
from rolecall.lexicon.links import links_of
from rolecall.roles import CONTINUATION, continued_role

_AS_WRITTEN = {"ARG0": "who", "ARG1": "what", "ARGM-TMP": "when", "ARGM-LOC": "where"}
_AS_WRITTEN |= {"ARG1-DSP": "what"}
_BY_ROLE = {"ARGM-CAU": "why", "ARGM-PRP": "why", "ARGM-PNC": "why", "ARGM-MNR": "how"}
_BY_ROLE |= {"ARGM-EXT": "how_much", "ARGM-GOL": "goal", "ARGM-DIR": "path"}
_BY_MEANING = {"price": "how_much", "amount": "how_much", "reason": "why", "purpose": "why"}
_BY_MEANING |= {"instrument": "how", "recipient": "to_whom", "beneficiary": "to_whom"}
_PLAIN = Descriptions()


class Others(dict[str, str]):
    """The other roles by description. It has a hash, so that pandas can compare rows."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


class NoOthers(UserDict[str, str], Others):  # type: ignore[misc]
    """An empty `Others` in which Arrow finds one null field, as Parquet cannot store none.

    Python's code sees the contents of the `UserDict`, and Arrow's those of the `dict` beneath.
    """

    __hash__ = Others.__hash__
    __ne__ = object.__ne__

    def __init__(self, contents: Any = ()) -> None:
        self.data = dict(contents)
        placeholder: dict[str, Any] = {"other role": None}
        dict.update(self, placeholder)

    def __reduce__(self) -> tuple[type, tuple[dict[str, str]]]:
        return NoOthers, (self.data,)


def fill_cells(row: dict[str, Any], event: Event, names: Names) -> None:
    """Put the event's arguments in its row."""
    passage, roleset, others = event.passage, event.frame.predicate.roleset, Others()
    for argument, *rest in _whole_arguments(event):
        role, (first, stop) = argument.role.removeprefix(CONTINUATION), argument.tokens
        if role == "ARGM-NEG" or (passage.tags[stop - 1] == "WRB" and not event.question):
            continue  # The "when" of "when it rains" is no time.
        text = " ".join(map(passage.written, (argument, *rest)))
        if role == "ARGM-MOD":
            _add(row, "modal", w.MODAL_SPELLINGS.get(passage.words[first], text))
            continue
        if column := _AS_WRITTEN.get(role):
            _add(row, column, text)
        else:
            name = argument.description or _PLAIN.describe(roleset, role)
            _add(others, name.removesuffix(", continued"), text)
        bare_columns = [f"{column}_name"] if column in ("who", "what") else []
        if (further := _column(event, role, argument)) == "where":
            _add(row, "where", text)
        elif further:
            bare_columns.append(further)
        if bare_columns:
            pieces = (passage.read(*piece.tokens) for piece in rest)
            bare = " ".join((names.bare(passage, first, stop), *pieces))
            for bare_column in bare_columns:
                _add(row, bare_column, bare)
    if subject := event.subject:
        has_doer = "ARG0" in (links_of(roleset).roles or ("ARG0",)) and not event.group.passive
        column = "who" if has_doer else "what"
        is_own = subject.argument in event.frame.arguments
        if (
            is_own and subject.argument.role not in _AS_WRITTEN and event.lemma != "be"
        ):  # "The price includes tax"
            is_object = row.get("what") and event.is_verb and not event.group.passive
            column, is_own = "who" if is_object else "what", False
        if not (is_own or row.get(column)):
            row[column] = subject.passage.written(subject.argument)
            row[f"{column}_name"] = names.bare(subject.passage, *subject.argument.tokens)
    row["modal"] = row.get("modal") or event.group.modal
    row["others"] = others or NoOthers()


def _add(cells: dict[str, Any], key: str, text: str) -> None:
    cells[key] = f"{cells[key]}; {text}" if cells.get(key) else text


def _whole_arguments(event: Event) -> list[list[Argument]]:
    """Each argument, followed by the pieces that continue it."""
    whole: list[list[Argument]] = []
    for argument in event.frame.arguments:
        role = continued_role(argument.role)
        earlier = role and [p for p in whole if p[0].role.removeprefix(CONTINUATION) == role]
        if earlier:
            earlier[-1].append(argument)
        else:
            whole.append([argument])
    return whole


@lru_cache(maxsize=1 << 15)
def _function(roleset: str | None, role: str) -> str:
    """A column, or a meaning whose column depends on the words."""
    meaning = meaning_of(roleset, role)
    return "" if role == "ARG0" else _BY_ROLE.get(role) or _BY_MEANING.get(meaning, meaning)


def _column(event: Event, role: str, argument: Argument) -> str | None:
    """The cell for a role's function in its roleset."""
    function = _function(event.frame.predicate.roleset, role)
    passage, (first, stop) = event.passage, argument.tokens
    if role == "ARG1" and first > event.index and passage.words[passage.head(argument)] in w.MONEY:
        return "how_much"
    if function == "how_much" and (role == "ARG1" or not event.is_verb or first < event.index):
        return function if "CD" in passage.tags[first:stop] else None  # Not "paid attention".
    if function == "how" and role != "ARGM-MNR":  # The role may also be what one guards against.
        return function if passage.words[first] in w.MEANS else None
    if not function or function in ("how_much", "why", "how"):
        return function
    word, head = passage.words[first], passage.head(argument)
    to = first + (word == "not")
    is_clause = passage.tags[head][:1] == "V" or passage.tags[to + 1 : to + 2] == ["VB"]
    if is_clause or _is_amount(passage, head) or passage.phrase_at(first, w.NO_PLACES):
        return None
    if word in w.FROM_WORDS and passage.words[first + 1] != "to":
        is_from = function in ("source", "origin", "start", "path")
        return "from_whom" if is_from and stop > first + 1 else None
    is_place = word in w.PLACE_WORDS and (stop > first + 1 or passage.tags[first] != "RP")
    is_named = passage.tags[head] == "NNP" or passage.words[head] in w.PLACE_NOUNS
    if word == "to" and is_named and event.lemma in w.FREIGHTED:
        return "where"
    if function == "to_whom" and not (role == "ARG1" and event.frame.predicate.kind == "adjective"):
        if word in ("to", "for") or passage.tags[first] != "IN":
            return function
        return "where" if is_place and word not in ("on", "upon") else None
    is_addressed = event.lemma in w.ADDRESSED and not event.is_motion
    if function in ("destination", "goal", "end"):
        if (word == "for" and role == "ARGM-GOL" and first > event.index) or (
            is_addressed and not is_place
        ):
            return "to_whom"
        is_person = passage.tags[head] == "PRP" and passage.words[head] != "it"
        is_name = function == "goal" and (passage.tags[head] == "NNP" or role == "ARGM-GOL")
        if word == "to" and (is_person or is_addressed or (is_name and not event.is_motion)):
            return "where" if passage.words[head] in w.PLACE_NOUNS else "to_whom"
        return "where" if is_place and (function != "goal" or role == "ARGM-GOL") else None
    if function == "partner":
        return "to_whom" if is_addressed else None
    if function == "place":
        return "where" if (is_place or role == "ARG1") and event.lemma not in w.PLACELESS else None
    if function == "path":
        return "where" if is_place and stop > first + 1 else None
    return "where" if function == "attribute" and word in w.AT_PLACE and is_named else None


def _is_amount(passage: Passage, head: int) -> bool:
    return passage.tags[head] in ("CD", "$") or passage.words[head] in ("%", "percent", "cent")
