"""Where a noun phrase and a proper name begin and end, given their head in a tree."""

from rolecall.lang.en import referring
from rolecall.lang.en.words import is_word
from rolecall.syntax.tree import Tree

PROPER = frozenset({"NNP", "NNPS"})

_BEFORE = frozenset(
    {"det", "det:predet", "amod", "compound", "nummod", "nmod:poss", "nmod:desc", "advmod"}
)
_AFTER = frozenset({"flat", "flat:name", "nummod", "nmod:desc", "compound", "goeswith"})
_OPENINGS = frozenset({"``", ":", ".", "LS", "NFP", "CD", "-RRB-", "-LRB-"})
_LONGEST = 12
"""In tokens on either side of the head. It also bounds the work on a sentence of nouns alone."""


def is_proper(tree: Tree, index: int) -> bool:
    """A capital that no opening explains makes a name of a noun too: "pay the Contractor"."""
    tag = tree.tags[index]
    if tag not in ("NN", "NNS") or not index:
        return tag in PROPER
    text = tree.tokens[index].text
    is_opening = tree.tags[index - 1] in _OPENINGS and tree.tags[index + 1] != "''"
    return text[0].isupper() and not text.isupper() and not is_opening


def is_inside_name(tree: Tree, index: int) -> bool:
    """Whether a proper noun only modifies another, alone or joined to a third."""
    index = tree.heads[index] if _is_joined_modifier(tree, index) else index
    return tree.relations[index] == "compound" and is_proper(tree, tree.heads[index])


def _is_joined_modifier(tree: Tree, index: int) -> bool:
    return tree.relations[index] == "conj" and tree.relations[tree.heads[index]] == "compound"


def noun_phrase(tree: Tree, head: int) -> tuple[int, int]:
    """The tokens of a noun and its close modifiers, with no preposition, apposition or clause."""
    first = head
    while before := [
        child
        for child in tree.children[first]
        if head - _LONGEST <= child < first
        and tree.relations[child] in _BEFORE
        and not (first == head and tree.relations[child] == "advmod")
    ]:
        first = before[0]
    stop = head + 1
    for child in tree.children[head]:
        if head < child <= min(stop + 1, head + _LONGEST) and tree.relations[child] in _AFTER:
            stop = child + 1
    return first, stop


def with_complements(tree: Tree, head: int, stop: int) -> int:
    """Where a noun phrase stops once it has its prepositional phrases: "the head of sales"."""
    limit = head + _LONGEST
    while tree.relations[stop] == "case" and tree.tags[stop] == "IN":
        noun = tree.heads[stop]
        if noun < stop or tree.relations[noun] != "nmod" or not head <= tree.heads[noun] < stop:
            break
        if (further := noun_phrase(tree, noun)[1]) > limit:
            break
        stop = further
    return stop


def with_name_complement(tree: Tree, head: int, stop: int) -> int:
    """Where a name stops once it has a part such as "of England". A person's has none."""
    if tree.words[stop] not in referring.NAME_PREPOSITIONS or tree.child(head, "flat") is not None:
        return stop
    noun = tree.heads[stop]
    if noun < stop or tree.heads[noun] != head or not _is_capital(tree, noun):
        return stop
    if _is_legal_form(tree, stop - 1) or tree.child(noun, "nmod:poss") is not None:
        return stop
    further = name_range(tree, noun)[1]
    if tree.words[further] == referring.CONJUNCTION and _is_capital(tree, further + 1):
        joined = tree.heads[further]
        if further < joined <= further + 2 and tree.heads[joined] == noun:
            further = name_range(tree, joined)[1]
    return further if further <= head + _LONGEST else stop


def name_range(tree: Tree, head: int) -> tuple[int, int]:
    """The tokens of the proper name that has this head, without article or title."""
    first = head
    # A given name heads a person's, so what stands before it only describes them.
    is_whole = tree.relations[head + 1] == "flat" and tree.tokens[head + 1].text.istitle()
    while head - first < _LONGEST and (step := _step_back(tree, first)) > is_whole:
        first -= step
    stop = head + 1
    while stop - head < _LONGEST and (step := _step_on(tree, stop, head)):
        stop += step
    for index in range(first, min(head + 1, stop - 1)):
        word = tree.words[index].rstrip(".")
        # The parser also takes the first word of "St. Ives" or "Stade Toulousain" for a title.
        describes = tree.relations[index] == "nmod:desc" and is_word(word)
        is_title = word in referring.TITLES or (describes and word not in referring.NAME_OPENERS)
        if is_title and _is_capital(tree, index + 1):
            first = index + 1
    return first, stop


def _is_capital(tree: Tree, index: int) -> bool:
    if not 0 <= index < tree.size:
        return False
    is_marked = index > 0 and tree.tokens[index].text[:1].isupper()
    return tree.tags[index] in PROPER or (is_marked and tree.tags[index][:2] in ("NN", "JJ"))


def _step_back(tree: Tree, first: int) -> int:
    """How many more tokens the name has before `first`."""
    before = first - 1
    if before < 0:
        return 0
    word = tree.words[before]
    if word[:1].isalnum() and tree.tokens[before].end == tree.tokens[first].start:
        return 1
    # "The Trade and Industry Board" is one, as the first of the two joined is a modifier.
    joins = word == referring.CONJUNCTION and tree.relations[before - 1] == "compound"
    touches = word == "'" and tree.tokens[before].end == tree.tokens[first].start
    is_link = joins or touches or word in ("-", "&")
    step = 2 if is_link or (word == "," and _is_legal_form(tree, first)) else 1
    index = first - step
    if not _is_capital(tree, index):
        return 0
    is_inside = tree.heads[index] >= index - 2
    is_part = tree.relations[index] in ("compound", "amod", "flat", "nmod:desc", "nummod")
    is_part |= _is_joined_modifier(tree, index)
    return step if step == 2 or (is_inside and is_part) else 0


def _step_on(tree: Tree, stop: int, head: int) -> int:
    """How many more tokens the name has from `stop` on."""
    if stop >= tree.size:
        return 0
    word, following = tree.words[stop], stop + 1
    if word == "," and _is_legal_form(tree, following):
        return 2
    is_hyphen = word == "-" and tree.tokens[stop].start == tree.tokens[stop - 1].end
    if (is_hyphen or word == "&") and _is_capital(tree, following):
        return 2
    relation = tree.relations[stop]
    if relation == "flat" or (relation in _AFTER and head <= tree.heads[stop] < stop):
        return 1
    is_inside = head <= tree.heads[stop] < stop or _is_legal_form(tree, stop)
    return int(tree.tags[stop] in PROPER and is_inside and relation != "appos")


def _is_legal_form(tree: Tree, index: int) -> bool:
    return tree.words[index].rstrip(".") in referring.LEGAL_FORMS and _is_capital(tree, index)
