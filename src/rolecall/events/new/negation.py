"""Whether a negative word reaches an event."""

from rolecall.events.new.event import Event, Phrase
from rolecall.events.new.parse import Parse
from rolecall.lang.en.event_words import WORDS


def is_negated(event: Event, shares_auxiliaries: bool) -> bool:
    """By an adverb, as its conjunct is, or by a participant such as "nobody" or "no shares"."""
    tree, first = event.tree, event.first_conjunct
    if first and shares_auxiliaries and first.negated and _is_verbs(first):
        if first.tree is tree:
            event.verbs = sorted({*event.verbs, *_adverbs(first)})
        return True
    if event.subject and _is_negative(event.subject):
        return True
    if tree.vocabulary.isdisjoint(WORDS.negative_openers) and tree.vocabulary.isdisjoint(
        WORDS.negative_adverbs
    ):
        return False
    if adverbs := _adverbs(event):
        event.verbs = sorted({*event.verbs, *adverbs})
        return True
    if event.form == "noun":
        return any(
            _is_negative_word(tree, i, WORDS.negative_openers)
            for i in tree.dependents(event.node, "det")
        )
    return any(p.tree is tree and _negates(event, p) for p in event.arguments)


def _is_verbs(event: Event) -> bool:
    """Whether the negation is the verb's own. That of "bought no shares" is not shared."""
    later = (p for p in event.arguments if p.first > event.index and not p.role.startswith("ARGM"))
    return not any(_is_negative(phrase) for phrase in later)


def _adverbs(event: Event) -> list[int]:
    tree = event.tree
    found = {*tree.dependents(event.node, "advmod", "cc", "cc:preconj")}
    if event.first_conjunct is None:  # A conjunct's frame often has the "not" of another verb.
        labelled = (a for frame in event.frames for a in frame.arguments if a.role == "ARGM-NEG")
        found.update(argument.tokens[0] for argument in labelled)
    if tree.words[event.verbs[0]] in WORDS.negative_adverbs:  # "cannot"
        found.add(event.verbs[0])
    if tree.tags[event.verbs[0]] in ("MD", "TO"):
        found.add(event.verbs[0] + (1 if event.modal else -1))
    adverbs = [i for i in found if _is_negative_word(tree, i, WORDS.negative_adverbs)]
    for index in found.union(tree.children[event.node]):  # "no longer", "in no event"
        if 0 <= index < tree.size and tree.match(tree.span(index)[0], WORDS.negative_phrases):
            adverbs += (
                range(*tree.span(index)) if tree.tags[index].startswith("RB") else [event.index]
            )
    return adverbs


def _negates(event: Event, phrase: Phrase) -> bool:
    if event.tree.match(phrase.first, WORDS.negative_phrases):
        return True
    is_clause = event.tree.is_verb(phrase.head) or event.tree.subject(phrase.head) is not None
    if phrase.role.startswith("ARGM") or (is_clause and phrase.head != event.node):
        return False
    return _is_negative(phrase)


def _is_negative(phrase: Phrase) -> bool:
    tree = phrase.tree
    first = phrase.first + (tree.words[phrase.first] in WORDS.agent_markers)
    if tree.tags[first] == "TO" or tree.tags[first + 1] == "TO":
        return False  # "agreed not to pay" negates the paying.
    candidates = {
        first,
        *(
            i
            for i in tree.dependents(phrase.head, "det")
            if phrase.holds(i) and tree.tags[phrase.first] != "IN"
        ),
    }
    return any(_is_negative_word(tree, index, WORDS.negative_openers) for index in candidates)


def _is_negative_word(tree: Parse, index: int, words: frozenset[str]) -> bool:
    return tree.words[index] in words and not tree.match(index, WORDS.false_negatives)


def is_answered_no(tree: Parse, following: Parse | None) -> bool:
    """A form's field: "Tenant paid deposit: No", or "Was it paid? No."."""
    words = [word for word in tree.words[-5:-1] if word != "."]
    if len(words) > 1 and words[-1] in WORDS.negative_answers and words[-2] in (":", "?", "-", "–"):
        return True
    is_open = tree.words[tree.size - 1] in (":", "?")
    return bool(
        is_open
        and following
        and following.size <= 2
        and following.words[0] in WORDS.negative_answers
    )
