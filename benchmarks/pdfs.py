"""Writing a plain PDF, for the benchmarks of the readers and for their tests."""

import zlib
from collections.abc import Iterable, Sequence

_FONTS = ("Helvetica", "Helvetica-Bold", "Times-Roman", "Courier")


def line(text: str, y: float, x: float = 72, size: float = 11, font: str = "Helvetica") -> bytes:
    """Draws a line of text. `y` counts up from the foot of a page 792 points high."""
    return f"BT /{font} {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET\n".encode()


def lines(texts: Iterable[str], y: float = 700, x: float = 72, font: str = "Helvetica") -> bytes:
    return b"".join(line(text, y - 14 * n, x, font=font) for n, text in enumerate(texts))


def pdf(
    pages: Sequence[bytes],
    trailer: str = "",
    *,
    page: str = "",
    catalog: str = "",
    more: Sequence[str] = (),
) -> bytes:
    """A file of pages, each given as what draws it. `more` objects are numbered after theirs."""
    fonts = "".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for name in _FONTS
    )
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>".encode(),
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 612 792] "
        f"/Resources << /Font << {fonts} >> >> >>".encode(),
    ]
    for drawing in map(zlib.compress, pages):
        objects += [
            b"<< /Type /Page /Parent 2 0 R /Contents %d 0 R %b >>"
            % (len(objects) + 2, page.encode()),
            b"<< /Filter /FlateDecode /Length %d >>\nstream\n%b\nendstream"
            % (len(drawing), drawing),
        ]
    objects += map(str.encode, more)
    file, table = bytearray(b"%PDF-1.4\n"), "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(file)}\n%%EOF\n"
    return bytes(file) + f"xref\n0 {size}\n{table}{end}".encode()
