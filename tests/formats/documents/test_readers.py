"""What holds for every kind of document, however it was saved or damaged."""

import gzip
import io
import json
import sys
import zipfile
from contextlib import suppress

import pytest
from helpers import frame_of, roles
from hypothesis import given
from hypothesis import strategies as st
from office_files import parquet, saved, word, workbook
from pdfs import line, lines, pdf
from read_files import documents, sentences

from rolecall import InputError
from rolecall.formats.documents import pdf as pdf_reader
from rolecall.formats.inputs import read

MARKDOWN = """---
title: Nobody reads this
---
# Café news {#top}

Mia **sold** her [red bike](https://example.com/a.b "Ann sold it") to
Tom.[^1] He ~~stole~~ paid \\$5. ![A cat sleeps](cat.png)

```python
print("Dogs bark.")
```

    indented = code

---
Second part
---

- [x] Lock the shed
  1. Run `make test. Now` twice
> The judge signed
> the order

<div align="center"><b>Lee</b> left <!-- Ann hid --></div><script>go()</script>

| Who | What |
|---|---|
| Kim | fed<br>hens |

[^1]: Tom lives here.

[unused]: https://example.com
"""
SRT = """1
00:00:01,000 --> 00:00:03,500
{\\an8}<i>The council approved</i>

2
00:01:02,250 --> 00:01:04,000 X1:10
[door slams]
The mayor
said that Kim

3
00:01:04,000 --> 00:01:06,000
sold the boat in
1984

4
00:01:06,000 --> 00:01:08,000
- Did she
- A well-known fact.
"""
VTT = """WEBVTT Nobody says this
Kind: captions

STYLE
::cue { color: red }

NOTE The editor
checked this

intro
00:01.000 --> 00:03.000 align:start
<v Ann>We bought<00:02.000><c> the</c>

00:03.000 --> 00:04.000
old mill

00:04.000 --> 00:05.000
<v Bo>good
"""
PAGE = """<!doctype html><title>Nobody reads this</title><style>p { color: red }</style>
<header><p>We make news</header><nav><a href=/>Go home</a></nav>
<div class="cookie-banner">We use cookies.</div>
<div class="layout sidebar-left">
<ul><li><a href=/a>Read the sports</a><li><a href=/b>See the weather</a></ul>
<article><header><h1>Mill closes<a href=#x>¶</a></h1></header>
<p>Mia <b>so</b>ld the   caf&eacute;
   to <a href=/tom>Tom</a>.<sup><a href=#n>[1]</a></sup><script>say("Dogs bark.")</script>
<p hidden>Lee hid.<pre>let dogs = bark</pre>
<section id="share-capital"><p>The buyer must:<ul><li>pay<ul><li><p>in cash</ul>
<li>run <code>make test</code></ul></section>
<table><tr><td>Kim<td>fed the hens</table></article></div>
<aside>Ads sell.</aside><footer>We own this.</footer>"""
READ = {
    "a.md": (
        MARKDOWN,
        [
            *("Café news", "Mia sold her red bike to Tom .", "He paid $ 5 .", "Second part"),
            *("Lock the shed", "Run make test. Now twice", "The judge signed the order"),
            *("Lee left", "Who", "What", "Kim", "fed", "hens", "Tom lives here ."),
        ],
    ),
    "a.srt": (
        SRT,
        [
            *("The council approved", "The mayor said that Kim sold the boat in 1984"),
            *("Did she", "A well - known fact ."),
        ],
    ),
    "a.vtt": (VTT, ["We bought the old mill", "good"]),
    "a.html": (
        PAGE,
        [
            *("Mill closes", "Mia sold the café to Tom .", "The buyer must :", "pay", "in cash"),
            *("run make test", "Kim", "fed the hens"),
        ],
    ),
}
SAVINGS = {
    "clean": lambda text: text,
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "no final newline": str.rstrip,
    "blank lines around": lambda text: f"\n\n{text}\n\n",
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", READ)
def test_only_prose_is_read_however_the_file_was_saved(name, saving):
    content, expected = READ[name]
    content = SAVINGS[saving](content)
    assert sentences(name, content) == expected
    assert sentences(f"{name.upper()}.gz", gzip.compress(content.encode())) == expected


def test_subtitles_frames_have_the_time_of_their_cue(labeler):
    (document,) = labeler.pipe(documents("a.srt", SRT))
    assert document.text == SRT
    assert [frame_of(document, w).time for w in ("approved", "said", "sold")] == [1, 62.25, 64]
    assert roles(frame_of(document, "sold"))["ARG0"] == "Kim"


@pytest.mark.parametrize("name", ["a.md", "a.srt", "a.html"])
@given(data=st.data())
def test_a_layout_is_in_order_whatever_the_markup(name, data):
    pieces = st.sampled_from([*READ[name][0].splitlines(True), *"*`<>[]-\n\r é"])
    content = "".join(data.draw(st.lists(pieces, max_size=20)))
    with suppress(InputError):
        for document in documents(name, SRT * (name == "a.srt") + content):
            for stretches in document.layout:
                edges = [0, *(n for s in stretches for n in s[:2]), len(document.text)]
                assert edges == sorted(edges)


def test_items_of_a_list_keep_a_mark_and_their_depth():
    assert "must:\n\n• pay\n\n  • in cash\n\n• run" in documents("a.html", PAGE)[0].text


RECORDS = [{"id": 1, "text": "Mia sold it.", "n": 1.0}, {"id": 2, "text": "Tom paid.", "n": None}]


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=1),
        json.dumps(RECORDS, indent=0),
        "[\n{},\n{}\n]".format(*map(json.dumps, RECORDS)),
        json.dumps({"count": 2, "items": RECORDS}, indent=2),
        '{{"items": [\n{},\n{}]}}'.format(*map(json.dumps, RECORDS)),
        "\n".join(map(json.dumps, RECORDS)),
    ],
)
def test_json_of_any_shape_gives_its_records(content, saving):
    found = documents("a.json", SAVINGS[saving](content))
    assert [{"id": d.id, "text": d.text, **d.extra} for d in found] == RECORDS


def test_json_can_be_one_object_or_strings():
    assert [d.text for d in documents("a.json", '{\n "text": "Mia sold it."\n}')] == [
        "Mia sold it."
    ]
    assert [d.text for d in documents("a.json", '["One", "Two"]')] == ["One", "Two"]


def zipped(name, content):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return stream.getvalue()


LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >>"
BAD = [
    ("a.pdf", lambda: pdf([line("1", 40)]), "no text"),
    ("a.pdf", lambda: pdf([lines(["Hi"])], LOCK), "locked with a password"),
    ("a.pdf", lambda: pdf([lines(["Hi"])])[:-200], "cut short"),
    ("a.pdf", lambda: b"%PDF-1.4\n%%EOF", "damaged"),
    ("a.pdf", lambda: b"<html>Not found</html>", "not a PDF"),
    ("a.pdf", lambda: b"", "empty"),
    ("a.docx", lambda: saved(word("Hi"))[:-900], "cut short"),
    ("a.docx", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "locked with a password"),
    ("a.docx", lambda: saved(word()), "no text"),
    ("a.docx", lambda: zipped("word/document.xml", "<w:p>"), "damaged"),
    ("a.docx", lambda: zipped("word/document.xml", bytes(50_000_001)), "limit of 50,000,000"),
    ("a.xlsx", lambda: saved(word("Hi")), "damaged"),
    ("a.xlsx", lambda: saved(workbook(A=[["body"], ["Hi"]])), "no column 'text' among 'body'"),
    ("a.parquet", lambda: parquet(text=["Hi"])[:-9], "cut short"),
    ("a.parquet", lambda: parquet(body=["text"]), "no column 'text' among 'body'"),
    ("a.parquet", lambda: parquet(text=[["Hi"]]), "text is needed"),
    ("a.xlsx", lambda: zipped("xl/sharedStrings.xml", bytes(21_000_000)), "250 times its size"),
    ("a.parquet", lambda: parquet(text=["a" * 21_000_000]), "250 times its size"),
    ("a.txt.gz", lambda: gzip.compress(b"Dogs bark.")[:-9], "cut short"),
    ("a.txt.gz", lambda: b"Dogs bark.", "damaged"),
    ("a.jsonl.gz", lambda: gzip.compress(b"\n" * 10**6) * 5000, "limit of 250 times its size"),
    ("a.eml", lambda: "Dogs bark.", "line 1: no mail header"),
    ("a.html", lambda: b"<script>draw()</script>", "no text"),
    ("a.html", lambda: b"<div>" * 10_001, "limit of 10,000"),
    ("a.srt", lambda: SRT.replace("00:01:04,000 -", "00:01:x4 -"), "line 12: a cue's times"),
    ("a.srt", lambda: "Dogs bark.", "line 1: text before any cue"),
    ("a.json", lambda: '[\n{"text": "a"}\n{"text": "b"}]', "line 3: not JSON"),
    ("a.json", lambda: '[{"text": "a"}, {"body": "b"}]', "item 2: there is no key 'text'"),
    ("a.doc", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an old Office file"),
]


@pytest.mark.parametrize(("name", "make", "cause"), BAD, ids=[f"{n} {c}" for n, _, c in BAD])
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(name, make, cause):
    with pytest.raises(InputError, match=rf"\A{name}.*{cause}.*\Z"):
        documents(name, make())


def test_a_pdf_that_unpacks_beyond_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(pdf_reader, "MAX_STREAM_BYTES", 1000)
    with pytest.raises(InputError, match=r"a\.pdf: the file unpacks beyond the limit of 1,000"):
        documents("a.pdf", pdf([lines(["Hi"]) + b" " * 1000]))


@pytest.mark.parametrize(
    ("name", "library"),
    [("a.pdf", "pypdfium2"), ("a.docx", "mammoth"), ("a.xlsx", "openpyxl"), ("a.pq", "pyarrow")],
)
def test_a_missing_extra_is_named_with_the_file(monkeypatch, name, library):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(InputError, match=rf"{name}: this needs the 'documents' extra"):
        documents(name, b"")


def test_python_reads_a_file_by_its_kind_or_as_told(tmp_path):
    (path := tmp_path / "a.md").write_text("# One\nTwo")
    assert [len(d.layout.blocks) for d in read(str(path))] == [2]
    assert [d.text for d in read(path, format="lines")] == ["# One", "Two"]
    with pytest.raises(InputError, match=r"absent\.pdf"):
        read(tmp_path / "absent.pdf")
