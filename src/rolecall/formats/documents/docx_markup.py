"""Rewriting a Word file's XML where mammoth would drop what Word shows, or read what it hides."""

import re
from xml.etree.ElementTree import Element, SubElement

from rolecall.formats.documents.docx_styles import (
    Numbering,
    Styles,
    child,
    first,
    integer,
    is_on,
    name_of,
    value,
)
from rolecall.formats.documents.paragraphs import MARK_TAG
from rolecall.formats.documents.prose import is_prose, raised

STYLE_MAP = f"""
p.Heading => h1:fresh
p.Unread => !
p => p:fresh
r.Code => code
r.Mark => {MARK_TAG}
br[type='page'] => br
br[type='column'] => br
"""

_CODE = re.compile(r"code(?: block)?|html preformatted|preformatted text|source code")
_INLINE_CODE = re.compile(r"html code|source text|verbatim char")
_CONTENTS = re.compile(r"(?:toc|contents) .*")
_HEADING = re.compile(r"heading \d|title")
_BODY_TEXT_LEVEL = 9
_KNOWN_HOLDERS = frozenset(
    "body footnote endnote p r t tbl tr tc hyperlink sdt sdtContent pict del moveFrom".split()
)
_PLAIN_FORMS = {"cr": "br", "ptab": "tab"}
_SENTENCE_END = re.compile(r"\S+(?:\s+\S+){3}[.:;,]\s*\Z")


def simplify(root: Element, styles: Styles, numbering: Numbering) -> None:
    _Part(root, styles, numbering).visit(root, [])


class _Part:
    def __init__(self, root: Element, styles: Styles, numbering: Numbering) -> None:
        self._w = root.tag.removesuffix(name_of(root))
        self._styles, self._numbering = styles, numbering

    def visit(self, parent: Element, inherited: list[Element]) -> None:
        parent[:] = [new for old in parent for new in self._rewritten(old, inherited)]

    def _rewritten(self, element: Element, inherited: list[Element]) -> list[Element]:
        """What takes an element's place. `inherited` are the styles of its paragraph."""
        name = name_of(element)
        if name in ("pPr", "rPr", "t"):
            return [element]
        if name in ("del", "moveFrom", "rt") or _is_unread_holder(element):
            return []
        if name in _PLAIN_FORMS:
            return [Element(self._w + _PLAIN_FORMS[name])]
        if name == "oMath":
            return [self._run(_linear(element))]
        if name == "p" and element.tag == f"{self._w}p":
            return self._paragraph(element)
        if name == "r" and not self._keeps_run(element, inherited):
            return [self._run("", *element.iterfind(f"{self._w}fldChar"))]
        if name == "fldChar" and (answer := _answer(child(element, "ffData"))):
            return [*self._run(answer), element]
        if name == "sdtPr":  # Or mammoth would replace a tick box's sign with nothing readable.
            return []
        if name == "AlternateContent":  # Each alternative has the same text.
            element[:] = element[-1:]
        self.visit(element, inherited)
        if name == "drawing" and _has_text(element, self._w):
            element.tag = f"{self._w}pict"  # A text box follows the paragraph that anchors it.
        elif name not in _KNOWN_HOLDERS and _has_text(element, self._w):
            return list(element)  # mammoth drops what it does not know, such as a simple field.
        return [element]

    def _paragraph(self, paragraph: Element) -> list[Element]:
        lineage = self._styles.lineage(value(child(paragraph, "pPr", "pStyle")))
        formats, end = [paragraph, *lineage], child(paragraph, "pPr")
        is_removed = any(child(end, "rPr", name) is not None for name in ("del", "moveFrom"))
        is_counted = not (is_removed or is_on(first([end, *lineage], "rPr", "vanish")))
        mark = self._numbering.mark(formats) if is_counted else ""
        self.visit(paragraph, lineage)
        text = "".join(part.text or "" for part in paragraph.iterfind(f".//{self._w}t"))
        names = _names(lineage)
        level = integer(first(formats, "pPr", "outlineLvl"), -1)
        is_heading = 0 <= level < _BODY_TEXT_LEVEL or (
            level < 0 and any(map(_HEADING.fullmatch, names))
        )
        style = "Body"
        if _CONTENTS.fullmatch(names[0]) or (_CODE.fullmatch(names[0]) and not is_prose(text)):
            style = "Unread"
        elif is_heading and not _SENTENCE_END.search(text[-200:]):  # Clauses borrow their numbers.
            style = "Heading"
        properties = self._properties("pPr", pStyle=style)
        if is_removed:  # Its words run on into the next paragraph.
            SubElement(SubElement(properties, f"{self._w}rPr"), f"{self._w}del")
        marks = [self._run(mark, self._properties("rPr", rStyle="Mark"))] if mark and text else []
        paragraph[:] = [properties, *marks, *(part for part in paragraph if part is not end)]
        return [paragraph]

    def _keeps_run(self, run: Element, inherited: list[Element]) -> bool:
        """Whether Word shows it unstruck. If so, its format is cut down to what the text needs."""
        lineage = self._styles.lineage(value(child(run, "rPr", "rStyle")))
        formats = [run, *lineage, *inherited]
        set_here = {
            name_of(part): part
            for holder in reversed(formats)
            for part in holder.iterfind(f"{self._w}rPr/*")
        }
        if any(is_on(set_here.get(name)) for name in ("vanish", "strike", "dstrike")):
            return False
        kept = {"rStyle": "Code"} if _INLINE_CODE.fullmatch(_names(lineage)[0]) else {}
        if (alignment := value(set_here.get("vertAlign"))) in ("superscript", "subscript"):
            kept["vertAlign"] = str(alignment)
        elif integer(set_here.get("position"), 0) >= 5:  # Raised by hand, in half points.
            kept["vertAlign"] = "superscript"
        run[:] = [self._properties("rPr", **kept), *(p for p in run if name_of(p) != "rPr")]
        return True

    def _properties(self, name: str, **values: str) -> Element:
        properties = Element(self._w + name)
        for key, setting in values.items():
            SubElement(properties, self._w + key, {f"{self._w}val": setting})
        return properties

    def _run(self, text: str, *before: Element) -> Element:
        run = Element(f"{self._w}r")
        run.extend(before)
        SubElement(run, f"{self._w}t").text = text
        return run


def _names(lineage: list[Element]) -> list[str]:
    return [(value(child(style, "name")) or "").lower() for style in lineage] or [""]


def _has_text(element: Element, namespace: str) -> bool:
    return next(element.iter(f"{namespace}t"), None) is not None


def _is_unread_holder(element: Element) -> bool:
    """A deleted row or cell, or the prompt in a box that nobody has filled."""
    return any(
        is_on(child(element, *path))
        for path in {
            "tr": [("trPr", "del")],
            "tc": [("tcPr", "cellDel")],
            "sdt": [("sdtPr", "showingPlcHdr")],
        }.get(name_of(element), ())
    )


def _answer(field: Element | None) -> str:
    """What a form's tick box or drop-down list shows."""
    if (box := child(field, "checkBox")) is not None:
        is_set = child(box, "checked") is not None
        return "☒" if is_on(child(box, "checked" if is_set else "default")) else "☐"
    if (options := child(field, "ddList")) is not None:
        chosen = integer(child(options, "result"), integer(child(options, "default"), 0))
        entries = [value(part) or "" for part in options if name_of(part) == "listEntry"]
        return "".join(entries[chosen : chosen + 1])
    return ""


def _linear(math: Element) -> str:
    """An equation on one line."""
    name = name_of(math)
    if name == "t":
        return math.text or ""
    if name.endswith("Pr") or name in ("del", "moveFrom"):
        return ""
    parts = [text for part in math if (text := _linear(part))]
    text = "".join(parts)

    def sign(key: str, default: str) -> str:
        found = value(child(math, f"{name}Pr", key))
        return default if found is None else found

    match name:
        case "sup":
            return raised(text) if raised(text) != text or not text else f"^({text})"
        case "sub":
            return text and f"_{text}"
        case "f":
            return "/".join(part if part.isalnum() else f"({part})" for part in parts)
        case "d":
            return sign("begChr", "(") + sign("sepChr", "|").join(parts) + sign("endChr", ")")
        case "rad":
            return f"{raised(''.join(parts[:-1]))}√({''.join(parts[-1:])})"
        case "nary":
            return sign("chr", "∫") + " ".join(parts)
        case "func" | "eqArr" | "m" | "mr" | "limLow" | "limUpp":
            return " ".join(parts)
    return text
