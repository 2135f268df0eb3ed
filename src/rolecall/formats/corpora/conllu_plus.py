"""CoNLL-U Plus: the columns that the first line names, with roles as Universal Propositions 2.0.

A predicate's row has its roleset, its arguments' heads (`ARG0:1|ARG1:4`) and their spans
(`ARG0:1-1|ARG1:3-4`). Every row of a file is as wide, so CoNLL-U's own tools can read it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import ClassVar

from rolecall.document import Document, Frame, Sentence, make_argument, make_predicate
from rolecall.errors import InputError, RowError
from rolecall.formats.corpora import conllu, heads, losses
from rolecall.formats.corpora.brackets import PARTICLE, PREDICATE_ROLES
from rolecall.formats.corpora.columns import UNREADABLE, NamedSentences, TableFormat, outline
from rolecall.formats.corpora.dialect import NO_WORD, Lines, Parsed, Row, cell, columns_of
from rolecall.formats.corpora.upos import UPOS, universal_tags
from rolecall.roles import short_role
from rolecall.source import Note
from rolecall.syntax.conversion import as_heads, as_spans

Cells = dict[str, str]
"""A row, by the names of its columns."""

_PRED, _HEADS, _SPANS = "UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS"
_ROLE_COLUMNS = (_PRED, _HEADS, _SPANS)
_ARGUMENT = re.compile(r"(.+):([0-9]{1,9})(?:-([0-9]{1,9}))?")
_OTHERS_NAMES = re.compile(
    rf"[^:]+:({'|'.join(conllu.COLUMNS)})|(?:UP|GOLD):(PRED|ARGHEADS|ARGSPANS)S?"
)
"""Universal Propositions' gold files have `STANZA:FORM` and `GOLD:PRED`."""
_SENT_ID = re.compile(r"#\s*sent_id\s*=")


class ConlluPlus(conllu.Conllu):
    """A layout is the names of a file's columns."""

    name, title, heads_only = "conllu-plus", "CoNLL-U Plus", False
    layouts: ClassVar = {}

    def holds(self, layout: str) -> set[str]:
        columns = {
            "FORM": losses.WORDS,
            "LEMMA": losses.LEMMAS,
            "XPOS": losses.POS,
            "HEAD": losses.DEPENDENCIES,
            "MISC": losses.SPACING,
            _HEADS: losses.HEADS,
            _SPANS: losses.SPANS,
        }
        held = {columns[name] for name in layout.split() if name in columns}
        return held | {losses.IDS, losses.SENSES, losses.PARTICLES}

    def declared_layout(self, lines: Sequence[str]) -> str | None:
        return conllu.declared_columns(lines)

    def blocks(self, lines: Iterator[tuple[int, str]]) -> Iterator[Lines]:
        return super().blocks(_with_ids_first(lines))

    def parse(self, rows: list[Row], comments: list[str], layout: str | None) -> Parsed:
        names = _names(layout)
        if (width := len(columns_of(rows))) != len(names):
            raise RowError(f"{width} columns, where global.columns names {len(names)}")
        table = [{"FORM": NO_WORD} | _filled(dict(zip(names, row, strict=True))) for row in rows]
        plain = [[cells.get(name, "_") for name in conllu.COLUMNS] for cells in table]
        document = conllu.read_words(columns_of(plain), comments)
        sentence = document.sentences[0]
        for row, cells in enumerate(table):
            if any(cells.get(name, "_") not in heads.EMPTY for name in _ROLE_COLUMNS):
                sentence.frames.append(_read_frame(document.text, sentence, row, cells))
        has_spans = any(cells.get(_SPANS, "_") not in heads.EMPTY for cells in table)
        has_heads = any(cells.get(_HEADS, "_") not in heads.EMPTY for cells in table)
        sentence.heads_only = not has_spans and (has_heads or _SPANS not in names)
        return Parsed(document, layout)


def _names(layout: str | None) -> list[str]:
    if layout is None:
        raise RowError("the file must begin with `# global.columns = ID FORM ...`")
    names = _usual_names(layout)
    if names[:1] != ["ID"] or len(set(names)) < len(names):
        raise RowError("global.columns must name no column twice")
    if (_PRED in names) != (_HEADS in names or _SPANS in names):
        raise RowError(f"roles need the column {_PRED}, with {_HEADS} or {_SPANS}")
    return names


def _usual_names(layout: str) -> list[str]:
    names = layout.split()
    for place, name in enumerate(names):
        found = _OTHERS_NAMES.fullmatch(name)
        if found and (usual := found[1] or f"UP:{found[2]}") not in names:
            names[place] = usual
    return names


def _with_ids_first(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A file may have its `ID` anywhere, or none. Only that cell tells a token from other rows."""
    place: int | None = 0
    count = 0
    for number, line in lines:
        if not count and (layout := conllu.declared_columns([line])):
            names = _usual_names(layout)
            place = names.index("ID") if "ID" in names else None
            if place != 0:
                line = f"# global.columns = ID {' '.join(name for name in names if name != 'ID')}"
        elif not line.strip():
            count = 0
        elif place != 0 and line != UNREADABLE and (count or not _is_comment(line)):
            cells, count = ConlluPlus().cells(line), count + 1
            own = str(count) if place is None or place >= len(cells) else cells.pop(place)
            line = "\t".join([own, *cells])
        yield number, line


def _is_comment(line: str) -> bool:
    """Where words come first, a row may begin with "#" too."""
    return line.startswith("#") and "\t" not in line.partition(" ")[0]


def _filled(cells: Cells) -> Cells:
    """Less the cells that `*` marks as empty. A word, and so its lemma, can be an asterisk."""
    kept = ("FORM", "LEMMA") if cells.get("FORM") == "*" else ("FORM",)
    return {name: value for name, value in cells.items() if value != "*" or name in kept}


def _read_frame(text: str, sentence: Sentence, index: int, cells: Cells) -> Frame:
    tokens = sentence.tokens

    def entries(name: str) -> Iterator[tuple[str, int, int]]:
        for entry in () if cells.get(name, "_") in heads.EMPTY else cells[name].split("|"):
            parts = _ARGUMENT.fullmatch(entry)
            if not parts or not 0 < int(parts[2]) <= int(parts[3] or parts[2]) <= len(tokens):
                cause = f"{entry[:40]!r} is not a role with tokens from 1 to {len(tokens)}"
                raise RowError(f"{cause}, such as ARG0:1 or ARG1:1-2", index)
            yield parts[1], int(parts[2]) - 1, int(parts[3] or parts[2])

    if cells.get(_PRED, "_") in heads.EMPTY:
        raise RowError(f"the token has arguments, but no roleset under {_PRED}", index)
    spans, given = list(entries(_SPANS)), [(role, head) for role, head, _ in entries(_HEADS)]
    found: dict[tuple[str, int, int], int | None] = dict.fromkeys(spans)
    if [span[0] for span in spans] == [role for role, _ in given]:
        found.update((span, head) for span, (_, head) in zip(spans, given, strict=True))
    else:
        for role, head in given:
            around = (s for s in spans if s[0] == role and s[1] <= head < s[2])
            found[next(around, (role, head, head + 1))] = head
    particles, arguments = set[int](), []
    for role, first, stop in sorted(found, key=lambda span: span[1]):
        if role in PREDICATE_ROLES:
            particles.update(range(first, stop))
        else:
            arguments.append(
                make_argument(text, tokens, role, first, stop, found[role, first, stop])
            )
    roleset = heads.known_roleset(cells[_PRED])
    return Frame(make_predicate(tokens, index, roleset, sorted(particles - {index})), arguments)


class PlusFormat(TableFormat):
    """Writes one line of columns and unique ids, and keeps what a CoNLL-U sentence came with."""

    def __init__(self) -> None:
        super().__init__(ConlluPlus())

    def blocks_of(self, sentences: NamedSentences, note: Note) -> Iterator[list[str]]:
        names: list[str] = []
        ids: Counter[str] = Counter()
        for document, sentence, name, position, _ in sentences:
            lost: dict[str, None] = {}
            lines, is_unchanged = self._own_lines(sentence)
            block = []
            if not names:
                names = _columns_for(sentence, lines)
                block.append(f"# global.columns = {' '.join(names)}")
            if not is_unchanged:
                holds = self.dialect.holds(" ".join(names))
                losses.note_losses(document, sentence, holds, bool(lines), lost.setdefault)
            heading = self.dialect.heading(document.text, sentence, name, position)
            lines = lines or [heading[1], *_new_rows(sentence, lost.setdefault)]
            rows = [line for line in lines if isinstance(line, dict)]
            tokens = [cells for cells in rows if self.dialect.is_token([cells["ID"]])]
            _fill_gaps(tokens, sentence, lost.setdefault)
            if not is_unchanged:
                _put_frames(tokens, document, sentence, names, lost.setdefault)
            if not any(isinstance(line, str) and _SENT_ID.match(line) for line in lines):
                lines.insert(0, heading[0])
            for line in lines:
                if isinstance(line, dict):
                    block.append("\t".join(line.get(name) or "_" for name in names))
                    for name in line.keys() - {*names, *_ROLE_COLUMNS}:
                        if line[name] not in ("_", NO_WORD):
                            lost[f"the column {name}, which the first sentence lacks"] = None
                elif _SENT_ID.match(line):
                    block.append(f"# sent_id = {_unique(line.partition('=')[2], ids)}")
                else:
                    block.append(line)
            yield [*block, ""]
            for loss in lost:
                note(loss)

    def _own_lines(self, sentence: Sentence) -> tuple[list[str | Cells], bool]:
        """The comments and rows that it was read from, and whether they have its frames."""
        table, was = self.original(sentence)
        names = _names(table.layout) if table else []
        if not table:
            table, _ = TableFormat(conllu.Conllu()).original(sentence)
            names = conllu.COLUMNS[: conllu.KEPT[table.layout]] if table else []
        comments, rows = list[str | Cells](), list[str | Cells]()
        for line in filter(None, table.lines if table else ()):
            if not self.dialect.is_comment(line):
                rows.append(dict(zip(names, self.dialect.cells(line), strict=False)))
            elif conllu.declared_columns([line]) is None:
                comments.append(line)
        return comments + rows, was is not None and outline(was) == outline(sentence)


def _columns_for(sentence: Sentence, lines: list[str | Cells]) -> list[str]:
    names = conllu.COLUMNS
    if lines and sentence.table and sentence.table.format == ConlluPlus.name:
        names = _names(sentence.table.layout)
    if _PRED in names:
        return names
    # Only a file's columns can say that a sentence without arguments is one of heads.
    return [*names, _PRED, _HEADS, *[_SPANS] * (not (sentence.heads_only and sentence.frames))]


def _new_rows(sentence: Sentence, note: Note) -> Iterator[Cells]:
    for row in conllu.write_words(sentence, note):
        cells = dict(zip(conllu.COLUMNS, row, strict=True))
        # The `conllu` package takes two spaces for a tab.
        cells |= {name: re.sub(" +", " ", cells[name]) for name in ("FORM", "LEMMA")}
        yield cells | {"XPOS": "_"} if cells["XPOS"] in UPOS else cells


def _fill_gaps(rows: list[Cells], sentence: Sentence, note: Note) -> None:
    """Give the sentence's tags and tree to rows that have none."""
    has_tree = any(cells.get("HEAD") not in ("_", "*") for cells in rows)
    for cells, token, upos in zip(
        rows, sentence.tokens, universal_tags(sentence.tokens), strict=True
    ):
        if cells.get("UPOS") == "_":
            cells["UPOS"] = upos or "_"
        if not has_tree and token.head is not None:
            cells |= {"HEAD": heads.head_cell(token), "DEPREL": cell(token.relation, "_", note)}


def _put_frames(
    rows: list[Cells], document: Document, sentence: Sentence, names: list[str], note: Note
) -> None:
    spans = as_spans(document.text, sentence)
    cut: Sentence | None = None
    with suppress(*[InputError] * (_SPANS in names)):  # Spans do without heads, for want of a tree.
        cut = as_heads(document.text, sentence)
    table = sentence.table
    is_short = table and table.short_roles and table.format in (ConlluPlus.name, conllu.Conllu.name)
    spell = short_role if is_short else str
    for cells in rows:
        cells |= dict.fromkeys(_ROLE_COLUMNS, "_")
    for frame, of_heads in zip(spans.frames, (cut or spans).frames, strict=True):
        cells = rows[frame.predicate.index]
        if cells[_PRED] != "_":
            note(losses.SECOND_FRAMES)
            continue
        entries: list[tuple[str, int, int, int | None]]
        entries = [(PARTICLE, p.index, p.index + 1, p.index) for p in frame.predicate.particles]
        for argument, word in zip(frame.arguments, of_heads.arguments, strict=True):
            role = cell(spell(argument.role).replace("|", "_"), "_", note)
            first, stop = argument.tokens
            entries.append((role, first, stop, word.tokens[0] if cut else word.head))
        cells[_PRED] = heads.roleset_cell(frame.predicate, note)
        cells[_HEADS] = "|".join(f"{r}:{head + 1}" for r, _, _, head in entries if head is not None)
        cells[_SPANS] = "|".join(f"{role}:{first + 1}-{stop}" for role, first, stop, _ in entries)


def _unique(name: str, used: Counter[str]) -> str:
    name = wanted = "_".join(name.split()) or "_"
    while name in used:
        used[wanted] += 1
        name = f"{wanted}.{used[wanted]}"
    used[name] = 1
    return name
