"""A PDF page's words from PDFium, with their places and type, and what was filled in on it."""

import ctypes
import math
import re
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from rolecall.formats.documents.pdf_lines import Page, Row, Word, lines_of
from rolecall.formats.documents.prose import raised

# PDFium gives a hyphen at a line's end as U+0002, and no newline after it.
_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")
_WORD = re.compile(r"\S+")
_DIGIT = re.compile(r"[0-9]")
_BLANK = re.compile(r"_{2,}|\.{5,}")
_FIXED_WIDTH = re.compile(rb"mono(?!type)|courier|consol|menlo|cmtt|sftt|nimbusmon", re.I)
_BOLD = re.compile(rb"bold|black|cmbx|sfbx|-medi\b", re.I)
_STRUCK = "\x7f"
_CHARACTERS = {
    ord(_STRUCK): None,
    **dict.fromkeys(range(0x20), " "),
    0x02: "-",
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys((0xF0B7, 0xF0A7, 0xF0D8, 0xF0FC), "•"),  # Word's, from its symbol fonts.
}
_UNMAPPED = re.compile("[\0\1\3-\b\x0e-\x1b\ue000-\uefff\ufffd]")
_RAISED = 0.15  # Of the type's size.
_SPACE = 0.15
_USUAL_SIZE = 11
_THICKEST_RULE = 2.5
_MOST_BLANKS = 300
_PASSWORD = 1 << 13  # Among a text field's flags.


class _Piece(NamedTuple):
    """A word, or a part of one that is on its own baseline."""

    word: Word
    is_joined: bool


def page_lines(raw: Any, page: Any) -> Page | None:
    """None if the page's fonts do not say what their letters are. It leaves the page upright."""
    with closing(page.get_textpage()) as characters:
        text = _Text(raw, page, characters)
        # PDFium orders the text as the page is shown, so show it the way that it was written.
        if (turns := text.usual_turns()) * 90 == page.get_rotation():
            return text.lines()
    page.set_rotation(turns * 90)
    with closing(page.get_textpage()) as characters:
        return _Text(raw, page, characters).lines()


class _Text:
    def __init__(self, raw: Any, page: Any, characters: Any) -> None:
        self._raw, self._page, self._handle = raw, page, characters.raw
        self._box, self._turns = page.get_bbox(), page.get_rotation() // 90
        # One by one, since the positions in PDFium's whole text are not those of its characters.
        codes = map(partial(raw.FPDFText_GetUnicode, self._handle), range(characters.count_chars()))
        self._text = "".join([chr(min(code, 0x10FFFF)) for code in codes])

    def usual_turns(self) -> int:
        """The quarter turns from the horizontal at which most of the text runs."""
        turns = Counter[int]()
        for line in _LINE.finditer(self._text):
            turns[self._type(line.start())[0]] += len(line[0])
        return max(turns, key=turns.__getitem__, default=self._turns)

    def lines(self) -> Page | None:
        if len(_UNMAPPED.findall(self._text)) > 10 + len(self._text) / 10:
            return None
        self._strike_out()
        return lines_of(self._with_answers(_with_overprints(self._rows())), self._page.get_height())

    def _strike_out(self) -> None:
        """Blank the characters that a rule runs through, as where a contract shows changes."""
        boxes = (self._upright_box(box, self._turns) for box in _rules(self._raw, self._page))
        rules = sorted(((top + foot) / 2, left, right) for left, top, right, foot in boxes)
        characters = list(self._text)
        for line in _LINE.finditer(self._text) if rules else ():
            (turns, size, _), last = self._type(line.start()), line.end() - 1
            start, end = self._origin(line.start(), turns), self._right(last, turns) + size
            # The middle of small letters. An underline is below it, and a cell's border above.
            first, stop = (bisect(rules, (start.imag - size * rise,)) for rise in (0.45, 0.15))
            for _, left, right in rules[first:stop] if turns == self._turns else ():
                is_own = start.real - size < left and right < end and right - left > size / 3
                for index in range(*line.span()) if is_own else ():
                    middle = (self._origin(index, turns).real + self._right(index, turns)) / 2
                    if left < middle < right and not characters[index].isspace():
                        characters[index] = _STRUCK
        self._text = "".join(characters)

    def _rows(self) -> list[Row]:
        rows: list[list[_Piece]] = []
        for line in _LINE.finditer(self._text):
            # PDFium begins a line at a raised character, and none within a column of digits.
            for number, (word, is_joined) in enumerate(self._pieces(line)):
                last = rows[-1][-1].word if rows else None
                size = max(word.size, last.size if last else 0)
                if not last or abs(word.depth - last.depth) > (0.9 if number else 0.6) * size:
                    rows.append([])
                elif not number:
                    is_joined = word.left - last.right < _SPACE * size
                    rows += [[]] * (abs(word.left - last.right) >= size)
                rows[-1].append(_Piece(word, is_joined))
        return [_words(row) for row in rows]

    def _pieces(self, line: re.Match[str]) -> Iterator[_Piece]:
        spans = [found.span() for found in _WORD.finditer(self._text, *line.span())]
        # Type is looked up for a few words only, since each look costs three calls.
        samples = [self._type(spans[n][0]) for n in (0, len(spans) // 2, -1)]
        turns, size, _ = max(samples[1:], key=itemgetter(1))
        is_fixed_width = all(_FIXED_WIDTH.search(font) for *_, font in samples)
        is_bold = all(_BOLD.search(font) for *_, font in samples[1:])
        word = None
        for start, end in spans:
            cuts = []
            if _DIGIT.search(self._text, start, end):
                depths = [self._origin(index, turns).imag for index in range(start, end)]
                steps = enumerate(pairwise(depths), start + 1)
                cuts = [index for index, (a, b) in steps if abs(a - b) > _RAISED * size]
            for first, stop in pairwise([start, *cuts, end]):
                text = self._text[first:stop].translate(_CHARACTERS).strip()
                if text := text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"):
                    origin, right = self._origin(first, turns), self._right(stop - 1, turns)
                    word = Word(
                        text, origin.real, right, origin.imag, size, is_fixed_width, is_bold
                    )
                    yield _Piece(word, first > start)
                elif word:  # Or the place of struck words would pass for a gap between cells.
                    word.right = self._right(stop - 1, turns)

    def _with_answers(self, rows: list[Row]) -> list[Row]:
        """Put each filled field where it stands, in the place of any blank that it covers."""
        sizes = Counter(row[-1].size for row in rows)
        size = max(sizes, key=sizes.__getitem__, default=_USUAL_SIZE)
        for text, corners in _answers(self._raw, self._page):
            left, top, right, foot = self._upright_box(corners, self._turns)
            lines = [line for line in text.splitlines() if line.strip()]
            is_one_line = len(lines) == 1 and foot - top < 3 * size
            beside = [row for row in rows if is_one_line and top < row[-1].depth - size / 4 < foot]
            near = [row for row in beside if _distance(row, left, right) < 6 * size]
            answer = Word(" ".join(lines[0].split()), left, right, foot, size, is_filled_in=True)
            if near:
                rows = _with_blank_filled(rows, near, answer)
                continue
            above = [n for n, row in enumerate(rows, 1) if row[0].depth < top + size]
            index = max(above, key=lambda n: (rows[n - 1][0].depth, n), default=0)
            rows[index:index] = [
                [replace(answer, text=" ".join(line.split()), depth=top + 1.2 * size * n)]
                for n, line in enumerate(lines, 1)
            ]
        return rows

    def _upright(self, x: float, y: float, turns: int) -> complex:
        """From the left and from the top, with the page turned so that its text is level."""
        left, foot, right, top = self._box
        across = (x - left, y - foot, right - x, top - y)
        return complex(across[turns], across[turns - 1])

    def _upright_box(self, box: Any, turns: int) -> tuple[float, float, float, float]:
        a, b = self._upright(box.left, box.top, turns), self._upright(box.right, box.bottom, turns)
        return min(a.real, b.real), min(a.imag, b.imag), max(a.real, b.real), max(a.imag, b.imag)

    def _origin(self, index: int, turns: int) -> complex:
        x, y = ctypes.c_double(), ctypes.c_double()
        self._raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
        return self._upright(x.value, y.value, turns)

    def _right(self, index: int, turns: int) -> float:
        self._raw.FPDFText_GetLooseCharBox(self._handle, index, box := self._raw.FS_RECTF())
        return self._upright_box(box, turns)[2]

    def _type(self, index: int) -> tuple[int, float, bytes]:
        """A character's quarter turns, its size and its font's name."""
        raw, name = self._raw, ctypes.create_string_buffer(128)
        raw.FPDFText_GetMatrix(self._handle, index, matrix := raw.FS_MATRIX())
        raw.FPDFText_GetFontInfo(self._handle, index, name, len(name), None)
        size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d)
        return round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4, size or 1, name.value


def _words(pieces: list[_Piece]) -> Row:
    """Join the pieces of each word, with raised numbers as raised digits."""
    words: Row = []
    level = max((piece.word for piece in pieces[:3]), key=lambda word: (word.size, len(word.text)))
    for word, is_joined in pieces:
        rise = (level.depth - word.depth) / level.size
        if rise > _RAISED and (is_joined or word.text[0].isdigit()):
            word = replace(word, text=raised(word.text), depth=level.depth, size=level.size)
        elif rise < -_RAISED and is_joined:
            word = replace(word, depth=level.depth, size=level.size)
        else:
            level = word
        # A note's number stands apart from its first word.
        if words and is_joined and not (len(words) == 1 and words[0].text[0] in "¹²³⁴⁵⁶⁷⁸⁹"):
            words[-1] = replace(words[-1], text=words[-1].text + word.text, right=word.right)
        else:
            words.append(word)
    return words


def _distance(row: Row, left: float, right: float) -> float:
    return max(row[0].left - right, left - row[-1].right, 0)


def _with_overprints(rows: list[Row]) -> list[Row]:
    """A form that was printed to PDF has its answers as ordinary text, drawn over its blanks."""
    for blank in [word for row in rows for word in row if _BLANK.search(word.text)][:_MOST_BLANKS]:
        over = [
            word
            for row in rows
            if abs(row[-1].depth - blank.depth) < 0.6 * blank.size
            for word in row
            if word is not blank and blank.left < (word.left + word.right) / 2 < blank.right
        ]
        if over and (near := [row for row in rows if blank in row]):
            for row in rows:
                row[:] = [word for word in row if word not in over]
            answer = replace(blank, text=" ".join(word.text for word in over), is_filled_in=True)
            rows = _with_blank_filled([row for row in rows if row], near, answer)
    return rows


def _with_blank_filled(rows: list[Row], near: list[Row], answer: Word) -> list[Row]:
    """The rows on either side of a field become one, with the answer in it."""
    words = [replace(answer, depth=near[0][-1].depth, size=near[0][-1].size)]
    for word in chain.from_iterable(near):
        if word.left < answer.right and answer.left < word.right and _BLANK.search(word.text):
            before, *_, after = _BLANK.split(word.text)
            words[0].text = f"{before} {words[0].text}{after}".strip()
        else:
            words.append(word)
    words.sort(key=lambda word: word.left + word.right)
    return [words if row is near[0] else row for row in rows if row not in near[1:]]


def _rules(raw: Any, page: Any) -> Iterator[Any]:
    """The boxes of the thin lines that are drawn on a page, or that a reviewer has struck in."""
    for index in range(raw.FPDFPage_CountObjects(page)):
        part = raw.FPDFPage_GetObject(page, index)
        if raw.FPDFPageObj_GetType(part) == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPageObj_GetBounds(part, *(edges := [ctypes.c_float() for _ in range(4)]))
            left, foot, right, top = (edge.value for edge in edges)
            if (
                min(top - foot, right - left) < _THICKEST_RULE
                and raw.FPDFPath_CountSegments(part) < 7
            ):
                yield raw.FS_RECTF(left, top, right, foot)
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
            for number in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                raw.FPDFAnnot_GetAttachmentPoints(note, number, corners := raw.FS_QUADPOINTSF())
                yield raw.FS_RECTF(corners.x1, corners.y1, corners.x4, corners.y4)
        raw.FPDFPage_CloseAnnot(note)


def _answers(raw: Any, page: Any) -> Iterator[tuple[str, Any]]:
    """The text and box of each filled field, and of each note that was typed onto the page."""
    form = page.pdf.formenv
    hidden = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note, text = raw.FPDFPage_GetAnnot(page, index), ""
        kind = None if raw.FPDFAnnot_GetFlags(note) & hidden else raw.FPDFAnnot_GetSubtype(note)
        if kind == raw.FPDF_ANNOT_FREETEXT:
            text = _string(partial(raw.FPDFAnnot_GetStringValue, note, b"Contents"))
        elif kind == raw.FPDF_ANNOT_WIDGET:
            text = _field_value(raw, form, note)
        raw.FPDFAnnot_GetRect(note, box := raw.FS_RECTF())
        raw.FPDFPage_CloseAnnot(note)
        if text.strip():
            yield text, box


def _field_value(raw: Any, form: Any, widget: Any) -> str:
    if not form:  # Merging files often loses the form, and keeps its fields.
        is_text = _string(partial(raw.FPDFAnnot_GetStringValue, widget, b"FT")) in ("Tx", "Ch")
        return _string(partial(raw.FPDFAnnot_GetStringValue, widget, b"V")) * is_text
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return "☒" if raw.FPDFAnnot_IsChecked(form, widget) else "☐"
    if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        chosen = [
            _string(partial(raw.FPDFAnnot_GetOptionLabel, form, widget, option))
            for option in range(raw.FPDFAnnot_GetOptionCount(form, widget))
            if raw.FPDFAnnot_IsOptionSelected(form, widget, option)
        ]
        if chosen:
            return ", ".join(chosen)
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD or (
        raw.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD
    ):
        return ""
    return _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, widget))


def _string(write: Callable[[Any, int], int]) -> str:
    """What a function of PDFium's writes into a buffer, once it has said how large."""
    size = write(None, 0)
    write(buffer := (ctypes.c_ushort * (size // 2))(), size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")
