"""Whether a negative word reaches an event."""

from rolecall.events.event import Event, Phrase
from rolecall.events.parse import Parse
from rolecall.lang.en.event_words import WORDS


def is_negated(event: Event, shares_negation: bool) -> bool:
    """By an adverb, as its conjunct is, or by a participant such as "nobody" or "no shares"."""
    tree, first = event.tree, event.first_conjunct
    if first and shares_negation and first.negated and not _has_negative_object(first):
        event.verbs = sorted({*event.verbs, *(_adverbs(first) if first.tree is tree else ())})
        return True
    is_shared = event.link == "relative" or (event.is_complement and event.form != "finite")
    if event.subject and not is_shared and _is_negative(event.subject):
        return True
    if tree.vocabulary.isdisjoint(WORDS.negative_words):
        return False
    if adverbs := _adverbs(event):
        event.verbs = sorted({*event.verbs, *adverbs})
        return True
    if event.form == "noun":
        return any(_is_negative_word(tree, i) for i in tree.dependents(event.node, "det"))
    starts = [p.first for p in event.arguments if p.tree is tree]
    starts += [tree.span(child)[0] for child in tree.dependents(event.node, "obl", "advmod")]
    return any(tree.match(i, WORDS.negative_phrases) for i in starts) or _has_negative_object(event)


def _adverbs(event: Event) -> list[int]:
    tree, first = event.tree, event.verbs[0]
    found = {first, *tree.dependents(event.node, "advmod", "cc", "cc:preconj")}
    if event.first_conjunct is None:  # A conjunct's frame often has the "not" of another verb.
        labelled = (a for frame in event.frames for a in frame.arguments if a.role == "ARGM-NEG")
        found.update(argument.tokens[0] for argument in labelled)
    if tree.tags[first] in ("MD", "TO"):
        found.add(first + 1 if event.modal else first - 1)
    return [
        i for i in found if tree.words[i] in WORDS.negative_adverbs and _is_negative_word(tree, i)
    ]


def _has_negative_object(event: Event) -> bool:
    tree = event.tree
    return any(
        phrase.is_core
        and (phrase.head == event.node or not tree.is_verb(phrase.head))
        and (phrase.head == event.node or tree.subject(phrase.head) is None)
        and (phrase.head == event.node or tree.tags[phrase.head] != "JJ")  # "pleaded not guilty"
        and (phrase.first > event.index or event.link != "relative")
        and _is_negative(phrase)
        for phrase in event.arguments
        if phrase.tree is tree
    )


def _is_negative(phrase: Phrase) -> bool:
    tree = phrase.tree
    first = phrase.first + (tree.words[phrase.first] in WORDS.agent_markers)
    is_bare = tree.tags[first] not in ("IN", "TO")  # Not "left with no money".
    words = [first, *filter(phrase.holds, tree.dependents(phrase.head, "det"))]
    return (
        is_bare and tree.tags[first + 1] != "TO" and any(_is_negative_word(tree, i) for i in words)
    )


def _is_negative_word(tree: Parse, index: int) -> bool:
    is_listed = tree.words[index] in WORDS.negative_words
    return is_listed and not tree.match(index, WORDS.false_negatives)


def is_answered_no(tree: Parse, following: Parse | None) -> bool:
    """A form's field: "Tenant paid deposit: No", or "Was it paid? No."."""
    words = tree.words[-4:-1] + (following.words[:-1] if following and following.size <= 2 else [])
    *_, mark, answer = ["", "", *(word for word in words if word != ".")]
    return answer in WORDS.negative_answers and mark in (":", "?", "-", "–")
