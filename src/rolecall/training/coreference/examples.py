"""Documents with chains, as the frozen model sees them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rolecall.document import Document, Sentence
from rolecall.entities.features import Floats, Integers, mention_states
from rolecall.entities.gold import PARTIAL, PRONOUN, TokenFinder, marked_entities
from rolecall.entities.mentions import Mention, MentionFinder, head_among
from rolecall.errors import InputError
from rolecall.evaluation.labelling import hide_answers
from rolecall.formats.inputs import Inputs
from rolecall.labeler import Labeler
from rolecall.training.data import DataPlan

UNLABELLED = -1
_HELD_OUT_PARTS = 10


@dataclass
class Example:
    gold: Document
    labelled: Document
    """With the model's tags and trees."""
    mentions: list[Mention]
    states: NDArray[np.float16]
    chains: Integers  # [mentions]: a number for each chain, or UNLABELLED
    types: list[str | None]

    @property
    def is_one_pronoun(self) -> bool:
        return PRONOUN in self.gold.extra


def read_chains(
    plan: DataPlan, say: Callable[[str], None]
) -> tuple[list[Document], list[Document]]:
    """The documents to train on, and those of dev."""
    train: list[Document] = []
    dev = _read(plan, plan.dev, "dev") if plan.dev else []
    for path in plan.data:
        own = _read(plan, path, "train")
        if plan.dev is None and (path / "dev.jsonl").is_file():
            dev += _read(plan, path, "dev")
        elif plan.dev is None and len(own) >= _HELD_OUT_PARTS:
            dev += own[::_HELD_OUT_PARTS]
            say(f"Holding out {len(own[::_HELD_OUT_PARTS]):,} documents of {path} as dev.")
            del own[::_HELD_OUT_PARTS]
        train += own
    if not dev:
        say("There are no dev documents, so scores on dev are on the training ones.")
    return train, dev or train


def _read(plan: DataPlan, path: Path, split: str) -> list[Document]:
    if (path / "train.jsonl").is_file():
        path /= f"{split}.jsonl"
    elif not path.exists():
        raise InputError(f"{path} does not exist; `rolecall data prepare gum` makes a corpus")
    documents: list[Document] = []
    for document in (inputs := Inputs([path], plan.format, encoding=plan.encoding)):
        if marked_entities(document) is None:
            raise inputs.error('this record has no chains to learn, in "clusters" or "entities"')
        if len(documents) == plan.limit:
            break
        documents.append(document)
    if not documents:
        raise InputError.at(path, None, "there are no documents")
    return documents


def encode(labeler: Labeler, documents: Sequence[Document]) -> Iterator[Example]:
    """Label the documents with no help from their gold tags or trees, as new text would be."""
    states: dict[int, Floats] = {}

    def hidden(gold: Document) -> Document:
        document = hide_answers(labeler, gold, "predicted")
        for sentence in document.sentences:
            sentence.predicates = []  # The head reads no frames.
        return document

    def keep(sentence: Sentence, own: Floats) -> None:
        states[id(sentence)] = own

    labelled = labeler.engine.stream(map(hidden, documents), on_states=keep)
    for gold, document in zip(documents, labelled, strict=True):
        example = _example(gold, document, [states.pop(id(s)) for s in document.sentences])
        if example:
            yield example


def _example(gold: Document, labelled: Document, states: list[Floats]) -> Example | None:
    finder, tokens = MentionFinder(gold.text), TokenFinder(labelled.sentences)
    found = [finder.find(s, tokens.tree(number)) for number, s in enumerate(labelled.sentences)]
    mentions = [mention for own in found for mention in own.values()]
    if not mentions:
        return None
    rows = [mention_states(own, states[n]) for n, own in enumerate(found) if own]
    entities = marked_entities(gold) or []
    claims: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for chain, entity in enumerate(entities):
        for start, end in entity.mentions:
            if place := tokens.find(start, end):
                number, first, stop = place
                head = head_among(tokens.tree(number), found[number], first, stop)
                if head is not None:
                    own = found[number][head]
                    claims[own.token].append((abs(own.start - start) + abs(own.end - end), chain))
    owners = [min(claims[m.token])[1] if m.token in claims else None for m in mentions]
    is_partial = PRONOUN in gold.extra or gold.extra.get(PARTIAL)
    chains = [
        (UNLABELLED if is_partial else len(entities) + place) if owner is None else owner
        for place, owner in enumerate(owners)
    ]
    types = [None if owner is None else entities[owner].type for owner in owners]
    whole = np.concatenate(rows).astype(np.float16)
    return Example(gold, labelled, mentions, whole, np.array(chains, np.int64), types)
