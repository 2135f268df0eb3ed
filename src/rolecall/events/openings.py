"""What the words before a list or an aside leave for a later verb to finish."""

from bisect import bisect_left

from rolecall.events.clauses import new_event, noun_before
from rolecall.events.event import Event, Phrase, stretch, subtree
from rolecall.events.linking import granted_right
from rolecall.events.parse import Parse
from rolecall.lang.en.event_words import WORDS, full_modal

_REACH = 80


def ends_open(tree: Parse) -> bool:
    """As a line does that breaks off at "shall not" or "agrees to", with no colon."""
    last = tree.size - 1 - (tree.tags[tree.size - 1] == "RB")
    return tree.words[last] == "," or tree.tags[last] in ("MD", "TO")


def opening_at(
    tree: Parse, events: dict[int, Event], start: int, stop: int, conditions: list[Phrase]
) -> Event:
    """An event with no row, for the tokens from `start` to a colon or a first mark at `stop`."""
    near = range(max(stop - _REACH, start), stop)
    stranded = (i for i in near if _is_stranded(tree, i) and _aside_end(tree, i, stop) == stop)
    last = next(stranded, max(stop - 1 - (tree.words[stop - 1] == ","), 0))
    opening = _silent(tree, last)
    low, high = (bisect_left(conditions, i, key=lambda c: c.first) for i in (near.start, stop))
    if not opening.modal:
        before = [e for i in range(near.start, last + 1) if (e := events.get(i))]
        before = [event for event in before if event.form != "noun" or event.governor.traits]
        if tree.words[last] in WORDS.infinitive_markers:  # "agrees to:", "except to:"
            opening.parent = granted_right(tree, events, last) or (before[-1] if before else None)
            opening.form, opening.link = "to", "complement"
            opening.marker = tree.words[last - 1] * (tree.words[last - 1] in WORDS.exceptions)
        else:
            _open_clauses(opening, before, conditions[high - 1] if high > low else None)
    if not opening.supposed:
        opening.conditions = [c for c in conditions[low:high] if c.first + 1 < c.stop <= stop + 1]
    return opening


def _open_clauses(opening: Event, before: list[Event], condition: Phrase | None) -> None:
    tree, last = opening.tree, opening.index
    word, nearest = tree.words[last], before[-1] if before else None
    mains = [e for e in before if e.form != "noun" and not e.parent and not e.supposed]
    main = mains[-1] if mains else None
    is_said = main and main.has("reports", "undertakes")
    length = tree.match(condition.first, WORDS.conditions) if condition else 0
    if word in WORDS.relative_pronouns and tree.is_noun(last - 1) and not is_said:  # "posts that:"
        verb = next((event for event in reversed(before) if event.form != "noun"), None)
        labelled = (p for p in (verb.arguments if verb else ()) if p.holds(last - 1))
        noun = next(labelled, None) or noun_before(tree, _outermost(tree, last - 1), last, "")
        opening.subject, opening.supposed = stretch(tree, noun.first, last, "ARG0"), True
    elif condition and length and last - condition.first <= 6:  # "if:", "if the tenant:"
        first = min(condition.first + length, last)
        opening.parent, opening.link, opening.supposed = main, "adverbial", True
        if tree.is_noun(last) and not any(map(tree.is_verb, range(first, last))):
            opening.subject = stretch(tree, first, last + 1, "ARG0")
    elif word in WORDS.complementizers:  # "warrants that:"
        opening.parent, opening.link = nearest, "complement"
    else:  # "refrain from:", "shall do the following:"
        is_governed = tree.tags[last] == "IN" and word not in WORDS.examples
        is_near = nearest and word in WORDS.examples and last - nearest.index <= 4
        opening.parent = nearest if is_governed or is_near else main
        opening.marker = word if is_governed else ""
        opening.link, opening.form = "complement", "ing"


def _outermost(tree: Parse, noun: int) -> int:
    """The head of the whole phrase that a noun ends, as "posts" is of "posts on the site"."""
    while tree.relations[noun] == "nmod" and 0 <= tree.heads[noun] < noun:
        noun = tree.heads[noun]
    return noun


def _silent(tree: Parse, index: int) -> Event:
    """With the subject and the modal, if the token is a modal or an adverb after one."""
    modal = index
    while modal > 0 and tree.tags[modal] in ("RB", "CC", "DT"):  # "shall not", "may either"
        modal -= 1
    index = modal if tree.tags[modal] == "MD" else index
    event = new_event(tree, [], index, index)
    event.form = "finite"
    if tree.tags[index] == "MD":
        event.modal = full_modal(tree.words[index])
        subject = tree.subject(max(tree.heads[index], index))
        if subject is None or subject > index:
            before = reversed(range(max(index - _REACH, 0), index))
            heads = (i for i in before if tree.relations[i] in ("nsubj", "nsubj:pass", "root"))
            subject = next((i for i in heads if not tree.is_verb(i)), index - 1 if index else None)
        event.subject = None if subject is None else subtree(tree, subject, "ARG0", index)
    return event


def _is_stranded(tree: Parse, index: int) -> bool:
    """Whether a modal or "to" is followed by an aside or nothing, and not by its verb."""
    after = min(index + 1 + (tree.words[index + 1] in WORDS.negative_adverbs), tree.size)
    is_cut = tree.words[after] in (",", "(", ":", "") or tree.tags[after] == "IN"
    return is_cut and tree.tags[index] in ("MD", "TO")


def _aside_end(tree: Parse, modal: int, stop: int) -> int:
    """The next bare verb that is in no brackets and has no "to" or modal of its own."""
    depth = 0
    for index in range(modal + 1, stop):
        depth += (tree.words[index] == "(") - (tree.words[index] == ")")
        before = index - 1 - (tree.tags[index - 1] == "RB")
        is_own = before == modal or tree.tags[before] not in ("TO", "MD", "CC")
        if depth < 0 or (not depth and tree.tags[index] == "VB" and is_own):
            return index
    return stop


def stranded_modals(tree: Parse, events: dict[int, Event]) -> list[tuple[Event, Event]]:
    """In "may, but need not, pay", the verb after the aside, and an opening for its modal."""
    found = []
    for modal in (i for i, tag in enumerate(tree.tags) if tag == "MD" and _is_stranded(tree, i)):
        verb = events.get(_aside_end(tree, modal, min(modal + _REACH, tree.size)))
        inner = [e for i in range(modal, verb.index if verb else 0) if (e := events.get(i))]
        if verb and any(event.form == "finite" for event in inner):
            found.append((verb, opening := _silent(tree, modal)))
            for event in inner:
                opening.conditions += [c for c in event.conditions if c.first < modal]
                if event.parent is verb or event.first_conjunct is verb:
                    event.parent, event.link, event.first_conjunct = None, "", None
    return found
