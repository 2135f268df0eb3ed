"""Reading in the viewer and in the pages that it exports, in a real browser."""

import csv
import io
import json
import re

import openpyxl
import pytest
from browsing import (
    cells,
    choose_file,
    documents_in,
    download,
    label,
    open_file,
    open_page,
    page_of,
    press,
    record_of,
    tab,
    with_entities,
    word,
)
from helpers import annotated
from playwright.sync_api import expect

from rolecall.tables.selection import Selection

MARKUP = annotated(
    "=Mia sold </script></noscript><img src=x onerror=alert(1)>",
    (1, "sell.01", ("ARG0", 0, 1), ("ARG1", 2, 5)),
)
DEALS = "Acme bought Borex. Acme refused to buy Corex.\n\nMia has sold her bike. Kim bought it."
LONG = DEALS + "\n\n" + " ".join(f"Lee painted {number} doors." for number in range(30))
NEWS = (
    "Norvale bought Borex on 3 May 2030. It closed a plant on 9 June 2031. "
    "Kim Lee left on 1 March 2029. Norvale made a decision."
)


@pytest.mark.parametrize("where", ["viewer", "exported"])
def test_a_long_text_is_filtered_sorted_and_opened_on_demand(where, viewer, labeler, tmp_path):
    page, status = viewer, viewer.get_by_role("status")
    if where == "viewer":
        label(page, LONG)
    else:
        open_page(page, tmp_path, page_of([labeler(LONG)]))
    page.get_by_text("More filters").click()
    page.get_by_label("Auxiliaries").uncheck()
    expect(status).to_have_text(re.compile("^35 frames in 34 "))
    expect(page.locator(".rc-frame")).to_have_count(0)
    page.get_by_role("button", name="Kim bought it.").press("Enter")
    expect(page.locator(".rc-frame header")).to_contain_text(["buy.01"])

    page.get_by_label("Word").first.fill("bought")
    expect(status).to_have_text("2 frames in 2 of 34 sentences")
    page.get_by_label("Word").first.fill("buy")
    expect(page.locator("[name=happened] option")).to_have_text(["any", "no (1)", "yes (2)"])
    page.select_option("[name=happened]", "no")
    expect(page.locator(".rc-text")).to_have_text(["Acme refused to buy Corex."])
    page.get_by_label("Verbs").uncheck()
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    press(page, "Clear filters")
    page.select_option("[name=roleset]", "sell.01")
    expect(status).to_have_text("1 frame in 1 of 34 sentences")
    page.select_option("[name=roleset]", "")
    page.select_option("[name=role]", label="ARG0: doer or cause (35)")

    page.get_by_role("radio", name="Events").check()
    for first in ("Acme", "Mia"):
        press(page, "Who")
        expect(page.locator("td.rc-who").first).to_have_text(first)
    press(page, "Show more")
    expect(page.locator("tbody tr").nth(25).get_by_role("button")).to_be_focused()
    page.get_by_role("cell", name="29 doors").click()
    expect(page.locator(".rc-sentence", has_text="Lee painted 29 doors.")).to_be_in_viewport()
    page.go_back()
    for _ in range(2):
        expect(cells(page, "who").first).to_have_text("Mia")
        expect(page.get_by_role("cell", name="29 doors")).to_be_visible()
        expect(page.locator("[name=role]")).to_have_value("ARG0")
        page.reload()


@pytest.mark.parametrize("where", ["viewer", "exported"])
def test_people_and_the_timeline(where, viewer, labeler, tmp_path):
    firm = ("Norvale", "organization", "Norvale", "It", "Norvale")
    document = with_entities(labeler(NEWS), ("Kim Lee", "person", "Kim Lee"), firm)
    if where == "viewer":
        open_file(viewer, "news.jsonl", record_of(document))
    else:
        open_page(viewer, tmp_path, page_of([document]))
    tab(viewer, "People")
    names = viewer.get_by_role("list", name="Entities").get_by_role("button")
    expect(names).to_have_text([re.compile("^Norvale .*3$"), re.compile("^Kim Lee .*1$")])
    names.first.click()
    expect(cells(viewer, "who")).to_have_text(["Norvale"] * 3)
    for view in ("People", "Text"):
        tab(viewer, view)
        expect(viewer.locator("mark")).to_have_text(["Norvale", "It", "Norvale"])
    viewer.get_by_role("button", name="About Norvale").click()

    tab(viewer, "Timeline")
    expect(viewer.locator("time")).to_have_text(["1 March 2029", "3 May 2030", "9 June 2031"])
    press(viewer, "May 2030: 1 event")
    expect(viewer.locator(".rc-timeline p")).to_have_text(["Norvale bought Borex"])
    viewer.go_back()
    viewer.get_by_label("Since").fill("2030-05-03")
    expect(viewer.locator("time")).to_have_text(["3 May 2030", "9 June 2031"])
    press(viewer, "Clear filters")
    tab(viewer, "Events")
    viewer.get_by_label("Word").first.fill("make")
    expect(cells(viewer, "did")).to_contain_text(["decision"])


def test_duties_are_told_apart_at_any_width(viewer):
    text = "Acme must pay the fee if Kim asks. Acme must not pay the fee. Acme did not pay the fee."
    label(viewer, text)
    tab(viewer, "Events")
    viewer.get_by_label("Who", exact=True).fill("acme")
    expect(cells(viewer, "duty")).to_have_text(["must", "must not", ""])
    expect(cells(viewer, "happened").last).to_have_text("no")
    expect(cells(viewer, "condition").first).to_have_text("if Kim asks")
    for width in (901, 768, 360):
        viewer.set_viewport_size({"width": width, "height": 1400})
        for column in ("happened", "duty"):
            expect(cells(viewer, column).first).to_be_in_viewport(ratio=1)


def test_downloads_hold_what_is_shown_and_text_stays_text(viewer, tmp_path):
    label(viewer, DEALS)
    viewer.select_option("[name=happened]", "no")
    (row,) = csv.DictReader(io.StringIO(download(viewer, "Events, as CSV").decode("utf-8-sig")))
    assert (row["did"], row["what"], row["happened"]) == ("buy", "Corex", "no")
    expect(viewer.locator("#downloads summary")).to_be_focused()
    records = download(viewer, "Frames, as JSONL")
    assert b"Borex" not in records
    (document,) = documents_in(records)
    assert document.text == "Acme refused to buy Corex."
    assert [(s.partial, len(s.frames)) for s in document.sentences] == [(True, 1)]
    filtered = download(viewer, "A page").decode()
    assert "Borex" not in filtered
    viewer.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(viewer, "Copy")
    assert re.search(
        r"buy buy\.01\nARG0 .*: Acme", viewer.evaluate("navigator.clipboard.readText()")
    )

    open_file(viewer, "a.jsonl", json.dumps(MARKUP.to_dict()).encode())
    for view in ("Events", "Review", "Text"):
        viewer.get_by_role("radio", name=view).check()
        expect(viewer.locator("#frames")).to_contain_text("=Mia")
        assert viewer.locator("img").count() == 0
    sheet = openpyxl.load_workbook(io.BytesIO(download(viewer, "XLSX"))).active
    assert {cell.data_type for cell in sheet[2] if str(cell.value).startswith("=")} == {"s"}
    open_page(viewer, tmp_path, download(viewer, "A page").decode())
    expect(viewer.locator("#frames")).to_contain_text("</script></noscript><img")
    assert viewer.locator("img").count() == 0

    open_page(viewer, tmp_path, filtered)
    expect(viewer.locator(".rc-filtered")).to_contain_text("happened no")
    expect(viewer.locator(".rc-verdict")).to_have_text(["happened: no"])


def test_a_dropped_file_is_read_by_its_kind(viewer):
    script = """() => {
        const data = new DataTransfer();
        data.items.add(new File(["<nav>Home</nav><p>Mia sold it.</p>"], "a.html"));
        return data;
    }"""
    viewer.dispatch_event("#source", "drop", {"dataTransfer": viewer.evaluate_handle(script)})
    expect(viewer.locator(".rc-text")).to_have_text(["Mia sold it."])


def test_the_page_asks_for_a_tables_column(viewer):
    choose_file(viewer, "notes.csv", "note,words\nx,Zoë sold it.\n".encode("cp1252"))
    viewer.get_by_label("Which of them has the text?").fill("words")
    viewer.keyboard.press("Enter")
    expect(viewer.locator(".rc-text")).to_have_text(["Zoë sold it."])


def test_warnings_reach_the_page_each_time_and_go_with_their_cause(viewer):
    book = openpyxl.Workbook()
    for row in (["text"], ["Mia sold it."]):
        book.active.append(row)
    book.create_sheet("Prices").append(["item", "price"])
    book.save(stream := io.BytesIO())
    for _ in range(2):
        open_file(viewer, "a.xlsx", stream.getvalue())
        expect(viewer.get_by_role("alert")).to_contain_text("'item', 'price'")
        viewer.get_by_label("Text to label").fill(
            "Der Rat hat am Dienstag eine neue Brücke über den Fluss genehmigt. " * 8
        )
        press(viewer, "Label")
        expect(viewer.get_by_role("alert")).to_contain_text("--model multilingual")
    viewer.go_back()
    expect(viewer.get_by_role("alert")).to_be_empty()


def test_nothing_is_cut_off_on_a_phone_or_in_print_and_there_is_a_dark_mode(viewer):
    overflowing = """() => [document.documentElement, ...document.querySelectorAll("#frames div")]
        .filter((each) => each.scrollWidth > each.clientWidth + 4).length"""
    label(viewer, "On 4 March 2031, at last, the council gave the builders a deadline again.")
    viewer.get_by_role("switch").check()
    viewer.emulate_media(media="print")
    assert viewer.evaluate(overflowing) == 0
    expect(viewer.locator(".rc-frame").first).to_have_css("break-inside", "avoid")
    viewer.emulate_media(media="screen", color_scheme="dark")
    expect(viewer.locator("html")).to_have_css("background-color", "rgb(21, 23, 27)")
    viewer.set_viewport_size({"width": 360, "height": 700})
    for view in ("Events", "People", "Timeline", "Text", "Review"):
        viewer.get_by_role("radio", name=view).check()
        assert viewer.evaluate(overflowing) == 0
    press(viewer, "Correct")
    assert viewer.evaluate(overflowing) == 0


def test_right_to_left_text_runs_from_the_right(viewer):
    spans = ("ARG0", 0, 1), ("ARG1", 2, 4)
    document = annotated("IBM קנתה חברה קטנה", (1, "buy.01", *spans))
    document.language = "he"
    open_file(viewer, "a.jsonl", record_of(document))

    def expect_right_to_left(parts):
        lefts = [part.bounding_box()["x"] for part in parts.all()]
        assert lefts == sorted(lefts, reverse=True) != []

    expect(viewer.locator(".rc-text")).to_have_css("direction", "rtl")
    expect_right_to_left(viewer.locator(".rc-piece"))
    press(viewer, "Correct")
    expect_right_to_left(viewer.locator(".words button"))
    viewer.keyboard.press("ArrowLeft")
    expect(word(viewer, "קנתה")).to_be_focused()
    viewer.set_content(document._repr_html_())
    expect_right_to_left(viewer.locator(".rc-piece"))


def test_pages_and_notebooks_draw_the_same_frames(labeler, page, tmp_path):
    document = labeler(
        "On Monday,\u2028after all of the long talks, \u202eMia picked 🚲 up for a friend."
    )
    drawn = """() => [...document.querySelectorAll(".rc-piece, .rc-word, .rc-arc")].map((each) =>
        [each.className, each.style.cssText, each.textContent.trim().split(/\\s+/)])"""
    open_page(page, tmp_path, page_of([document]))
    by_script = page.evaluate(drawn)
    page.set_content(document._repr_html_())
    assert page.locator("script").count() == 0
    assert page.evaluate(drawn) == by_script != []
    expect(page.locator(".rc-text")).to_contain_text("Monday, after all of the long talks, Mia")
    page.get_by_role("switch").check()
    expect(page.locator(".rc-arc").first).to_be_visible()


def test_an_export_shows_its_frames_where_no_script_runs(browser, tmp_path):
    with browser.new_context(java_script_enabled=False) as context:
        open_page(page := context.new_page(), tmp_path, page_of([MARKUP]))
        assert "sell.01" in page.locator(".rc-frame").first.inner_text()
        assert page.locator("img").count() == 0


@pytest.mark.parametrize(
    "path", ["/home/kim/secret/a.txt", r"C:\secret\a.txt", r"\\nas\secret\a.txt"]
)
def test_an_export_names_no_folder_and_says_that_it_is_filtered(labeler, path):
    document = labeler({"id": path, "text": DEALS})
    some, none = (page_of([document], Selection.of(name, None, None, 0)) for name in ("buy", "fly"))
    assert "a.txt" in some
    assert "a.txt (2)" in page_of([document, labeler({"id": "/b/a.txt", "text": "Go."})])
    assert "secret" not in some
    assert "Mia" not in some
    assert re.search("is filtered.*lemma buy", some)
    assert "No frame matches" in none
