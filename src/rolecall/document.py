"""The one structure that formats read and write, models fill in and scorers compare.

`start` and `end` count code points in the document's text. `index`, `head` and `tokens` count
tokens within the sentence. All ends are exclusive.
"""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from datetime import datetime
from itertools import chain
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Struct, field

from rolecall.errors import InputError
from rolecall.layout import Layout

Kind = Literal["verb", "auxiliary", "noun", "adjective"]
KINDS: tuple[Kind, ...] = get_args(Kind)
AUXILIARY_ROLESETS = frozenset({"be.03", "have.01", "have.02", "do.01", "go.04", "use.03"})

ROOT = -1
"""The `head` of the token at the root of a dependency tree."""

MAX_CHARACTERS = 10_000_000
"""The longest document that is labelled. A whole document is held in memory with its frames."""

_DOCUMENT_TEXT = "_document_text"
_DOCUMENT_LANGUAGE = "_document_language"
_ISO_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([T ]\d\d:\d\d.*)?)?)?", re.ASCII)
_LANGUAGE_CODE = re.compile("[a-z]{2,3}([-_][A-Za-z0-9]+)*")

TokenRange = Annotated[list[int], msgspec.Meta(min_length=2, max_length=2)]
Mention = Annotated[list[int], msgspec.Meta(min_length=2, max_length=2)]
"""A `start` and an `end` in the document's text."""


class Token(Struct, omit_defaults=True, gc=False):
    """A word or punctuation mark. `head` and `relation` are set where there is a tree."""

    text: str
    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None
    head: int | None = None
    relation: str | None = None


class Particle(Struct, gc=False):
    """A further token of a predicate, such as the "up" of "picked the box up"."""

    index: int
    text: str
    start: int
    end: int


class Predicate(Struct, omit_defaults=True):
    """The word that names an event or state, with its PropBank sense."""

    index: int
    text: str
    start: int
    end: int
    lemma: str | None = None
    roleset: str | None = None
    kind: Kind | None = None
    confidence: float | None = None
    particles: list[Particle] = []
    factuality: float | None = None
    """The model's score, from -3 (surely did not happen) to 3 (surely did)."""
    verbnet: list[str] = []
    """The VerbNet classes that PropBank links to the roleset."""
    framenet: list[str] = []
    """The FrameNet frames that PropBank links to the roleset."""


class Argument(Struct, omit_defaults=True):
    """A run of tokens that plays a role for a predicate."""

    role: str
    text: str
    start: int
    end: int
    tokens: TokenRange
    head: int | None = None
    description: str | None = None
    confidence: float | None = None
    thematic: str | None = None
    """Its VerbNet role, such as `Recipient`."""


class Frame(Struct, omit_defaults=True):
    """A predicate and its arguments, in text order."""

    predicate: Predicate
    arguments: list[Argument]
    page: int | None = None
    """In a PDF, the predicate's page, counted from 1."""
    time: float | None = None
    """In subtitles, the second at which the predicate's cue starts."""


class Constituent(Struct):
    """A phrase of a constituency tree."""

    label: str
    tokens: TokenRange


class Table(Struct, omit_defaults=True):
    """The lines that a sentence was read from, so that writing it back loses no cell or comment."""

    format: str
    layout: str
    lines: list[str]
    short_roles: bool = False
    """Whether the file spells `ARG0` and `ARGM-TMP` as `A0` and `AM-TMP`."""


class Sentence(Struct, omit_defaults=True, dict=True):
    """A sentence's tokens and frames."""

    start: int
    end: int
    tokens: list[Token]
    # A lambda, so that `omit_defaults` does not drop an empty list from the record.
    frames: list[Frame] = field(default_factory=lambda: [])
    constituents: list[Constituent] = []
    """The phrases of the sentence's tree, each before those inside it."""
    predicates: list[int] | None = None
    """In input, the tokens that must get frames. None lets the model find them."""
    partial: bool = False
    """In gold data, true when predicates that have no frame are unlabelled rather than absent."""
    heads_only: bool = False
    """True when each argument is only the head word of its phrase, as in CoNLL-2009."""
    table: Table | None = None
    context: list[Frame] = []
    """Frames that a filter left out. They give no rows, but say if the others' events happened."""

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]

    @property
    def text(self) -> str:
        """The document's text from `start` to `end`. It is no part of the record.

        A sentence that no document has held has spaces for whatever lay between its tokens.
        """
        whole: str | None = self.__dict__.get(_DOCUMENT_TEXT)
        if whole is not None:
            return whole[self.start : self.end]
        ends = [self.start, *(token.end for token in self.tokens)]
        spaced = (t.text.rjust(t.end - end) for t, end in zip(self.tokens, ends, strict=False))
        return "".join(spaced).ljust(self.end - self.start)

    @property
    def language(self) -> str | None:
        """Its document's `language`. It is no part of the sentence's record."""
        language: str | None = self.__dict__.get(_DOCUMENT_LANGUAGE)
        return language


class Entity(Struct, forbid_unknown_fields=True):
    """A person, body, place or thing, with each of its mentions."""

    name: str | None
    """Its fullest proper name, or else its first noun phrase. Pronouns alone give none."""
    type: str | None
    """One of GUM's ten, such as `person`, `organization` or `place`."""
    mentions: list[Mention]
    """In text order."""


class ModelInfo(Struct, frozen=True):
    """Which model labelled a document."""

    name: str
    version: str


class ReadFrom(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The file that a document came from, and where its pages or subtitle cues begin."""

    file: str | None = None
    pages: list[tuple[int, int]] = []
    """Each offset at which the text turns to another page of a PDF, and that page's number."""
    times: list[tuple[int, float]] = []
    """Each cue's offset, and the second at which it starts."""
    headings: list[tuple[int, int]] = []
    """The start and end of each heading, where the format marks them."""


class Document(Struct):
    """A text with its sentences and frames. `extra` holds a record's other keys.

    A `date`, `language` or `author` may be the user's own column, so it stays in `extra` too.
    """

    text: str
    sentences: list[Sentence] = []
    id: Any = None
    model: ModelInfo | None = None
    extra: dict[str, Any] = {}
    clusters: list[list[Mention]] | None = None
    """Optional input: for each thing that the text names, its mentions."""
    read_from: ReadFrom | None = None
    layout: Layout | None = None
    """What a reader knows of the text's shape, until it is labelled. No record has it."""
    entities: list[Entity] | None = None
    """Who and what the text is about. None if they were not looked for."""
    date: str | None = None
    """When it was written, in ISO 8601, from which "last Tuesday" is counted."""
    language: str | None = None
    """Its language's ISO 639 code."""
    author: str | None = None
    """Who "I" is, such as a mail's sender."""

    def __post_init__(self) -> None:
        link_sentences(self)

    @property
    def frames(self) -> list[Frame]:
        """The frames of every sentence, in text order."""
        return [frame for sentence in self.sentences for frame in sentence.frames]

    def to_dict(self) -> dict[str, Any]:
        """The document as a record of plain values, which `from_dict` reads back."""
        record = record_fields(self)
        for key in ("sentences", "entities", "model", "read_from"):
            if isinstance(record.get(key), list | ModelInfo | ReadFrom):
                record[key] = msgspec.to_builtins(record[key])
        return record

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> "Document":
        """Read a full record, or a short one with `text`, or with `tokens` and `predicates`."""
        if foreign := _foreign_keys(record):
            record = {free_name(k, record) if k in foreign else k: v for k, v in record.items()}
        try:
            fields = msgspec.convert(record, _Record)
        except msgspec.ValidationError as error:
            raise InputError(f"not a valid record: {error}") from None
        if fields.tokens is not None:
            if fields.sentences:
                raise InputError('a record has either "tokens" or "sentences", not both')
            document = document_of_words([fields.tokens])
            document.sentences[0].predicates = fields.predicates
        elif fields.text is None:
            if "text" in record:
                raise InputError('"text" is null, where a string is needed')
            keys = ", ".join(map(repr, list(record)[:8])) or "no keys"
            raise InputError(f'a record needs "text" or "tokens", but this one has {keys}')
        elif fields.predicates is not None:
            raise InputError('"predicates" counts tokens, so the record needs "tokens" too')
        else:
            document = cls(fields.text, fields.sentences)
        document.id = record.get("id")
        document.extra = {k: v for k, v in record.items() if k not in _Record.__struct_fields__}
        if fields.text not in (None, document.text):  # The tokens, joined, took its place.
            document.extra[free_name("text", record)] = fields.text
        if document.id is not None:  # An explicit null stays among the extras, to be written back.
            del document.extra["id"]
        if model := _claim(document.extra, "model", _StrictModelInfo):
            document.model = ModelInfo(model.name, model.version)
        document.clusters = _claim(document.extra, "clusters", list[list[Mention]])
        if record.get("entities") or "sentences" in record:  # An empty list has every shape.
            document.entities = _claim(document.extra, "entities", list[Entity])
        if is_iso_date(date := record.get("date")):
            document.date = date
        if isinstance(code := record.get("language"), str) and _LANGUAGE_CODE.fullmatch(code):
            document.language = code
        if isinstance(author := record.get("author"), str) and author.strip():
            document.author = author
        document.read_from = _claim(document.extra, "read_from", ReadFrom)
        check_document(document)
        link_sentences(document)
        return document


class _Record(Struct):
    text: str | None = None
    sentences: list[Sentence] = []
    tokens: list[str] | None = None
    predicates: list[int] | None = None


class _StrictModelInfo(ModelInfo, frozen=True, forbid_unknown_fields=True):
    pass


def free_name(name: str, taken: Container[str]) -> str:
    """The name under which a user's field is kept: its own, unless that is taken."""
    while name in taken:
        name = f"input_{name}"
    return name


def _foreign_keys(record: object) -> list[str]:
    """The keys that have one of our names but the user's meaning, as a count of `tokens` has."""
    if not isinstance(record, Mapping) or not isinstance(text := record.get("text"), str):
        return []  # With no text to fall back on, a key of the wrong shape is an error.

    def items(key: str) -> Sequence[Any]:
        value = record.get(key)
        return () if value is None else value if isinstance(value, list | tuple) else [None]

    def is_sentence(item: object) -> bool:
        is_record = isinstance(item, Mapping) and ("tokens" in item or "frames" in item)
        return is_record or isinstance(item, Sentence)

    tokens, sentences = items("tokens"), items("sentences")
    has_tokens = bool(tokens) and all(isinstance(token, str) for token in tokens)
    is_foreign = {
        "tokens": not has_tokens and record.get("tokens") is not None and (tokens or text.strip()),
        "predicates": not has_tokens and not all(isinstance(i, int) for i in items("predicates")),
        "sentences": sentences and not any(map(is_sentence, sentences)),
    }
    return [key for key, verdict in is_foreign.items() if verdict]


def _claim(extra: dict[str, Any], key: str, shape: Any) -> Any:
    """Take a key out of the extras, if it has our shape. Otherwise it is the user's own."""
    if key not in extra:
        return None
    try:
        value = msgspec.convert(extra[key], shape)
    except msgspec.ValidationError:
        return None
    del extra[key]
    return value


def is_iso_date(value: object) -> bool:
    """Whether it is a year, month, day or moment in ISO 8601, such as "2031-03"."""
    if not isinstance(value, str) or not _ISO_DATE.fullmatch(value):
        return False
    try:
        datetime.fromisoformat(value + "-01-01"[len(value) - 4 :])
    except ValueError:
        return False
    return True


def keep_frames(sentence: Sentence, is_kept: Callable[[Frame], bool]) -> Sentence:
    """A copy of the sentence in which the frames that fail the test have moved to `context`."""
    kept: list[Frame] = []
    context = list(sentence.context)
    for frame in sentence.frames:
        (kept if is_kept(frame) else context).append(frame)
    context.sort(key=lambda frame: frame.predicate.index)
    return msgspec.structs.replace(sentence, frames=kept, context=context)


def link_sentences(document: Document) -> None:
    """Let each sentence find its `text` and `language`."""
    for sentence in document.sentences:
        sentence.__dict__[_DOCUMENT_TEXT] = document.text
        sentence.__dict__[_DOCUMENT_LANGUAGE] = document.language


def record_fields(document: Document) -> dict[str, Any]:
    """A record's keys in order, with sentences left as objects for a fast encoder."""
    first: dict[str, Any] = {} if document.id is None else {"id": document.id}
    first["text"] = document.text
    keys = ("clusters", "entities", "read_from", "model", "sentences")
    last = {key: value for key in keys if (value := getattr(document, key)) is not None}
    return first | own_fields(document, {*first, *last}) | last


def own_fields(document: Document, taken: Iterable[str]) -> dict[str, Any]:
    """A record's `extra`, `date`, `language` and `author`. A key that is taken gets a prefix."""
    fields = dict(document.extra)
    for key in ("date", "language", "author"):
        if (value := getattr(document, key)) is not None:
            if fields.get(key, value) != value:
                fields[free_name(key, fields)] = fields[key]
            fields[key] = value
    taken = set(taken)
    for key in [key for key in fields if key in taken]:
        name = free_name(key, taken | fields.keys())
        fields = {name if old == key else old: value for old, value in fields.items()}
    return fields


def document_of_words(sentences: Iterable[Sequence[str]]) -> Document:
    """A document whose text is the given tokens joined by spaces."""
    words: list[str] = []
    built, position = [], 0
    for sentence in sentences:
        start, tokens = position, []
        for word in sentence:
            tokens.append(Token(word, position, position + len(word)))
            position += len(word) + 1
        words.extend(sentence)
        end = max(position - 1, 0)
        built.append(Sentence(min(start, end), end, tokens))
    return Document(" ".join(words), built)


def kinds_named(kinds: Iterable[str]) -> frozenset[Kind]:
    names = {kinds} if isinstance(kinds, str) else set(kinds)
    if unknown := sorted(names.difference(KINDS), key=str):
        raise InputError(
            f"{unknown[0]!r} is not a kind of predicate; choose from {', '.join(KINDS)}"
        )
    return frozenset(kind for kind in KINDS if kind in names)


def kind_of(roleset: str | None, pos: str | None) -> Kind | None:
    """A predicate's kind, from its roleset and its Penn or Universal part of speech."""
    if roleset in AUXILIARY_ROLESETS:
        return "auxiliary"
    if pos is None:
        return None
    if pos.startswith(("N", "PROPN")):
        return "noun"
    return "adjective" if pos.startswith(("J", "ADJ", "RB")) else "verb"


def make_predicate(
    tokens: Sequence[Token], index: int, roleset: str | None, particles: Iterable[int] = ()
) -> Predicate:
    token = tokens[index]
    return Predicate(
        index,
        token.text,
        token.start,
        token.end,
        token.lemma,
        roleset,
        kind_of(roleset, token.pos),
        particles=[Particle(i, tokens[i].text, tokens[i].start, tokens[i].end) for i in particles],
    )


def make_argument(
    text: str, tokens: Sequence[Token], role: str, first: int, stop: int, head: int | None = None
) -> Argument:
    start, end = tokens[first].start, tokens[stop - 1].end
    return Argument(role, text[start:end], start, end, [first, stop], head)


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(
            f"the document is longer than the limit of {MAX_CHARACTERS:,} characters; "
            "split it, for example into one document a line"
        )


def check_document(document: Document) -> None:
    """Raise `InputError` unless every offset and index points where it says."""
    entities = [entity.mentions for entity in document.entities or ()]
    for key, chains in (("clusters", document.clusters or ()), ("entities", entities)):
        for start, end in chain.from_iterable(chains):
            if not 0 <= start < end <= len(document.text):
                raise InputError(
                    f'the mention [{start}, {end}] in "{key}" is empty, or outside '
                    f"the text's {len(document.text):,} characters"
                )
    for number, sentence in enumerate(document.sentences, 1):
        try:
            _check_sentence(document.text, sentence)
        except InputError as error:
            if len(document.sentences) == 1:
                raise
            raise InputError(f"sentence {number}: {error}") from None


def _check_sentence(text: str, sentence: Sentence) -> None:
    count = len(sentence.tokens)

    def check_text(item: Token | Predicate | Particle | Argument) -> None:
        if not 0 <= item.start <= item.end <= len(text) or text[item.start : item.end] != item.text:
            raise InputError(f"{item.text[:40]!r} is not the text at {item.start}:{item.end}")

    def check_index(what: str, index: int) -> None:
        if not 0 <= index < count:
            raise InputError(f"{what} {index} is out of range for a sentence of {count} tokens")

    def check_range(what: str, first: int, stop: int) -> None:
        if not 0 <= first < stop <= count:
            raise InputError(f"{what} covers tokens {first}:{stop} of a sentence of {count}")

    if not 0 <= sentence.start <= sentence.end <= len(text):
        raise InputError(f"the sentence at {sentence.start}:{sentence.end} is outside the text")
    position = sentence.start
    for token in sentence.tokens:
        check_text(token)
        if token.start < position or token.end > sentence.end:
            raise InputError(f"token {token.text[:40]!r} is out of order or outside its sentence")
        position = token.end
        if token.head is not None and token.head != ROOT:
            check_index("head", token.head)
    for index in sentence.predicates or ():
        check_index("predicate index", index)
    for constituent in sentence.constituents:
        check_range(constituent.label, *constituent.tokens)
    for frame in chain(sentence.frames, sentence.context):
        parts: list[Predicate | Particle] = [frame.predicate, *frame.predicate.particles]
        for part in parts:
            check_index("predicate index", part.index)
            check_text(part)
            token = sentence.tokens[part.index]
            if (part.start, part.end) != (token.start, token.end):
                raise InputError(f"predicate {part.text[:40]!r} is not token {part.index}")
        for argument in frame.arguments:
            first, stop = argument.tokens
            check_range(argument.role, first, stop)
            check_text(argument)
            edges = sentence.tokens[first].start, sentence.tokens[stop - 1].end
            if (argument.start, argument.end) != edges:
                raise InputError(f"{argument.role} does not have the offsets of its tokens")
            if argument.head is not None:
                check_index("head", argument.head)
