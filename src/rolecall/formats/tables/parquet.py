"""Parquet: a document a row in, and a table with typed columns out."""

import io
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO

import msgspec

from rolecall.document import Document
from rolecall.errors import InputError
from rolecall.formats.records import DEFAULT_COLUMN, lack_of, places_of
from rolecall.formats.tables.cells import cell_text
from rolecall.formats.tables.header import read_rows
from rolecall.formats.tables.spool import Rows, spooled
from rolecall.source import MAX_BYTES, Note, Source, ignore, needing_extra
from rolecall.tables.tables import COLUMN_TYPES

MAX_GROUP_BYTES = 1_000_000_000
"""The most that one group of rows may unpack to. A file may have any number of groups."""

_ROWS_A_BATCH = 1000
_ROWS_A_GROUP = 20_000


def read(source: Source, column: str = DEFAULT_COLUMN) -> Iterator[Document]:
    with needing_extra(source.name):
        import pyarrow
        import pyarrow.parquet
    source.unit = "row"
    with source.open_bytes() as stream:
        try:
            file = pyarrow.parquet.ParquetFile(
                stream if stream.seekable() else io.BytesIO(stream.read(MAX_BYTES))
            )
            names = file.schema_arrow.names
            if not (places := places_of(names, column)):
                raise source.no_text(None, lack_of("column", column, names), names)
            kind = file.schema_arrow.types[places[0]]
            if pyarrow.types.is_nested(kind) or "binary" in str(kind):
                raise source.error(None, f"the column {column!r} holds {kind}, and text is needed")
            yield from read_rows(source, enumerate(chain([names], _rows(source, file))), column)
        except InputError:
            raise
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            detail = str(error).partition("\n")[0][:100]
            cause = f"the Parquet file is damaged, locked or cut short ({detail})"
            raise source.error(None, cause) from None


def _rows(source: Source, file: Any) -> Iterator[list[Any]]:
    groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
    largest = max([1, *(group.total_byte_size for group in groups)])
    source.check_unpacked(largest, MAX_GROUP_BYTES)
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    source.check_growth(
        sum(chunk.total_compressed_size for chunk in chunks),
        sum(chunk.total_uncompressed_size for chunk in chunks),
    )
    # A long string is stored once however many rows have it, so any row can be as large as this.
    for batch in file.iter_batches(min(_ROWS_A_BATCH, MAX_GROUP_BYTES // largest)):
        for row in zip(*map(_values, batch.columns), strict=True):
            # Dates, decimals, bytes and NaN become what JSON can hold.
            yield msgspec.json.decode(msgspec.json.encode(row, enc_hook=str))


def _values(cells: Any) -> list[Any]:
    """Python's times stop at microseconds, so a finer one is given as text."""
    import pyarrow

    if "[ns" not in str(cells.type):
        return list(cells.to_pylist())
    try:
        return list(cells.cast(_without_nanoseconds(cells.type, "us")).to_pylist())
    except pyarrow.ArrowInvalid:
        texts = cells.cast(_without_nanoseconds(cells.type, None)).to_pylist()
        return [text.replace(" ", "T") if isinstance(text, str) else text for text in texts]


def _without_nanoseconds(kind: Any, unit: str | None) -> Any:
    """The type with its times in another unit, or as text."""
    import pyarrow
    from pyarrow import types

    if types.is_struct(kind):
        return pyarrow.struct([f.with_type(_without_nanoseconds(f.type, unit)) for f in kind])
    if types.is_map(kind):
        parts = (_without_nanoseconds(part, unit) for part in (kind.key_type, kind.item_type))
        return pyarrow.map_(*parts)
    if hasattr(kind, "value_type"):  # A list, or a column of categories.
        inner = _without_nanoseconds(kind.value_type, unit)
        return inner if types.is_dictionary(kind) else pyarrow.large_list(inner)
    if getattr(kind, "unit", None) != "ns":
        return kind
    if unit is None:
        return pyarrow.string()
    if types.is_timestamp(kind):
        return pyarrow.timestamp(unit, kind.tz)
    return pyarrow.duration(unit) if types.is_duration(kind) else pyarrow.time64(unit)


def write_rows(header: Sequence[str], rows: Rows, stream: BinaryIO, note: Note = ignore) -> None:
    with needing_extra("writing parquet"):
        import pyarrow
        import pyarrow.parquet
    arrow_types = {bool: "bool", int: "int64", float: "float64", str: "string"}
    with spooled(header, rows) as (found, rows):
        types = {name: _type_of(name, kinds) for name, kinds in found.items()}
        schema = pyarrow.schema({name: arrow_types[kind] for name, kind in types.items()})
        with pyarrow.parquet.ParquetWriter(stream, schema) as writer:
            remaining = iter(rows)
            while group := list(islice(remaining, _ROWS_A_GROUP)):
                columns = {
                    name: [_as(kind, row.get(name)) for row in group]
                    for name, kind in types.items()
                }
                writer.write_table(pyarrow.table(columns, schema))


def _type_of(name: str, kinds: set[type]) -> type:
    """The one type that a column has, or else the nearest that can hold all its values."""
    if not kinds or COLUMN_TYPES.get(name) is float:  # Whole amounts too, so that files agree.
        kinds = kinds | {COLUMN_TYPES.get(name, str)}
    return next(iter(kinds)) if len(kinds) == 1 else float if kinds == {int, float} else str


def _as(kind: type, value: Any) -> Any:
    return cell_text(value) if kind is str and value is not None else value
