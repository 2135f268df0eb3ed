import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import frame_of
from pdfs import line, lines, pdf
from read_files import documents, headings, sentences, text

from rolecall import InputError

FULL = "The committee that met on Tuesday evening in the old town hall"


def report():
    pages = [
        line("Harbour report", 700, size=18)
        + lines([f"{FULL} dis-", f"approved the wall. {FULL[:-14]}", f"{FULL.lower()} then"], 670)
        + line("1 The clerk wrote this note.", 120, size=8),
        lines(["sold the boat.", "", "Kim paid."]) + line("x = run(dogs)", 640, font="Courier"),
        b"",
        lines([FULL, "left."]) + lines(["Lee stayed."], x=420),
    ]
    return pdf(
        [
            line(f"Acme reviews sales, part {n}", 750) + page + line(f"- {n} -", 50, 300)
            for n, page in enumerate(pages, 1)
        ]
    )


def test_a_pdf_loses_its_running_heads_and_its_frames_know_their_page(labeler):
    (document,) = labeler.pipe(documents("a.pdf", report()))
    found = [" ".join(document.text[s.start : s.end].split()) for s in document.sentences]
    assert found == [
        *("Harbour report", f"{FULL} dis- approved the wall."),
        f"{FULL[:-14]} {FULL.lower()} then sold the boat.",
        *("1 The clerk wrote this note.", "Kim paid.", f"{FULL} left.", "Lee stayed."),
    ]
    assert "dis-\napproved" in document.sentences[1].words
    assert [frame_of(document, w).page for w in ("sold", "wrote", "paid", "left")] == [2, 1, 2, 4]


@pytest.mark.parametrize("body", ["Worker {} signed the form.", "The clerk signed the form."])
def test_a_pdfs_body_is_kept_however_alike_its_pages_are(body):
    pages = [line(body.format(n), 720) + line(f"Page {n} of 5", 40) for n in range(1, 6)]
    (document,) = documents("a.pdf", pdf(pages))
    assert document.text.split("\n\n") == [body.format(n) for n in range(1, 6)]


def test_a_pdf_that_a_browser_printed_reads_as_its_page_does(page):
    body = "".join(
        f"<h2>Part {n}</h2><p><del>Not</del>{f'{FULL} sold {n} boats. ' * 9}" for n in range(12)
    )
    # With columns on the body itself, Chromium may print only the first page.
    page.set_content(f'<!doctype html><title>Sales</title><div style="columns: 2">{body}</div>')
    printed = page.pdf(display_header_footer=True, margin={"top": "2cm", "bottom": "2cm"})
    assert sentences("a.pdf", printed) == sentences("a.html", body)


@pytest.mark.parametrize("number", [1, 12])
def test_a_number_that_a_wrap_puts_first_on_a_line_begins_no_item(number):
    wrapped = lines([f"{FULL} read section", f"{number}. Kim paid."])
    assert sentences("a.pdf", pdf([wrapped])) == [f"{FULL} read section {number} .", "Kim paid ."]


def test_a_list_after_a_full_line_is_still_a_list():
    assert text("a.pdf", pdf([lines([FULL, "1. Kim paid", "2. Lee left"])])).count("\n\n") == 2
    listed = lines([f"1. {FULL}", "2. Kim paid."])
    assert sentences("a.pdf", pdf([listed])) == [f"1 . {FULL}", "2 . Kim paid ."]


def test_a_pdfs_cells_are_apart_but_an_items_mark_is_not():
    row = line("The seller", 700) + line("Borex delivers the steel", 700, 200)
    item = line("(a)", 660) + line("Kim paid", 660, 130)
    (document,) = documents("a.pdf", pdf([row + item]))
    assert document.text == "The seller\n\nBorex delivers the steel\n\n(a) Kim paid"


@pytest.mark.parametrize("shown", [0, 90, 180, 270])
@pytest.mark.parametrize(
    "drawn", [b"1 0 0 1 0 0", b"0 1 -1 0 750 0", b"-1 0 0 -1 612 792", b"0 -1 1 0 -150 792"]
)
def test_a_pdf_reads_the_same_whichever_way_it_is_turned(drawn, shown):
    turned = drawn + b" cm " + lines([FULL, "left.", "", "Kim paid"])
    assert text("a.pdf", pdf([turned], page=f"/Rotate {shown}")) == f"{FULL}\nleft.\n\nKim paid"


def test_threads_can_read_pdfs_at_once():
    with ThreadPoolExecutor(4) as pool:
        texts = set(pool.map(lambda data: documents("a.pdf", data)[0].text, [report()] * 12))
    assert len(texts) == 1


@pytest.mark.parametrize("size", [7, 11])
def test_raised_digits_do_not_join_the_number_before_them(size):
    def up(digits):
        return f"/Helvetica {size} Tf 4 Ts ({digits}) Tj 0 Ts /Helvetica 11 Tf"

    drawing = f"BT /Helvetica 11 Tf 72 700 Td (It cost $250) Tj {up(12)}"
    drawing += f" ( for 10) Tj {up('-6')} ( tonnes.) Tj {up(3)} ET"
    assert text("a.pdf", pdf([drawing.encode()])) == "It cost $250¹² for 10⁻⁶ tonnes.³"


PLEADING = [
    f"{FULL} did not",
    *["pay the invoice of the seller, and the seller then did not"] * 9,
    "go.",
]


@pytest.mark.parametrize(("x", "step"), [(40, 1), (40, 5), (560, 1), (560, 5)])
@pytest.mark.parametrize("drawn_first", [True, False])
def test_line_numbers_in_a_margin_are_left_out(x, step, drawn_first):
    numbers = [line(str(n), 714 - 14 * n, x) if n % step == 0 else b"" for n in range(1, 12)]
    body = [line(words, 700 - 14 * n) for n, words in enumerate(PLEADING)]
    parts = [*numbers, *body] if drawn_first else map(bytes.__add__, numbers, body)
    assert text("a.pdf", pdf([b"".join(parts)])).split() == " ".join(PLEADING).split()


def test_the_numbers_of_paragraphs_and_headings_stay():
    items = [line(str(n), 700 - 14 * n, 40) + line("Kim paid.", 700 - 14 * n) for n in (1, 2, 3)]
    assert text("a.pdf", pdf([b"".join(items)])).split()[::3] == ["1", "2", "3"]
    pages = [
        line(f"Article {n}", 720, font="Helvetica-Bold") + lines([FULL, "paid."], 500)
        for n in (1, 2)
    ]
    assert headings("a.pdf", pdf(pages)) == ["Article 1", "Article 2"]


def form(drawing, *fields, listed=True):
    names = " ".join(f"{5 + n} 0 R" for n in range(len(fields)))
    return pdf(
        [drawing],
        page=f"/Annots [{names}]",
        catalog=f"/AcroForm << /Fields [{names}] /DA (/Helv 11 Tf) >>" * listed,
        more=[f"<< /Type /Annot /T (f{n}) {field} >>" for n, field in enumerate(fields)],
    )


@pytest.mark.parametrize("listed", [True, False])
def test_filled_fields_are_read_where_they_stand(listed):
    file = form(
        line("The tenant ______________ must pay", 700)
        + line("What happened?", 650)
        + line("Sign here.", 500),
        "/Subtype /Widget /FT /Tx /Rect [72 560 500 640] /V (The van hit a wall.\\rIt broke.)",
        "/Subtype /Widget /FT /Tx /Rect [128 696 210 712] /V (Ann Lee)",
        "/Subtype /Widget /FT /Tx /Rect [245 696 300 712] /V ($500.)",
        "/Subtype /Widget /FT /Tx /Rect [72 400 300 412] /F 2 /V (Offer half.)",
        "/Subtype /FreeText /Rect [72 300 300 312] /DA (/Helv 11 Tf) /Contents (Kim signed.)",
        listed=listed,
    )
    assert sentences("a.pdf", file) == [
        *("The tenant Ann Lee must pay $ 500 .", "What happened ?", "The van hit a wall ."),
        *("It broke .", "Sign here .", "Kim signed ."),
    ]


def test_a_form_that_was_printed_keeps_its_answers_in_place():
    blank = lines(["The tenant ______________ must pay.", "Sign here."])
    filled = pdf([blank + line("Ann Lee", 702, 135)])
    assert sentences("a.pdf", filled) == ["The tenant Ann Lee must pay .", "Sign here ."]


def test_lines_that_are_drawn_out_of_order_are_read_in_order():
    drawn = [line(words, 700 - 14 * n) for n, words in enumerate(PLEADING)]
    assert text("a.pdf", pdf([b"".join(drawn[::-1])])) == "\n".join(PLEADING)


@pytest.mark.parametrize(
    ("drawing", "note", "expected"),
    [
        (b"121 703 15.5 0.6 re f", "", "Kim must pay Acme."),
        (b"121 703 m 157 703 l S", "", "Kim must Acme."),
        (
            b"",
            "/Subtype /StrikeOut /QuadPoints [121 710 137 710 121 697 137 697]",
            "Kim must pay Acme.",
        ),
        (b"121 698 15.5 0.6 re f", "", "Kim must not pay Acme."),
        (b"20 703 m 500 703 l S", "", "Kim must not pay Acme."),
    ],
    ids=["a thin box", "a stroke", "a reviewer's", "an underline", "a rule of the paper"],
)
def test_struck_words_are_left_out(drawing, note, expected):
    file = form(line("Kim must not pay Acme.", 700) + drawing, note, listed=False)
    assert text("a.pdf", file) == expected


def test_a_choice_reads_as_it_is_shown_and_a_password_not_at_all():
    file = form(
        line("Kim pays by", 700),
        "/Subtype /Widget /FT /Ch /Ff 131072 /Rect [140 696 210 712] "
        "/Opt [[(1) (card)] [(2) (post)]] /V (2)",
        "/Subtype /Widget /FT /Tx /Ff 8192 /Rect [72 400 300 412] /V (blue)",
    )
    assert text("a.pdf", file) == "Kim pays by post"


PICTURE = b"q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q "
SCANS = [PICTURE, PICTURE + line("Signed with envelope 1A2B", 775), PICTURE + line("RECEIVED", 400)]


@pytest.mark.parametrize("scan", SCANS, ids=["bare", "stamped at the edge", "stamped across"])
def test_without_the_extra_a_scan_names_it(scan, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    with pytest.raises(InputError, match=r"a\.pdf: the PDF is a scan.*'ocr' extra"):
        text("a.pdf", pdf([scan]))
    with pytest.warns(match=r"a\.pdf: 1 of 2 pages are scans.*\(page 2\).*'ocr' extra"):
        assert text("a.pdf", pdf([lines(["Kim paid."]), scan])).startswith("Kim paid.")


def test_a_scan_with_a_layer_of_text_needs_no_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    assert text("a.pdf", pdf([PICTURE + b"3 Tr " + line("Kim paid.", 400)])) == "Kim paid."
