"""Joining a page's JavaScript modules into one script, with no build step.

A browser loads no module from a file on disk, so an exported or saved page needs a plain script.
The modules share one scope there, so no two may declare the same name.
"""

import re
from pathlib import Path

_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def bundle(entry: Path) -> str:
    """The module and all that it imports, each after its own imports."""
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in sources:
            source = path.read_text("utf-8")
            for imported in _IMPORT.findall(source):
                add((path.parent / imported).resolve())
            sources[path] = _EXPORT.sub("", _IMPORT.sub("", source))

    add(entry)
    return '(() => {\n"use strict";\n' + "\n".join(sources.values()) + "})();\n"
