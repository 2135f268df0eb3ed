"""Inside a noun phrase: the things that it lists, and the names that it gives one thing."""

from collections.abc import Iterator

from rolecall.events import words as w
from rolecall.events.passage import Passage

Span = tuple[int, int]

NOMINAL = ("NN", "JJ", "DT", "CD", "PRP", "POS", "HYPH", "$", "``", "''")
_MOST_CONJUNCTS = 8
_LONGEST_PHRASE = 30


def conjuncts(passage: Passage, first: int, stop: int) -> list[Span]:
    """The parts of "bread, milk and eggs". Any other phrase is its own only part."""
    words, tags = passage.words, passage.tags
    if "and" not in words[first:stop] or words[first - 1] in ("between", "both"):
        return [(first, stop)]
    last = words.index("and", first, stop)
    is_plain = all(
        tags[i].startswith(NOMINAL) or words[i] == "," for i in range(first, last)
    ) and not any(tags[i][:2] in ("VB", "CC") and tags[i] != "VBN" for i in range(last + 1, stop))
    cuts = [i for i in range(first, last) if words[i] == ","] + [last]
    edges = zip([first - 1, *cuts], [*cuts, stop], strict=True)
    parts = [(a + 1, b) for a, b in edges if a + 1 < b]
    if not is_plain or not 1 < len(parts) <= _MOST_CONJUNCTS:
        return [(first, stop)]
    # "black and white photos" and "oil and gas firms" each name one thing.
    are_whole = all(tags[b - 1].startswith(("NN", "PRP")) for _, b in parts[:-1])
    start = parts[-1][0]
    is_compound = (
        tags[last - 1] == tags[start] == "NN" and start + 1 < stop and tags[start + 1][:2] == "NN"
    )
    return parts if are_whole and not is_compound else [(first, stop)]


def appositions(passage: Passage) -> Iterator[tuple[Span, Span]]:
    """A name and what it is, from "Lee, the mayor," or "the mayor, Lee," or "Mayor Lee"."""
    words, tags = passage.words, passage.tags
    in_arguments = {
        index: argument.tokens
        for frame in passage.sentence.frames
        for argument in frame.arguments
        for index in range(argument.tokens[0] + 1, argument.tokens[1] - 1)
        if words[index] == ","
    }
    for comma in sorted(in_arguments):
        if not tags[comma - 1].startswith("NN"):
            continue
        first, stop = phrase_before(passage, comma), comma + 1
        while stop < in_arguments[comma][1] and words[stop] not in (",", ";", ":", "(", "--"):
            stop += 1
        while words[first - 1] == "of" and tags[first - 2] == tags[comma - 1] == "NNP":
            first = phrase_before(passage, first - 1)
        is_listed = "and" in words[stop : stop + 2] or any(
            word in ("and", "or") for word in words[comma + 1 : min(comma + 5, stop)]
        )
        if is_listed or stop == comma + 1:
            continue
        opener = tags[comma + 1]
        is_described = (
            opener in ("DT", "PRP$", "JJ", "NN") or "POS" in tags[comma + 1 : min(comma + 4, stop)]
        )
        if words[comma + 1] in ("such", "many", "some", "most", "all", "each", "both"):
            continue
        if is_described or words[comma + 1 : comma + 3] == ["one", "of"]:
            yield (first, comma), (comma + 1, stop)
        elif tags[comma - 1] == "NN" and all(tag == "NNP" for tag in tags[comma + 1 : stop]):
            yield (comma + 1, stop), (first, comma)


def titles(passage: Passage) -> Iterator[tuple[Span, Span]]:
    """A name and its title, from "President Bush" or "the novelist Ann Lee"."""
    words, tags = passage.words, passage.tags
    for index in range(passage.size - 1):
        is_title = words[index] in w.TITLES and words[index + 1] not in w.TITLES
        if is_title and tags[index + 1] == "NNP":
            stop = index + 1
            while tags[stop] == "NNP":
                stop += 1
            yield (index + 1, stop), (phrase_before(passage, index + 1), index + 1)


def phrase_before(passage: Passage, stop: int) -> int:
    """Where the simple noun phrase that ends at `stop` begins."""
    first = stop
    while first > 0 and passage.tags[first - 1].startswith(NOMINAL):
        first -= 1
        if passage.tags[first] in ("DT", "PRP", "PRP$"):
            break
    return first


def phrase_after(passage: Passage, first: int, limit: int) -> int:
    """Where the phrase that begins at `first` ends, with the prepositional phrases after it."""
    tags, stop = passage.tags, first
    for index in range(first, min(limit, first + _LONGEST_PHRASE)):
        if tags[index].startswith(NOMINAL):
            stop = index + 1 if tags[index] not in ("DT", "PRP$", "HYPH", "``") else stop
        elif passage.words[index] in w.CONJUNCTIONS or not (
            tags[index] in ("IN", "TO", "CC", "RB")
            or (tags[index] in ("VBN", "VBG") and stop < index)
        ):
            break
    return stop


def without_asides(passage: Passage, first: int, stop: int) -> int:
    """Where a noun phrase ends, less a ", which ..." or the like after it."""
    words, tags = passage.words, passage.tags
    for index in range(first + 1, stop - 1):
        if tags[index] in ("VBZ", "VBD", "VBP", "MD"):
            break
        if words[index] == "," and tags[index - 1].startswith(("NN", "-RRB-", "''")):
            is_aside = tags[index + 1].startswith(("W", "VBN", "VBG"))
            if is_aside or (
                tags[index + 1] in ("DT", "CD", "NN", "PRP$") and "and" not in words[index:stop]
            ):
                return index
    return stop
