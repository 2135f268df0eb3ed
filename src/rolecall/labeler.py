"""Loading a model, and labelling text with it."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import index as as_index
from typing import Literal

from rolecall.decoding.astar import Penalties
from rolecall.document import KINDS, Document, ModelInfo, kinds_named
from rolecall.errors import InputError, ModelError
from rolecall.lang.languages import passed_over
from rolecall.layout import NEWLINES, Newlines
from rolecall.runtime.annotator import Options, Syntax
from rolecall.runtime.coreference import NETWORK, CoreferenceHead
from rolecall.runtime.engine import Engine, Input
from rolecall.runtime.ensemble import Ensemble
from rolecall.runtime.folder import DEFAULT_MODEL, ModelFolder, bundled_names
from rolecall.systems.table import open_annotator

Device = Literal["cpu", "cuda"]


def load(
    model: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = DEFAULT_MODEL,
    *,
    constraints: Mapping[str, float] | None = None,
    syntax: Syntax | None = None,
    kinds: Iterable[str] | None = None,
    trees: bool = True,
    entities: bool = True,
    threads: int | None = None,
    device: Device = "cpu",
    argument_threshold: float | None = None,
    newlines: Newlines = "auto",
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
        trees: Give each token its dependency head and relation, if the model has a parser.
            A tree in the input is kept.
        entities: Say who and what each document is about, if the model has a head for that.
        threads: How many cores to use. By default all, within a container's quota.
        device: "cpu" or "cuda". There is no silent fallback from one to the other.
        argument_threshold: The confidence, from 0 to 1, under which arguments are left out.
            By default the model's own.
        newlines: Whether a single newline ends a sentence: always ("break"), never ("join"),
            or as the layout shows ("auto").

    Raises:
        ModelError: The model is missing, damaged, or cannot run on the device.
    """
    if threads is not None and threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}")
    if syntax not in (None, "own", "input"):
        raise InputError(f"syntax must be own or input, not {syntax!r}")
    if argument_threshold is not None and not 0 <= argument_threshold <= 1:
        raise InputError(f"the argument threshold must be from 0 to 1, not {argument_threshold}")
    if newlines not in NEWLINES:
        raise InputError(f"newlines must be one of {', '.join(NEWLINES)}, not {newlines!r}")
    wanted = kinds_named(KINDS if kinds is None else kinds)
    options = Options(wanted, trees, syntax, argument_threshold=argument_threshold)
    models = [model] if isinstance(model, str | os.PathLike) else list(model)
    if not models:
        raise InputError("an ensemble needs at least one model")
    penalties = Penalties.of(constraints or {})
    folders = [ModelFolder.find(name) for name in models]
    members = [open_annotator(folder, device, options, threads) for folder in folders]
    annotator = members[0]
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
        entities=entities,
        threads=threads,
        device=device,
        argument_threshold=argument_threshold,
        newlines=newlines,
    )
    configs = [folder.config for folder in folders]
    info = ModelInfo("+".join(c.name for c in configs), "+".join(c.version for c in configs))
    threads = threads or usable_cores()
    has_head = entities and NETWORK in configs[0].sha256
    head = CoreferenceHead(folders[0]) if has_head else None
    language = configs[0].language
    engine = Engine(
        annotator, info, options, threads, language, newlines, entities=entities, head=head
    )
    return Labeler(engine, reload)


class Labeler:
    """Finds predicates, senses and arguments. Get one from `load`.

    One labeller can serve many threads. Sent to another process, it loads its model again there.
    """

    def __init__(self, engine: Engine, reload: Callable[[], "Labeler"]) -> None:
        self.engine = engine
        """For the rest of this package. It is no part of the public interface."""
        self._reload = reload

    @property
    def model(self) -> ModelInfo:
        """The model's name and version, as labelled records give them."""
        return self.engine.model

    def __call__(self, text: Input, *, kinds: Iterable[str] | None = None) -> Document:
        """Label a text, a record or a `Document`. `kinds` overrides those given to `load`."""
        (document,) = self.engine.stream([self._prepare(text)], kinds)
        return document

    def pipe(
        self, texts: Iterable[Input], *, kinds: Iterable[str] | None = None
    ) -> Iterator[Document]:
        """Label many inputs lazily, in batches and in order. Much faster than a call for each.

        A missing value in a series gives an empty document, which keeps the others in place.
        """
        if isinstance(texts, str | bytes | Mapping | Document):
            raise InputError("pipe takes many texts; to label one, call the labeller itself")
        if hasattr(type(texts), "columns") and hasattr(texts, "dtypes"):
            raise InputError(
                'pipe takes texts, not a data frame; pass its column, such as frame["text"], '
                'or its rows, with frame.to_dict("records")'
            )

        def documents() -> Iterator[Document]:
            for position, text in enumerate(_with_missing_filled(texts)):
                try:
                    yield self._prepare(text)
                except InputError as error:
                    raise InputError(f"item {position}: {error}") from None

        return self.engine.stream(documents(), kinds)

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

    def _prepare(self, item: Input) -> Document:
        document = self.engine.prepare(item)
        if reason := passed_over(document):
            warnings.warn(f"a document is {reason}", stacklevel=3)
        return document

    def __reduce__(self) -> tuple[Callable[[], "Labeler"], tuple[()]]:
        return self._reload, ()

    def __repr__(self) -> str:
        return f"<Labeler {self.model.name} {self.model.version}>"


def _with_missing_filled(texts: Iterable[Input]) -> Iterable[Input]:
    """A pandas or Polars series with empty texts for its missing values. Others as they are."""
    if find_missing := getattr(texts, "isna", None) or getattr(texts, "is_null", None):
        return (
            "" if missing else text for text, missing in zip(texts, find_missing(), strict=True)
        )
    return texts


def usable_cores() -> int:
    """The cores that this process may run on, within its container's quota."""
    from loky import cpu_count

    return int(cpu_count())
