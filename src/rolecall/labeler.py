"""Loading a model, and labelling text with it."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import index as as_index
from typing import Any, Literal

from msgspec.structs import replace

from rolecall.decoding.astar import Penalties
from rolecall.document import (
    KINDS,
    Document,
    Kind,
    ModelInfo,
    Sentence,
    check_document,
    check_length,
)
from rolecall.errors import InputError, ModelError
from rolecall.lexicon.descriptions import Descriptions
from rolecall.runtime.annotator import Annotator, Options, Syntax
from rolecall.runtime.ensemble import Ensemble
from rolecall.runtime.folder import DEFAULT_MODEL, ModelFolder, bundled_names
from rolecall.runtime.pipeline import Pause, annotate
from rolecall.systems.table import open_annotator
from rolecall.text.english.sentences import segment

Input = str | Mapping[str, Any] | Document
Device = Literal["cpu", "cuda"]


def load(
    model: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = DEFAULT_MODEL,
    *,
    constraints: Mapping[str, float] | None = None,
    syntax: Syntax | None = None,
    kinds: Iterable[str] | None = None,
    trees: bool = False,
    threads: int | None = None,
    device: Device = "cpu",
) -> "Labeler":
    """Load a labeller.

    Args:
        model: A bundled model's name, a model folder, or a Hugging Face hub id.
            Several BIO models form an ensemble.
        constraints: Decode by A* with these penalties, of which infinity is a ban: for "bio",
            "unique", "continuation", "reference" and "syntax". Unless named, only "bio" holds.
        syntax: For a system that uses trees: its "own", or those of the "input". By default
            `lisa` uses its own, and `features` the input's where there are any.
        kinds: The predicates to find, of "verb", "auxiliary", "noun" and "adjective", or all.
        trees: Also give each token its dependency head and relation.
        threads: How many cores to use. By default all that this process may run on.
        device: "cpu" or "cuda". There is no silent fallback from one to the other.

    Raises:
        ModelError: The model is missing, damaged, or cannot run on the device.
    """
    if threads is not None and threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}")
    if syntax not in (None, "own", "input"):
        raise InputError(f"syntax must be own or input, not {syntax!r}")
    options = Options(_check_kinds(KINDS if kinds is None else kinds), trees, syntax)
    models = [model] if isinstance(model, str | os.PathLike) else list(model)
    if not models:
        raise InputError("an ensemble needs at least one model")
    penalties = Penalties.of(constraints or {})
    folders = [ModelFolder.find(name) for name in models]
    members = [open_annotator(folder, device, options, threads) for folder in folders]
    annotator = members[0]
    if trees and not annotator.gives_trees:
        raise ModelError(f"{models[0]}: this model was trained without dependency trees")
    if syntax == "input" and not any(member.uses_syntax for member in members):
        raise ModelError(f"{models[0]}: this model reads no syntax, so trees would change nothing")
    if len(members) > 1 or constraints is not None:
        annotator = Ensemble(list(zip(map(str, models), members, strict=True)), penalties)
    # A name holds on any machine, and an absolute path after any change of directory.
    sources = [
        name if name in bundled_names() or not os.path.isdir(name) else folder.path  # noqa: PTH112
        for name, folder in zip(models, folders, strict=True)
    ]
    reload = partial(
        load,
        sources,
        constraints=None if constraints is None else dict(constraints),
        syntax=syntax,
        kinds=options.kinds,
        trees=trees,
        threads=threads,
        device=device,
    )
    configs = [folder.config for folder in folders]
    info = ModelInfo("+".join(c.name for c in configs), "+".join(c.version for c in configs))
    return Labeler(annotator, info, options, threads or usable_cores(), reload)


class Labeler:
    """Finds predicates, senses and arguments. Get one from `load`.

    One labeller can serve many threads. Sent to another process, it loads its model again there.
    """

    def __init__(
        self,
        annotator: Annotator,
        model: ModelInfo,
        options: Options,
        threads: int,
        reload: Callable[[], "Labeler"],
    ) -> None:
        self._annotator = annotator
        self._model = model
        self._options = options
        self._threads = threads
        self._reload = reload
        self._descriptions = Descriptions.from_data_folder()

    @property
    def model(self) -> ModelInfo:
        """The model's name and version, as labelled records give them."""
        return self._model

    def __call__(self, text: Input, *, kinds: Iterable[str] | None = None) -> Document:
        """Label a text, a record or a `Document`. `kinds` overrides those given to `load`."""
        (document,) = self._stream([unlabelled(text)], kinds)
        return document

    def pipe(
        self, texts: Iterable[Input], *, kinds: Iterable[str] | None = None
    ) -> Iterator[Document]:
        """Label many inputs lazily, in batches and in order. Much faster than a call for each."""
        if isinstance(texts, str | bytes | Mapping | Document):
            raise InputError("pipe takes many texts; to label one, call the labeller itself")

        def documents() -> Iterator[Document]:
            for position, text in enumerate(texts):
                try:
                    yield unlabelled(text)
                except InputError as error:
                    raise InputError(f"item {position}: {error}") from None

        return self._stream(documents(), kinds)

    def label_tokens(
        self,
        tokens: Sequence[str],
        predicates: Iterable[int] | None = None,
        *,
        kinds: Iterable[str] | None = None,
    ) -> Document:
        """Label one sentence's tokens as they are. Given `predicates`, exactly those get frames."""
        if isinstance(tokens, str):
            raise InputError("tokens must be a list of strings; to label text, call the labeller")
        try:
            given = None if predicates is None else [as_index(index) for index in predicates]
        except TypeError:
            raise InputError("predicates must be a list of token indices") from None
        words = [str(token) if isinstance(token, str) else token for token in tokens]  # Of NumPy.
        return self({"tokens": words, "predicates": given}, kinds=kinds)

    def _stream(
        self,
        documents: Iterable[Document | Pause],
        kinds: Iterable[str] | None = None,
        *,
        trees: bool = False,
        on_sentence: Callable[[Sentence], None] | None = None,
    ) -> Iterator[Document]:
        """Label, in place, documents that `unlabelled` made. For this package's own use."""
        wanted = self._options.kinds if kinds is None else _check_kinds(kinds)
        options = Options(wanted, trees or self._options.trees)

        def finish(sentence: Sentence) -> None:
            sentence.predicates = None
            sentence.frames.sort(key=lambda frame: frame.predicate.index)
            for frame in sentence.frames:
                roleset = frame.predicate.roleset
                for argument in frame.arguments:
                    argument.description = self._descriptions.describe(roleset, argument.role)
            if on_sentence:
                on_sentence(sentence)

        def sign(document: Document) -> Document:
            document.model = self._model
            document.extra.pop("model", None)
            return document

        return map(sign, annotate(self._annotator, options, documents, self._threads, finish))

    def __reduce__(self) -> tuple[Callable[[], "Labeler"], tuple[()]]:
        return self._reload, ()

    def __repr__(self) -> str:
        return f"<Labeler {self._model.name} {self._model.version}>"


def unlabelled(item: Input, *, keep_predicates: bool = False) -> Document:
    """A new document with sentences and tokens but no frames. Given tokens are kept.

    With `keep_predicates`, the predicates of the item's frames become the ones to label.
    """
    if isinstance(item, str):
        document = Document(str(item))
    elif isinstance(item, Mapping):
        document = Document.from_dict(item)
    elif isinstance(item, Document):
        check_document(document := item)
    else:
        raise InputError(f"expected a string, a record or a Document, not {type(item).__name__}")
    check_length(len(document.text))
    sentences = []
    for sentence in document.sentences:
        given = sentence.predicates
        if keep_predicates and given is None:
            given = [frame.predicate.index for frame in sentence.frames]
        tokens = [replace(token) for token in sentence.tokens]
        sentences.append(
            replace(
                sentence,
                tokens=tokens,
                frames=[],
                predicates=given,
                partial=False,
                heads_only=False,
            )
        )
    return replace(
        document, sentences=sentences or segment(document.text), extra={**document.extra}
    )


def _check_kinds(kinds: Iterable[str]) -> frozenset[Kind]:
    names = {kinds} if isinstance(kinds, str) else set(kinds)
    if unknown := sorted(names.difference(KINDS), key=str):
        raise InputError(
            f"{unknown[0]!r} is not a kind of predicate; choose from {', '.join(KINDS)}"
        )
    return frozenset(kind for kind in KINDS if kind in names)


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)  # Only some systems have it.
    return len(affinity(0)) if affinity else os.cpu_count() or 1
