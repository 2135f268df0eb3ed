"""What a phrase is called in a cell."""

from rolecall.events.new.parse import Parse
from rolecall.lang.en.event_words import WORDS

_ASIDES = ("appos", "acl:relcl", "parataxis", "advcl", "advcl:relcl")
_QUOTES = "\"“”‘’'`"


def name_of(tree: Parse, first: int, stop: int, head: int, longest: int | None = None) -> str:
    """The entity's name, or else the phrase without its preposition and its asides.

    With `longest`, modifiers are dropped from the end until the phrase has no more tokens.
    """
    first = _past_preposition(tree, first, stop, head)
    if tree.is_verb(head) or tree.child(head, "cop") in range(first, stop):
        return _read(tree, first, stop)
    heads = [i for i in tree.conjuncts(head) if first <= i < stop]
    parts, position = [], first
    for each, following in zip(heads, [*heads[1:], None], strict=True):
        edge = stop if following is None else max(tree.span(following)[0], each + 1)
        edge = tree.trimmed(each, edge)[1]
        if each != head and (cc := tree.child(each, "cc")) is not None and position <= cc < each:
            parts.append(" " + tree.tokens[cc].text)
            position = cc + 1
        elif parts:
            parts.append(",")
        position = tree.trimmed(min(position, each), each + 1)[0]
        parts.append(" " + _single(tree, position, edge, each, len(heads) > 1, longest))
        position = edge
    return "".join(parts).strip()


def _single(
    tree: Parse, first: int, stop: int, head: int, joined: bool, longest: int | None
) -> str:
    entity = tree.entities.get(head)
    if entity and entity.name and (not joined or tree.tags[head] == "PRP"):
        return entity.name
    for child in tree.children[head]:
        if not head < child < stop or (edge := tree.span(child)[0]) <= head:
            continue
        relation, is_name = tree.relations[child], tree.tags[head].startswith("NNP")
        is_parted = tree.words[edge - 1] in (",", "(", "–", "—") or tree.words[edge] == "("
        if relation == "appos" and not is_name and tree.tags[child].startswith("NNP"):
            if is_parted and tree.words[edge - 1] == ",":  # "the boss, Ann Lee"
                return name_of(tree, edge, min(tree.span(child)[1], stop), child)
            if not is_parted:
                continue
        is_aside = relation in _ASIDES or (is_parted and relation != "conj" and not joined)
        is_aside |= is_name and relation == "acl"
        if is_aside and (is_parted or tree.lemmas[head] not in WORDS.vague):
            stop = edge
    while longest and stop - first > longest:
        edges = (tree.span(i)[0] for i in range(head + 1, stop) if tree.relations[i][:3] in _LOOSE)
        if (edge := max((edge for edge in edges if head < edge < stop), default=None)) is None:
            break
        stop = edge
    return _read(tree, first, stop)


_LOOSE = ("nmo", "acl", "obl", "app")


def _past_preposition(tree: Parse, first: int, stop: int, head: int) -> int:
    word = tree.words[first]
    if word in WORDS.approximations and tree.tags[first + 1] in ("CD", "$"):
        return first
    length = tree.match(first, WORDS.compound_prepositions)
    if not length and tree.tags[first] == "IN" and word not in WORDS.telling_markers:
        length = 1
    elif not length and tree.tags[first] == "TO" and not tree.is_verb(head):
        length = 1
    return first + length if first + length <= min(head, stop - 1) else first


def _read(tree: Parse, first: int, stop: int) -> str:
    first, stop = tree.trimmed(first, stop)
    stop -= stop - first > 1 and tree.tags[stop - 1] == "POS"
    text = tree.read(first, stop)
    is_quoted = text[:1] in _QUOTES and not any(mark in text[1:-1] for mark in '"“”')
    return text.strip(_QUOTES + " ,") or text if is_quoted else text
