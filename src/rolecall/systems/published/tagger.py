"""Borrowing predicates, parts of speech and lemmas from another model."""

import warnings
from collections.abc import Sequence

from msgspec.structs import replace

from rolecall.document import Sentence
from rolecall.runtime.annotator import Options, run
from rolecall.runtime.folder import DEFAULT_MODEL, ModelFolder
from rolecall.systems.published.base import SharedSettings
from rolecall.systems.table import open_annotator

# A folder that records no version was written while the bundled models were at most these.
_UNRECORDED_VERSIONS = {"small": "2", "base": "1"}


class TaggerSettings(SharedSettings, kw_only=True):
    tagger: str = DEFAULT_MODEL
    """The model that finds predicates, parts of speech and lemmas."""
    tagger_version: str | None = None
    """Training records it, since a name stands for whichever version is installed."""


class Tagger:
    def __init__(self, model: str) -> None:
        folder = ModelFolder.find(model)
        self.version = folder.config.version
        self.signature = f"{folder.config.name}-{self.version}"
        self._annotator = open_annotator(folder, "cpu", Options(), None)

    @classmethod
    def of_stored(cls, borrower: ModelFolder, settings: TaggerSettings) -> "Tagger":
        tagger = cls(settings.tagger)
        recorded = settings.tagger_version or _UNRECORDED_VERSIONS.get(settings.tagger)
        if recorded not in (None, tagger.version):
            earlier = "" if settings.tagger_version else " or earlier"
            warnings.warn(
                f"{borrower.path} was trained with version {recorded}{earlier} of the tagger "
                f"{settings.tagger}, and this is version {tagger.version}, so its labels and "
                "scores may differ",
                stacklevel=1,
            )
        return tagger

    def __call__(self, sentences: Sequence[tuple[str, Sentence]]) -> list[Sentence]:
        """Set `predicates` where they are not given, and return tagged copies."""
        copies = [
            (text, replace(one, tokens=self._annotator.unanswered(one.tokens), frames=[]))
            for text, one in sentences
        ]
        run(self._annotator, copies, Options())
        for (_, sentence), (_, copy) in zip(sentences, copies, strict=True):
            sentence.predicates = sorted(frame.predicate.index for frame in copy.frames)
        return [copy for _, copy in copies]
