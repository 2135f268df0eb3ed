import io
import zipfile

import pytest
from docx.oxml import parse_xml
from office_files import saved, word
from read_files import headings, sentences, text

from rolecall import InputError

USUAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
OTHERS = (
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def file_of(body, namespace=USUAL, prolog="", **parts):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            root = f'<w:{name} xmlns:w="{namespace}" {OTHERS}>{xml}</w:{name}>'
            archive.writestr(f"word/{name}.xml", prolog + root)
    return stream.getvalue()


def run(words, form=""):
    return f"<w:r><w:rPr>{form}</w:rPr><w:t>{words}</w:t></w:r>"


def paragraph(words, form=""):
    return f"<w:p><w:pPr>{form}</w:pPr>{run(words)}</w:p>"


def math(words):
    return f"<m:r><m:t>{words}</m:t></m:r>"


def field(data):
    begin = f'<w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar>'
    return f'<w:r>{begin}</w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'


STYLES = """
<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Note"><w:basedOn w:val="Secret"/></w:style>
<w:style w:styleId="H1"><w:name w:val="heading 1"/>
  <w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
<w:style w:styleId="H2"><w:basedOn w:val="H1"/></w:style>"""


def test_word_files_are_read_with_changes_accepted_and_without_running_heads():
    document = word()
    document.sections[0].header.paragraphs[0].text = "Acme keeps this secret"
    document.add_heading("Sales rise")
    paragraph = document.add_paragraph("Mia ")
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    paragraph._p.append(parse_xml(f"<w:del {space}><w:r><w:delText>kept</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {space}><w:r><w:t>sold</w:t></w:r></w:ins>"))
    paragraph.add_run(" it.").bold = True
    document.add_paragraph("Lock the shed", "List Bullet")
    document.add_table(1, 2).cell(0, 1).text = "Kim paid"
    expected = ["Sales rise", "Mia sold it .", "Lock the shed", "Kim paid"]
    assert sentences("a.docx", saved(document)) == expected


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        (f"<w:fldSimple>{run('Borex')}</w:fldSimple>", "Borex"),
        (f"<w:dir><w:bdo>{run('Borex')}</w:bdo></w:dir>", "Borex"),
        (f"<w:moveFrom>{run('old')}</w:moveFrom><w:moveTo>{run('new')}</w:moveTo>", "new"),
        (
            f"<w:r><w:ruby><w:rt>{run('a')}</w:rt>"
            f"<w:rubyBase>{run('b')}</w:rubyBase></w:ruby></w:r>",
            "b",
        ),
        (
            f"<mc:AlternateContent><mc:Choice>{run('once')}</mc:Choice></mc:AlternateContent>",
            "once",
        ),
        ("<w:r><w:t>a</w:t><w:cr/><w:t>b</w:t><w:ptab/><w:t>c</w:t></w:r>", "a\nb c"),
        (f"<m:oMath>{math('12 K')}</m:oMath>", "12 K"),
        (
            f"<m:oMath><m:sSup><m:e>{math(10)}</m:e><m:sup>{math(6)}</m:sup></m:sSup></m:oMath>",
            "10⁶",
        ),
        (
            f"<m:oMath><m:f><m:num>{math(1)}</m:num><m:den>{math('n+2')}</m:den></m:f></m:oMath>",
            "1/(n+2)",
        ),
        (run("$250") + run("1", '<w:vertAlign w:val="superscript"/>'), "$250¹"),
        (run("10") + run("6", '<w:position w:val="8"/>'), "10⁶"),
        (run("not", "<w:vanish/>") + run("not", "<w:dstrike/>") + run("not", "<w:strike/>"), ""),
        (run("not", '<w:rStyle w:val="Note"/>'), ""),
        (run("shown", '<w:rStyle w:val="Note"/><w:vanish w:val="0"/>'), "shown"),
        (
            "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>"
            f"<w:sdtContent>{run('Type here')}</w:sdtContent></w:sdt>",
            "",
        ),
        (field("<w:checkBox><w:checked/></w:checkBox>"), "☒"),
        (
            field(
                '<w:ddList><w:result w:val="1"/>'
                '<w:listEntry w:val="a"/><w:listEntry w:val="b"/></w:ddList>'
            ),
            "b",
        ),
    ],
)
@pytest.mark.parametrize("namespace", [USUAL, "http://purl.oclc.org/ooxml/wordprocessingml/main"])
def test_what_word_shows_is_read_and_nothing_else(markup, shown, namespace):
    file = file_of(f"<w:p>{run('[')}{markup}{run(']')}</w:p>", namespace, styles=STYLES)
    assert text("a.docx", file) == f"[{shown}]"


def level(depth, kind, pattern, more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>{more}'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
    )


NUMBERING = f"""<w:abstractNum w:abstractNumId="0">
{level(0, "upperRoman", "Article %1", '<w:pStyle w:val="H1"/>')}
{level(1, "decimal", "%1.%2", '<w:pStyle w:val="H2"/><w:isLgl/>')}
{level(2, "lowerLetter", "(%3)")}{level(3, "bullet", "o")}</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="0"/>
<w:lvlOverride w:ilvl="2"><w:startOverride w:val="5"/></w:lvlOverride></w:num>"""


def item(depth, number=1):
    return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>'


def test_clauses_have_the_numbers_that_word_gives_them():
    title, clause = '<w:pStyle w:val="H1"/>', '<w:pStyle w:val="H2"/>'
    body = [
        *(paragraph("Rent", title), paragraph("The tenant must always:", clause)),
        paragraph("pay", item(2)),
        f"<w:p><w:pPr>{item(2)}<w:rPr><w:del/></w:rPr></w:pPr><w:del>{run('go')}</w:del></w:p>",
        *(paragraph("sign", item(2)), paragraph("in ink", item(3)), paragraph("Pets", title)),
        *(paragraph("Dogs", clause), paragraph("feed", item(2)), paragraph("walk", item(2, 2))),
        *(paragraph("wash", item(2, 2)), paragraph("Signed", title + item(0, 0))),
    ]
    file = file_of("".join(body), styles=STYLES, numbering=NUMBERING)
    assert text("a.docx", file).split("\n\n") == [
        *("Article I Rent", "  1.1 The tenant must always:", "    (a) pay", "    (b) sign"),
        *("      • in ink", "Article II Pets", "  2.1 Dogs", "    (a) feed", "    (e) walk"),
        *("    (f) wash", "Signed"),
    ]
    assert headings("a.docx", file) == ["Article I Rent", "Article II Pets", "2.1 Dogs", "Signed"]


def test_notes_and_text_boxes_follow_the_text():
    box = (
        f"<w:r><w:drawing><w:txbxContent>{paragraph('Lee left.')}</w:txbxContent></w:drawing></w:r>"
    )
    body = (
        f'<w:p>{run("Kim ")}{box}{run("paid $5")}<w:r><w:footnoteReference w:id="1"/></w:r></w:p>'
    )
    note = (
        f'<w:footnote w:id="1"><w:p><w:fldSimple>{run("In cash.")}</w:fldSimple></w:p></w:footnote>'
    )
    assert (
        text("a.docx", file_of(body, footnotes=note))
        == "Kim paid $5\n\nLee left.\n\nNotes\n\nIn cash."
    )


def test_what_cannot_be_read_is_named():
    with pytest.warns(match=r"a\.docx: left out an embedded document"):
        assert text("a.docx", file_of(f"{paragraph('Kim paid.')}<w:altChunk/>")) == "Kim paid."


def test_what_a_word_file_links_to_is_not_read(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("Lee hid.")
    prolog = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(InputError, match=r"damaged .*undefined entity"):
        text("a.docx", file_of(paragraph("&e;"), prolog=prolog))
