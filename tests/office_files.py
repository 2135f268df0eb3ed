"""Small Word, Excel and Parquet files, made in memory."""

import io

import docx
import openpyxl
import pyarrow
import pyarrow.parquet


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def parquet(**columns):
    pyarrow.parquet.write_table(pyarrow.table(columns), stream := io.BytesIO(), compression="zstd")
    return stream.getvalue()


def word(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return document
