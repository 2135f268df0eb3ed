"""What a page calls its documents."""

import re
from collections import Counter
from collections.abc import Hashable
from pathlib import PureWindowsPath

from rolecall.document import Document

_ABSOLUTE_PATH = re.compile(r"~?/|[A-Za-z]:[\\/]|\\\\")


class Titles:
    """Each document's file and id. Two that would have one title are numbered."""

    def __init__(self) -> None:
        self._given: dict[Hashable, str] = {}
        self._uses = Counter[str]()

    def of(self, document: Document) -> str | None:
        """Records of one file that have no ids share its title."""
        file = document.read_from.file if document.read_from else None
        if file is None and document.id is None:
            return None
        return self.named(file, document.id, (file, str(document.id)))

    def named(self, file: str | None, id: object, identity: Hashable) -> str:
        if identity not in self._given:
            parts = (_without_folders(str(part)) for part in (file, id) if part is not None)
            title = ": ".join(dict.fromkeys(parts)) or "document"
            self._uses[title] += 1
            self._given[identity] = title + f" ({self._uses[title]})" * (self._uses[title] > 1)
        return self._given[identity]


def _without_folders(name: str) -> str:
    """A page is passed on, so it names none of the author's folders."""
    # Windows' paths take both kinds of slash.
    return PureWindowsPath(name).name if _ABSOLUTE_PATH.match(name) else name
