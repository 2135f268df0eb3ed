"""What Word works out as it shows a file: inherited formats, and paragraphs' numbers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from rolecall.formats.documents.paragraphs import DEEPEST_INDENT
from rolecall.formats.documents.prose import counter

_LEVELS = 9
_COUNTERS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_LONGEST_INHERITANCE = 20


def name_of(element: Element) -> str:
    """Without its namespace, which differs between the format's strict and usual forms."""
    return element.tag.rpartition("}")[2]


def child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        found = () if element is None else element
        element = next((part for part in found if part.tag.endswith(f"}}{name}")), None)
    return element


def value(element: Element | None, attribute: str = "val") -> str | None:
    if element is None:
        return None
    return element.get(element.tag.removesuffix(name_of(element)) + attribute)


def integer(element: Element | None, default: int, attribute: str = "val") -> int:
    written = value(element, attribute) or ""
    return int(written) if re.fullmatch(r"-?[0-9]{1,9}", written) else default


def is_on(switch: Element | None) -> bool:
    return switch is not None and value(switch) not in ("0", "false", "off")


def first(holders: Iterable[Element | None], *path: str) -> Element | None:
    """A property, from the first of some elements that sets it."""
    return next((found for holder in holders if (found := child(holder, *path)) is not None), None)


def _named(root: Element | None, name: str) -> Iterator[Element]:
    return (part for part in (() if root is None else root) if name_of(part) == name)


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._styles = {value(style, "styleId"): style for style in _named(root, "style")}

    def lineage(self, identifier: str | None) -> list[Element]:
        """A style, and those that it is based on."""
        found: list[Element] = []
        while identifier and identifier in self._styles and len(found) < _LONGEST_INHERITANCE:
            found.append(style := self._styles[identifier])
            identifier = value(child(style, "basedOn"))
        return found


class Numbering:
    """Counts paragraphs, in order, by section 17.9 of ECMA-376."""

    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._lists = {value(part, "numId"): part for part in _named(root, "num")}
        self._definitions = {value(p, "abstractNumId"): p for p in _named(root, "abstractNum")}
        # Lists of one definition count on from each other, unless one sets its own start.
        self._counts = defaultdict[Element, dict[int, int]](dict)
        self._begun: set[tuple[Element, int]] = set()

    def mark(self, formats: list[Element]) -> str:
        """The indent and number of the next paragraph, given with its styles."""
        used = self._lists.get(value(first(formats, "pPr", "numPr", "numId")))
        if used is None or (definition := self._definition(used)) is None:
            return ""
        overrides = {integer(part, 0, "ilvl"): part for part in _named(used, "lvlOverride")}
        levels = {integer(part, 0, "ilvl"): part for part in _named(definition, "lvl")}
        levels |= {n: part for n, other in overrides.items() for part in _named(other, "lvl")}
        depth = _depth(formats, levels)
        if (level := levels.get(depth)) is None:
            return ""
        starts = {n: integer(child(part, "start"), 0) for n, part in levels.items()}
        restarts = {n: child(part, "startOverride") for n, part in overrides.items()}
        starts |= {n: integer(part, 1) for n, part in restarts.items() if part is not None}
        counts = self._counts[definition]
        if restarts.get(depth) is not None and (used, depth) not in self._begun:
            counts.pop(depth, None)
        self._begun.add((used, depth))
        counts[depth] = counts.get(depth, starts[depth] - 1) + 1
        for other, part in levels.items():
            if other < depth:
                counts.setdefault(other, starts[other])
            elif depth < min(other, integer(child(part, "lvlRestart"), other)):
                counts.pop(other, None)

        def written(found: re.Match[str]) -> str:
            shown = int(found[1]) - 1
            kind = next(_number_formats(levels.get(shown)), "")
            if is_on(child(level, "isLgl")) and kind != "decimalZero":
                kind = "decimal"
            return _written(counts.get(shown, starts.get(shown, 1)), kind)

        is_bullet = next(_number_formats(level), "") == "bullet"
        pattern = "•" if is_bullet else (value(child(level, "lvlText")) or "")[:100]
        number = " ".join(re.sub(r"%([1-9])", written, pattern).split())
        return number and f"{'  ' * min(depth, DEEPEST_INDENT)}{number} "

    def _definition(self, used: Element | None) -> Element | None:
        definition = self._definitions.get(value(child(used, "abstractNumId")))
        if shared := self._styles.lineage(value(child(definition, "numStyleLink"))):
            used = self._lists.get(value(first(shared, "pPr", "numPr", "numId")))
            return self._definitions.get(value(child(used, "abstractNumId")))
        return definition


def _depth(formats: list[Element], levels: dict[int, Element]) -> int:
    """The paragraph's own level, or else the one that names its style."""
    by_style = {value(child(part, "pStyle")): n for n, part in levels.items()}
    for holder in formats:
        if (style := value(holder, "styleId")) and style in by_style:
            return by_style[style]
        if 0 <= (depth := integer(child(holder, "pPr", "numPr", "ilvl"), -1)) < _LEVELS:
            return depth
    return 0


def _number_formats(level: Element | None) -> Iterator[str]:
    return (value(part) or "" for part in (() if level is None else level.iterfind(".//{*}numFmt")))


def _written(number: int, kind: str) -> str:
    if kind in ("none", "bullet"):
        return ""
    return f"{number:02}" if kind == "decimalZero" else counter(number, _COUNTERS.get(kind, "1"))
