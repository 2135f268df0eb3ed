"""The subjects and objects of triples: the things that a phrase lists, and the name of each."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from rolecall.document import Entity
from rolecall.events import Phrase
from rolecall.lang.en import triple_words as english
from rolecall.tables.names import PROPER_TAGS

_LONG_LIST = 6
_LONGEST_ITEM = 8
_LIST_REACH = 24
_TITLE_TAGS = ("NN", "NNP", "JJ", "POS", "PRP$", "DT", "HYPH")
_NAMED_TYPES = ("person", "organization", "place", None)
_ASIDES = ("appos", "acl:relcl", "acl", "advcl", "parataxis")


class Node(NamedTuple):
    """The offsets are None for a word that the text lacks."""

    text: str
    start: int | None = None
    end: int | None = None


def node_of(phrase: Phrase, lead: str = "", *, named: bool = True) -> Node:
    """Its words less any aside, or with `named` the name of its entity, after a preposition."""
    tree, first, stop = phrase.tree, phrase.first, _end_of(phrase)
    text = " ".join([tree.read(first, stop), *(piece.text for piece in phrase.rest)])
    if named and (name := _name_of(phrase)):
        length = preposition_length(phrase)
        text = f"{tree.read(first, first + length)} {name}" if length else name
    return Node(f"{lead} {text}".lstrip(), tree.tokens[first].start, tree.tokens[stop - 1].end)


def _name_of(phrase: Phrase) -> str | None:
    """What a pronoun stands for, or a proper name with the article that the text first gave it."""
    entity, text = phrase.entity, phrase.tree.text
    if not entity or not entity.name or _is_clause(phrase) or len(_conjuncts(phrase)) > 1:
        return None
    is_proper = entity.type in _NAMED_TYPES and not entity.name.split()[-1].islower()
    start, end = entity.mentions[0]
    if phrase.tree.tags[phrase.head].startswith("PRP"):
        if start >= phrase.start:  # What it is called later may be only what it becomes.
            return None
    elif not is_proper or _says_more(phrase, entity):
        return None
    article, _, rest = " ".join(text[start:end].split()).partition(" ")
    has_article = article.lower() == english.ARTICLE and rest.startswith(entity.name)
    return f"{article} {entity.name}" if has_article else entity.name


def _says_more(phrase: Phrase, entity: Entity) -> bool:
    """Whether the name would lose part of a longer one, as "Agency" of "Food and Drug Agency"."""
    tree, words = phrase.tree, (entity.name or "").lower()
    lost = {tree.tags[i] for i in range(phrase.first, phrase.head) if tree.words[i] not in words}
    is_owner = "POS" in tree.tags[phrase.head + 1 : phrase.stop - 1]
    return is_owner or (entity.type != "person" and not lost.isdisjoint(PROPER_TAGS))


def preposition_length(phrase: Phrase) -> int:
    """How many tokens lead into it. "About" in "about 40" is part of the number."""
    tree, index = phrase.tree, phrase.first
    while index < min(phrase.head, phrase.stop - 1) and tree.tags[index] in ("IN", "TO"):
        is_number = tree.tags[index + 1] in ("CD", "$", "JJS") and tree.relations[index] != "case"
        is_marker = tree.relations[index] == "mark" and tree.tags[phrase.head] != "VBG"
        is_marker |= tree.relations[index] == "mark" and tree.words[index] in english.CONJUNCTIONS
        if is_marker or (is_number and tree.words[index] in english.APPROXIMATIONS):
            break
        index += 1
    return index - phrase.first


def without(phrase: Phrase, count: int) -> Phrase:
    """Less its first tokens."""
    return replace(phrase, first=phrase.first + count)


def listed(phrase: Phrase) -> list[Phrase]:
    """The parts of "bread, milk and eggs", less a preposition. Any other phrase has none."""
    tree = phrase.tree
    if _is_clause(phrase) or {tree.words[phrase.first + i] for i in (-1, 0)} & {
        *english.COLLECTIVE
    }:
        return []
    phrase = without(phrase, preposition_length(phrase))
    if len(items := _by_commas(phrase)) >= _LONG_LIST:
        return items
    heads = _conjuncts(phrase)
    links = [tree.child(head, "cc") for head in heads]
    if len(heads) < 2 or links[-1] is None or tree.words[links[-1]] not in english.AND:
        return []
    if _is_one_name(phrase, heads) or not tree.is_noun(phrase.head):
        return []
    edges = [phrase.first, *(tree.span(head)[0] for head in heads[1:]), phrase.stop]
    parts = []
    for head, link, (first, stop) in zip(heads, links, pairwise(edges), strict=True):
        first += link == first
        if not first <= head < stop:  # The tree's phrases cross.
            return []
        parts.append(Phrase(tree, phrase.role, *tree.trimmed(first, stop), head))
    return parts


def descriptions(sentence: Phrase) -> Iterator[tuple[Phrase, Phrase]]:
    """Each name in a sentence with what it is called: "Lee, the mayor," or "Mayor Lee"."""
    tree = sentence.tree
    for index in range(tree.size):
        if tree.relations[index] == "appos":
            pair = _apposition(sentence, index)
        elif tree.words[index] in english.TITLES and tree.words[index + 1] not in english.TITLES:
            pair = _title(sentence, index)
        else:
            continue
        if pair:
            yield pair


def _apposition(sentence: Phrase, index: int) -> tuple[Phrase, Phrase] | None:
    tree = sentence.tree
    head, (first, stop) = tree.heads[index], tree.span(index)
    if not (0 <= head < first - 1 and tree.words[first - 1] == "," and tree.is_noun(head)):
        return None
    if tree.words[max(first - _LIST_REACH, 0) : first + _LIST_REACH].count(",") > _LONG_LIST:
        return None  # The parser takes the items of a long list for appositions.
    one = Phrase(tree, "", *tree.trimmed(tree.span(head)[0], first), head)
    one, other = without(one, _leading(one)), Phrase(tree, "", first, stop, index)
    if tree.tags[head] in PROPER_TAGS:
        is_described = tree.tags[index] not in PROPER_TAGS or tree.tags[first] != "NNP"
        return (one, other) if is_described and tree.tags[index] != "CD" else None
    if tree.relations[head] == "nmod":  # "one of its experts, Lee"
        return None
    return (other, one) if tree.tags[index] in PROPER_TAGS else (one, other)


def _title(sentence: Phrase, index: int) -> tuple[Phrase, Phrase] | None:
    tree, first, stop = sentence.tree, index, index + 1
    while tree.tags[stop] == "NNP" and stop - index <= _LONGEST_ITEM:
        stop += 1
    while tree.tags[first - 1] in _TITLE_TAGS and index - first <= _LONGEST_ITEM:
        first -= 1
    if stop == index + 1:
        return None
    name = Phrase(tree, "", index + 1, stop, tree.head_of(index + 1, stop))
    return name, Phrase(tree, "", first, index + 1, index)


def _leading(phrase: Phrase) -> int:
    """How many tokens of a subtree only attach it to the sentence."""
    index = phrase.first
    while index < phrase.head and phrase.tree.relations[index] in ("case", "cc", "mark", "fixed"):
        index += 1
    copula = phrase.tree.child(phrase.head, "cop")
    return (index if copula is None or copula > phrase.head else copula + 1) - phrase.first


def _is_clause(phrase: Phrase) -> bool:
    copula = phrase.tree.child(phrase.head, "cop")
    return phrase.tree.is_verb(phrase.head) or (copula is not None and phrase.holds(copula))


def _conjuncts(phrase: Phrase) -> list[int]:
    return [head for head in phrase.tree.conjuncts(phrase.head) if phrase.holds(head)]


def _is_one_name(phrase: Phrase, heads: list[int]) -> bool:
    """As "the Food and Drug Agency" and "Marks & Spencer" are, whatever the tree says."""
    tree = phrase.tree
    link = tree.child(heads[-1], "cc") or 0
    is_inside = (
        len(heads) == 2 and tree.tags[link - 1] in PROPER_TAGS and tree.tags[link + 1] == "NNP"
    )
    is_of = any(tree.tags[i] == "IN" for i in range(phrase.first, link))
    return is_inside and (tree.tags[phrase.first] == "DT" or tree.words[link] == "&" or is_of)


def _by_commas(phrase: Phrase) -> list[Phrase]:
    """A long list's items. The model reads only so far, so the list may go on past the phrase."""
    tree, items, first, is_last = phrase.tree, list[Phrase](), phrase.first, False
    for index in range(first, tree.size + 1):
        word, tag = tree.words[index], tree.tags[index]
        is_past = index >= phrase.stop
        ends_list = not word or tag == "." or (is_last and is_past and tag in ("IN", "TO", "RB"))
        if ends_list or word in (",", ";") or (word in english.AND and items and not is_last):
            if first < index:
                items.append(Phrase(tree, phrase.role, first, index, tree.head_of(first, index)))
                if is_last:
                    break
            if ends_list or (is_past and len(items) < _LONG_LIST):
                break
            first, is_last = index + 1, word in english.AND
        elif index - first >= _LONGEST_ITEM or tag.startswith(("W", "MD")):
            return items if is_past else []
    return items


def _end_of(phrase: Phrase) -> int:
    """Where it stops, less a ", which ..." or the like."""
    tree, stop = phrase.tree, phrase.stop
    for index in () if _is_clause(phrase) else range(phrase.head + 1, phrase.stop):
        if tree.relations[index] in _ASIDES or tree.tags[tree.span(index)[0]] == "VBG":
            first = tree.span(index)[0]
            # "June, 2033" and "Leeds, England" are whole, and "the boss, Ann Lee" needs its name.
            is_name = tree.tags[first] in ("CD", *PROPER_TAGS) and tree.tags[index] != "NN"
            if phrase.head < first < stop and tree.words[first - 1] == "," and not is_name:
                stop = first
    return tree.trimmed(phrase.first, stop)[1]
