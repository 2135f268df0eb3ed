"""From PropBank's frames to events as people ask about them: one frame for each."""

from msgspec.structs import replace

from rolecall.document import Argument, Frame, Particle, make_argument
from rolecall.events.nouns import phrase_before
from rolecall.events.passage import Passage
from rolecall.roles import is_modifier, referred_role


def event_frames(passage: Passage) -> list[Frame]:
    """Leave out auxiliaries, fold light verbs into their nouns, and resolve relative pronouns."""
    frames = _fold_light_verbs(
        [f for f in passage.sentence.frames if f.predicate.index not in passage.auxiliaries]
    )
    frames.sort(key=lambda frame: frame.predicate.index)
    return [_resolve_references(passage, frame) for frame in frames]


def _fold_light_verbs(frames: list[Frame]) -> list[Frame]:
    """In "made a decision", the verb has the time and the negation, and the noun has the event."""
    by_index = {frame.predicate.index: frame for frame in frames}
    folds: dict[int, int] = {}  # From each noun to its light verb.
    for index, frame in by_index.items():
        for argument in frame.arguments:
            if argument.role not in ("ARGM-PRR", "ARGM-LVB"):
                continue
            linked = [i for i in range(*argument.tokens) if i in by_index and i != index]
            if linked and argument.role == "ARGM-PRR":
                folds[argument.head if argument.head in linked else linked[-1]] = index
            elif linked and argument.role == "ARGM-LVB" and _is_light(by_index[linked[0]]):
                folds.setdefault(index, linked[0])
    verbs = set(folds.values()) - folds.keys()
    return [
        _merge(frame, by_index[folds[index]]) if folds.get(index) in verbs else frame
        for index, frame in by_index.items()
        if index not in verbs
    ]


def _is_light(frame: Frame) -> bool:
    return (frame.predicate.roleset or "").endswith(".LV")


def _merge(noun: Frame, verb: Frame) -> Frame:
    arguments = [argument for argument in noun.arguments if argument.role != "ARGM-LVB"]
    for argument in verb.arguments:
        clashes = any(
            (argument.start < other.end and other.start < argument.end)
            or (argument.role == other.role and not is_modifier(argument.role))
            for other in arguments
        )
        if not clashes and not argument.role.endswith("ARGM-PRR"):
            arguments.append(argument)
    light = verb.predicate
    particles = [
        Particle(light.index, light.text, light.start, light.end),
        *noun.predicate.particles,
    ]
    arguments.sort(key=lambda argument: argument.start)
    predicate = replace(noun.predicate, particles=particles, factuality=light.factuality)
    return replace(noun, predicate=predicate, arguments=arguments)


def _resolve_references(passage: Passage, frame: Frame) -> Frame:
    roles, arguments = {argument.role for argument in frame.arguments}, []
    for argument in frame.arguments:
        if (role := referred_role(argument.role)) is None:
            arguments.append(argument)
        elif role not in roles:
            arguments.append(_antecedent(passage, argument))
    return replace(frame, arguments=arguments)


def _antecedent(passage: Passage, pronoun: Argument) -> Argument:
    """Where a frame labels only the pronoun: the noun phrase before it, or else itself."""
    stop = pronoun.tokens[0] - (passage.words[pronoun.tokens[0] - 1] == ",")
    first = phrase_before(passage, stop)
    span = (first, stop) if first < stop else pronoun.tokens
    found = make_argument(
        passage.text, passage.tokens, pronoun.role[2:], span[0], span[1], span[1] - 1
    )
    found.description = pronoun.description and pronoun.description.removeprefix("refers to: ")
    found.confidence, found.thematic = pronoun.confidence, pronoun.thematic
    return found
