"""What a phrase is called in a cell."""

from itertools import groupby

from rolecall.events.parse import Parse
from rolecall.lang.en.event_words import WORDS

_ASIDES = ("appos", "acl:relcl", "parataxis", "advcl", "advcl:relcl", "discourse")
_LOOSE = ("nmod", "acl", "obl", "appos", "advcl", "conj", "xcomp", "ccomp")
_CLOSERS = {",": ",", "(": ")", "[": "]", "–": "–", "—": "—", "--": "--"}
_QUOTES = "\"“”‘’'` "


def name_of(tree: Parse, first: int, stop: int, head: int, longest: int | None = None) -> str:
    """The entity's name, or else the phrase without its preposition and its asides.

    With `longest`, modifiers are dropped from the end until it has no more tokens than that.
    """
    head = head if first <= head < stop else tree.head_of(first, stop)
    heads = [i for i in tree.conjuncts(head) if first <= i < stop]
    if tree.is_verb(head) or tree.child(head, "cop") in range(first, stop):
        heads = []
    elif len(heads) == 1 and (named := _name_beside(tree, head)) is not None:
        first, stop, head, heads = *tree.span(named), named, [named]
    dropped = {i for each in heads for i in _asides(tree, each, len(heads) > 1)}
    for each in heads[1:]:  # "Lee and her deputy, Kim Park," are Lee and Kim Park.
        if (named := _name_beside(tree, each)) is not None and each < named < stop:
            own = (i for i in range(tree.span(each)[0], named) if tree.relations[i] != "cc")
            dropped = (dropped | set(own)) - set(range(*tree.trimmed(*tree.span(named))))
    first = _past_preposition(tree, first, stop, head)
    kept = [i for i in range(first, stop) if i not in dropped or i == head]
    if len(heads) == 1 and (name := _entity_name(tree, head, kept)):
        return name
    while longest and len(kept) > longest:
        loose = (i for i in kept if tree.relations[i].partition(":")[0] in _LOOSE)
        if not (cuts := [edge for i in loose if head < (edge := tree.span(i)[0]) <= kept[-1]]):
            break
        kept = [i for i in kept if i < max(cuts)]
    names = {i: _entity_name(tree, i, []) for i in heads if tree.tags[i] == "PRP"}
    return _read(tree, kept, names)


def _entity_name(tree: Parse, head: int, kept: list[int]) -> str | None:
    """A pronoun takes any name. Other words give way only to a proper name that says more."""
    entity = tree.entities.get(head)
    if not entity or not entity.name or not tree.tags[head].startswith("NN"):
        return entity.name if entity else None
    words = entity.name.split(" ")
    outside = (i for i in kept if not any(tree.tokens[i].text in word for word in words))
    is_part = tree.is_name(head) and tree.tokens[head].text in words  # "Board" of "Trade Board"
    is_person = entity.type == "person" and (tree.is_name(head) or len(words) > 1)
    if not is_person and any(i > head or (is_part and tree.is_name(i)) for i in outside):
        return None
    if not WORDS.quantifiers.isdisjoint(tree.words[i] for i in kept if i < head):  # "other Party"
        return None
    is_proper = not words[-1].islower() and entity.type != "abstract"
    return entity.name if is_proper or tree.is_name(head) else None


def _name_beside(tree: Parse, head: int) -> int | None:
    """The name that a description stands beside: "the boss, Ann Lee", "Lee, the boss"."""
    is_description = not tree.is_name(head) or tree.child(head, "det") is not None
    is_resumed = tree.words[head] == "one" and tree.relations[head] == "appos"
    if is_resumed and tree.is_noun(tree.heads[head]):  # "a crisis, one that has"
        return tree.heads[head]
    beside = tree.dependents(head, "appos") if is_description else []
    beside += [tree.heads[head]] if is_description and tree.relations[head] == "appos" else []
    for index in beside:
        first = tree.span(index)[0]
        is_bare = tree.child(index, "det") is None or not tree.is_name(head)
        if tree.is_name(index) and is_bare and "(" not in tree.words[max(first - 1, 0) : first + 1]:
            return index
    return None


def _asides(tree: Parse, head: int, is_joined: bool) -> list[int]:
    """The tokens after a noun that only add to it, with the commas around them."""
    found: list[int] = []
    for child in tree.children[head]:
        (first, stop), relation = tree.span(child), tree.relations[child]
        if relation == "nmod:desc" and tree.child(head, "flat") is not None:  # A title.
            found += range(first, stop)
        if first <= head or relation in ("conj", "punct", "flat", "case", "nummod"):
            continue
        is_parted = tree.words[first - 1] in _CLOSERS or tree.words[first] in _CLOSERS
        is_aside = relation in _ASIDES and (relation != "appos" or not tree.is_name(child))
        if tree.lemmas[head] in WORDS.vague or tree.tags[head] == "WP":  # "what we seek"
            is_aside = False
        elif tree.is_name(head):
            is_aside |= relation == "acl"
        if is_aside or (is_parted and tree.tags[child] != "CD") or (is_parted and is_joined):
            first -= tree.words[first - 1] in _CLOSERS
            closer = _CLOSERS.get(tree.words[first])
            found += range(first, stop + (tree.words[stop] == closer))
    return found


def _past_preposition(tree: Parse, first: int, stop: int, head: int) -> int:
    word, tag = tree.words[first], tree.tags[first]
    if tree.tags[first + tree.match(first, WORDS.approximations)] in ("CD", "$"):
        return first
    is_preposition = tag == "IN" or (tag == "TO" and not tree.is_verb(head))
    length = tree.match(first, WORDS.compound_prepositions)
    length = length or int(is_preposition and word not in WORDS.telling_markers)
    return first + length if first + length <= min(head, stop - 1) else first


def _read(tree: Parse, kept: list[int], names: dict[int, str | None]) -> str:
    first, stop = tree.trimmed(kept[0], kept[-1] + 1)
    stop -= stop - first > 1 and tree.tags[stop - 1] == "POS"
    if kept[-1] - kept[0] < len(kept) and not names:  # Most have no gap.
        text = tree.read(first, stop)
    else:
        places = enumerate(i for i in kept if first <= i < stop)
        runs = groupby(places, lambda pair: (pair[1] - pair[0], names.get(pair[1])))
        parts = ((name, [index for _, index in run]) for (_, name), run in runs)
        text = " ".join(name or tree.read(run[0], run[-1] + 1) for name, run in parts)
        text = text.replace(" ,", ",")
    is_quoted = text[:1] in _QUOTES and not any(mark in text[1:-1] for mark in '"“”')
    return (text.strip(_QUOTES + ",") or text) if is_quoted else text
