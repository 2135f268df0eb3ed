import datetime
import io

import pyarrow
import pyarrow.parquet
from office_files import parquet as parquet_file

from rolecall.formats.tables import parquet
from rolecall.source import Source


def read(tmp_path, column="text", **columns):
    (tmp_path / "a.parquet").write_bytes(parquet_file(**columns))
    return [(d.id, d.text, d.extra) for d in parquet.read(Source(tmp_path / "a.parquet"), column)]


def test_rows_are_documents_that_json_can_hold(tmp_path):
    day, nan = datetime.date(2024, 5, 1), float("nan")
    found = read(
        tmp_path, "body", body=["Mia left.", None], id=[1, 2], day=[day, None], n=[nan, 0.5]
    )
    assert found == [
        (1, "Mia left.", {"day": "2024-05-01", "n": None}),
        (2, "", {"day": None, "n": 0.5}),
    ]


def test_nanoseconds_are_kept_wherever_they_are(tmp_path):
    fine, stamp = 1_700_000_000_123_456_789, pyarrow.timestamp("ns")
    ((_, _, extra),) = read(
        tmp_path,
        text=["Ann left."],
        fine=pyarrow.array([fine], stamp),
        whole=pyarrow.array([fine // 10**9 * 10**9], pyarrow.timestamp("ns", "UTC")),
        clock=pyarrow.array([1], pyarrow.time64("ns")),
        span=pyarrow.array([1], pyarrow.duration("ns")),
        nested=pyarrow.array([{"at": [fine]}], pyarrow.struct({"at": pyarrow.list_(stamp)})),
    )
    assert extra == {
        "fine": "2023-11-14T22:13:20.123456789",
        "whole": "2023-11-14T22:13:20Z",
        "clock": "00:00:00.000000001",
        "span": "1",
        "nested": {"at": ["2023-11-14 22:13:20.123456789"]},
    }


def test_our_columns_have_one_type_whatever_their_values():
    parquet.write_rows(["amount", "page", "date"], [{"amount": 5}], stream := io.BytesIO())
    types = pyarrow.parquet.read_table(stream).schema.types
    assert list(map(str, types)) == ["double", "int64", "string"]
