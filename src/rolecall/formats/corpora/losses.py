"""Finding what a sentence has that a format cannot hold."""

from rolecall.document import Document, Sentence
from rolecall.formats.corpora.dialect import NO_WORD
from rolecall.source import Note
from rolecall.syntax.dependencies import has_tree

WORDS, LEMMAS, POS = "words", "lemmas", "parts of speech"
DEPENDENCIES, CONSTITUENTS = "dependency trees", "constituency trees"
SENSES, PARTICLES, SPANS, IDS = "senses", "particles", "spans (only heads are kept)", "ids"
SPACING, HEADS = "the original spacing", "head words"
SECOND_FRAMES = "all but the first frame of a predicate"


def note_losses(
    document: Document, sentence: Sentence, holds: set[str], keeps_table: bool, note: Note
) -> None:
    tokens = sentence.tokens
    predicates = [frame.predicate for frame in sentence.frames]
    arguments = [argument for frame in sentence.frames for argument in frame.arguments]
    present = {
        SENSES: any(predicate.roleset for predicate in predicates),
        PARTICLES: any(predicate.particles for predicate in predicates),
        SPANS: any(argument.tokens[1] - argument.tokens[0] > 1 for argument in arguments),
        "confidences and descriptions": any(p.confidence is not None for p in predicates),
    }
    if not keeps_table:
        present |= {
            WORDS: any(token.text != NO_WORD for token in tokens),
            LEMMAS: any(token.lemma for token in tokens),
            POS: any(token.pos for token in tokens),
            DEPENDENCIES: has_tree(tokens),
            CONSTITUENTS: bool(sentence.constituents),
            SPACING: document.text[sentence.start : sentence.end] != " ".join(sentence.words),
            IDS: document.id is not None,
            "the record's other keys": bool(document.extra),
            "the mark that other predicates are unlabelled": sentence.partial,
        }
        if sentence.table:
            present[f"other columns and comments of {sentence.table.format}"] = True
    for thing, is_present in present.items():
        if is_present and thing not in holds:
            note(thing)
    if SPANS in holds and arguments:
        if sentence.heads_only:
            note(growth_loss(sentence))
        elif HEADS not in holds and any(argument.head is not None for argument in arguments):
            note(HEADS)


def growth_loss(sentence: Sentence) -> str:
    """What is wrong with the spans that a sentence's heads are grown into."""
    if has_tree(sentence.tokens):
        return "exact boundaries (spans are estimated from heads, through the tree)"
    return "phrases (with no tree, each head is a span of one token; see convert --parse)"
