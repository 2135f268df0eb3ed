"""The columns that CoNLL-2009 and CoNLL-U share: a dependency tree, and roles on head words."""

from collections.abc import Sequence

from rolecall.document import ROOT, Frame, Predicate, Sentence, Token, make_argument, make_predicate
from rolecall.errors import RowError
from rolecall.formats.corpora.brackets import PARTICLE, PREDICATE_ROLES
from rolecall.formats.corpora.dialect import cell, check_column_count, known
from rolecall.roles import PREDICATE
from rolecall.source import Note
from rolecall.syntax.dependencies import depths

EMPTY = ("_", "-", "")


def read_tree(tokens: Sequence[Token], heads: Sequence[str], relations: Sequence[str]) -> None:
    if all(head in EMPTY for head in heads):
        return
    for row, (token, head, relation) in enumerate(zip(tokens, heads, relations, strict=True)):
        if not (head.isdecimal() and len(head) < 10 and int(head) <= len(tokens)):
            raise RowError(f"the head {head[:20]!r} is not a number from 0 to {len(tokens)}", row)
        token.head, token.relation = int(head) - 1, known(relation)
    depths(tokens)  # Refuses a cycle.


def head_cell(token: Token) -> str:
    return "_" if token.head is None else "0" if token.head == ROOT else str(token.head + 1)


def known_roleset(cell: str) -> str | None:
    return None if cell.endswith(".XX") else cell


def roleset_cell(predicate: Predicate, note: Note) -> str:
    unknown = f"{predicate.lemma or predicate.text.lower()}.XX"
    return known(cell(predicate.roleset, "_", note), EMPTY) or cell(unknown, "_", note)


def check_not_conll08(columns: Sequence[Sequence[str]]) -> None:
    """Its heads, relations and rolesets are the ninth to eleventh columns, and then come roles."""
    if (
        len(columns) > 10
        and all(map(str.isdecimal, columns[8]))
        and not any(cell.isdecimal() or cell in EMPTY for cell in columns[9])
        and sum(cell not in EMPTY for cell in columns[10]) == len(columns) - 11
    ):
        raise RowError("this is the layout of CoNLL-2008, which cannot be read; use CoNLL-2009's")


def read_frames(
    text: str,
    sentence: Sentence,
    rolesets: Sequence[str],
    columns: Sequence[Sequence[str]],
    *,
    marks_predicate: bool,
) -> None:
    """With `marks_predicate`, `V` and `C-V` are the predicate's own tokens, not arguments."""
    tokens = sentence.tokens
    predicates = [row for row, roleset in enumerate(rolesets) if roleset not in EMPTY]
    if not predicates and all(cell in EMPTY for column in columns for cell in column):
        return
    check_column_count(predicates, len(columns))
    for index, column in zip(predicates, columns, strict=True):
        arguments, particles = [], []
        for row, roles in enumerate(column):
            if roles in EMPTY:
                continue
            for role in dict.fromkeys(filter(None, roles.split("|"))):
                if not marks_predicate or role not in PREDICATE_ROLES:
                    arguments.append(make_argument(text, tokens, role, row, row + 1, row))
                elif row != index:
                    particles.append(row)
        roleset = known_roleset(rolesets[index])
        sentence.frames.append(Frame(make_predicate(tokens, index, roleset, particles), arguments))


def frame_columns(sentence: Sentence, note: Note, *, marks_predicate: bool) -> list[list[str]]:
    """The column of rolesets, then a column a predicate."""
    rolesets, columns = ["_"] * len(sentence.tokens), []
    for frame in sentence.frames:
        predicate = frame.predicate
        rolesets[predicate.index] = roleset_cell(predicate, note)
        roles: list[list[str]] = [[] for _ in sentence.tokens]
        if marks_predicate:
            roles[predicate.index].append(PREDICATE)
            for particle in predicate.particles:
                roles[particle.index].append(PARTICLE)
        for argument in frame.arguments:
            roles[argument.tokens[0]].append(cell(argument.role, "_", note))
        columns.append(["|".join(labels) or "_" for labels in roles])
    return [rolesets, *columns]
