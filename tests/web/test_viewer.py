"""The viewer and the pages that it exports, in a real browser against a real server."""

import csv
import io
import json
import re

import openpyxl
import pytest
from helpers import annotated, frame_of, roles, run
from playwright.sync_api import expect
from serving import serving

import rolecall
from rolecall.document import document_of_words
from rolecall.formats.corpora.brackets import frame_of_spans
from rolecall.formats.documents import jsonl
from rolecall.tables.selection import Selection
from rolecall.views import html

MARKUP = annotated(
    "=Mia sold </script></noscript><img src=x onerror=alert(1)>",
    (1, "sell.01", ("ARG0", 0, 1), ("ARG1", 2, 5)),
)
DEALS = "Acme bought Borex. Acme refused to buy Corex.\n\nMia has sold her bike. Kim bought it."
LONG = DEALS + "\n\n" + " ".join(f"Lee painted {number} doors." for number in range(30))

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def url():
    with serving("--max-bytes", "5000") as (client, _):
        yield str(client.base_url)


@pytest.fixture
def viewer(url, page):
    urls, problems = [], []
    page.on("request", lambda request: urls.append(request.url))
    page.on("pageerror", lambda error: problems.append(error))
    page.goto(url)
    expect(page.get_by_role("status")).to_contain_text("in 2 sentences")
    yield page
    assert all(each.startswith((url, "blob:", "file:")) for each in urls)
    assert problems == []


def label(page, text):
    page.get_by_label("Text to label").fill(text)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#stale")).to_have_attribute("hidden", "")


def open_file(page, name, content):
    page.set_input_files("#picker", {"name": name, "mimeType": "", "buffer": content})


def download(page, words):
    page.locator("#downloads summary").click()
    with page.expect_download() as begun:
        page.locator("#downloads").get_by_role("button", name=words).click()
    return begun.value.path().read_bytes()


def documents_in(content):
    return [rolecall.Document.from_dict(json.loads(line)) for line in content.splitlines()]


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def word(card, text):
    return card.get_by_role("group", name="Words").get_by_role("button", name=text, exact=True)


def argument(card, name):
    return card.get_by_role("group", name=name, exact=True)


def sale_record():
    """Characters that JavaScript counts twice stand before the frames, and in one."""
    document = document_of_words([["🚲", "!"], "Mia has sold 🚲 to Lee today .".split()])
    sentence = document.sentences[1]
    spans = [("ARG0", 0, 1), ("ARG1", 3, 4), ("ARG2", 4, 6), ("ARGM-TMP", 6, 7)]
    for frame in ((1, "have.01", []), (2, "sell.01", spans)):
        sentence.frames.append(frame_of_spans(document.text, sentence.tokens, *frame))
    return json.dumps(document.to_dict()).encode()


def page_of(documents, selection=None):
    html.write(documents, stream := io.BytesIO(), selection=selection)
    return stream.getvalue().decode()


def open_page(page, folder, content):
    (folder / "page.html").write_text(content, "utf-8")
    page.goto((folder / "page.html").as_uri())


@pytest.mark.parametrize("where", ["viewer", "exported"])
def test_a_long_text_is_filtered_sorted_and_opened_on_demand(where, viewer, labeler, tmp_path):
    page, status = viewer, viewer.get_by_role("status")
    if where == "viewer":
        label(page, LONG)
    else:
        open_page(page, tmp_path, page_of([labeler(LONG)]))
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
    page.select_option("[name=role]", "ARG0")

    page.get_by_role("radio", name="Events").check()
    for first in ("Acme", "Mia"):
        press(page, "Who")
        expect(page.locator("td.rc-who").first).to_have_text(first)
    press(page, "Show more")
    page.get_by_role("cell", name="29 doors").click()
    expect(page.locator(".rc-sentence", has_text="Lee painted 29 doors.")).to_be_in_viewport()


def test_downloads_hold_what_is_shown_and_text_stays_text(viewer, tmp_path):
    label(viewer, DEALS)
    viewer.select_option("[name=happened]", "no")
    (row,) = csv.DictReader(io.StringIO(download(viewer, "Events, as CSV").decode("utf-8-sig")))
    assert (row["did"], row["what"], row["happened"]) == ("buy", "Corex", "no")
    (document,) = documents_in(download(viewer, "Frames, as JSONL"))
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
    expect(viewer.locator(".rc-doubt")).to_have_text(["happened: no"])


def test_corrections_by_mouse_download_and_open_again(viewer, tmp_path):
    open_file(viewer, "sale.jsonl", sale_record())
    card = viewer.locator(".rc-sentence", has_text="🚲 to Lee")
    press(card, "Correct")
    press(argument(card, "ARG1: 🚲"), "End later")
    expect(card.get_by_role("alert")).to_contain_text("would overlap ARG2, “to Lee”")
    press(argument(card, "ARG1: 🚲"), "Start earlier")
    expect(card.get_by_role("alert")).to_contain_text("would overlap the predicate")
    press(argument(card, "ARG2: to Lee"), "Start later")
    argument(card, "ARG2: Lee").get_by_label("Role").select_option("ARGM-GOL")
    press(argument(card, "ARGM-TMP: today"), "Remove")
    word(card, "today").click()
    word(card, ".").click()
    card.get_by_label("Role of the new argument").select_option("ARGM-LOC")
    press(card, "Add argument")
    card.get_by_label("Sense").select_option("sell_off.04")
    press(card, "Remove predicate")
    press(viewer, "Undo")
    press(card, "Done")
    expect(card.locator(".rc-spans")).to_contain_text("today . where ARGM-LOC")
    card.get_by_label("Checked").check()

    checked = download(viewer, "Checked sentences (1)")
    (document,) = documents_in(checked)
    sold = frame_of(document, "sold")
    assert document.text == "Mia has sold 🚲 to Lee today ."
    assert [frame.predicate.roleset for frame in document.frames] == ["have.01", "sell_off.04"]
    assert roles(sold) == {"ARG0": "Mia", "ARG1": "🚲", "ARGM-GOL": "Lee", "ARGM-LOC": "today ."}
    (path := tmp_path / "checked.jsonl").write_bytes(checked)
    assert rolecall.score(path, jsonl.load(path))["f1"] == 100

    open_file(viewer, "checked.jsonl", checked)
    expect(viewer.get_by_role("status")).to_have_text("1 frame in 1 sentence")
    expect(card.get_by_label("Checked")).to_be_checked()
    assert documents_in(download(viewer, "Checked sentences (1)")) == [document]


def test_corrections_by_keyboard_begin_with_the_least_sure_sentence(viewer, labeler):
    record = labeler("Kim bought it. Mia sold her bike.").to_dict()
    record["sentences"][1]["frames"][0]["arguments"][1]["confidence"] = 0.41
    open_file(viewer, "a.jsonl", json.dumps(record).encode())
    expect(viewer.locator(".rc-text").first).to_have_text("Kim bought it.")
    viewer.get_by_role("radio", name="Text").press("ArrowLeft")
    card = viewer.locator(".rc-sentence").first
    expect(card.locator("header").first).to_have_text("Mia sold her bike.41%")

    def keys(*names):
        for name in names:
            viewer.keyboard.press(name)

    card.get_by_role("button", name="Correct").press("Enter")
    keys("End", "Shift+ArrowLeft", "Tab", "Tab", "Enter")
    expect(card.get_by_role("alert")).to_contain_text("would overlap ARG1")
    keys("Shift+Tab", "Shift+Tab", "End", "Tab", "Tab", "Enter")
    expect(argument(card, "ARG1: .")).to_be_visible()
    expect(word(card, ".")).to_be_focused()
    keys("Control+z")
    expect(argument(card, "ARG1: .")).to_be_hidden()
    keys("Control+Shift+z", "Escape", "Tab", "Space")
    (document,) = documents_in(download(viewer, "Checked sentences (1)"))
    assert [each.text for each in document.frames[0].arguments] == ["Mia", "her bike", "."]


def test_no_work_is_lost(viewer, url, tmp_path):
    box, spans = viewer.get_by_label("Text to label"), viewer.locator(".rc-spans").last
    label(viewer, "Mia sold her bike.")
    press(viewer, "Correct")
    argument(viewer, "ARG0: Mia").get_by_label("Role").select_option("ARGM-COM")
    press(viewer, "Done")
    box.fill(longer := "Kim left. Mia sold her bike.")

    def expect_all_as_it_was():
        expect(box).to_have_value(longer)
        expect(spans).to_contain_text("Mia with whom ARGM-COM")

    expect_all_as_it_was()
    viewer.reload()
    expect_all_as_it_was()
    expect(viewer.get_by_text("of the earlier text")).to_be_visible()
    for name, content, cause in [
        ("theirs.jsonl", b'{"name": 1}', "theirs.jsonl"),
        ("cut.pdf", b"%PDF-1.7", "cut.pdf"),
        ("empty.txt", b"", "no sentences"),
        ("long.txt", b"Go. " * 2000, "5,000 characters"),
    ]:
        open_file(viewer, name, content)
        expect(viewer.get_by_role("alert")).to_contain_text(cause)
        expect_all_as_it_was()
    viewer.route("**/viewer/label", lambda route: route.abort(), times=1)
    press(viewer, "Label")
    expect(viewer.get_by_role("alert")).to_contain_text("Start rolecall serve again")
    expect_all_as_it_was()
    press(viewer, "Label")
    expect(viewer.get_by_role("status")).to_have_text("2 frames in 2 sentences")
    expect_all_as_it_was()

    open_file(viewer, "notes.md", b"# Plan\n\nLee **paints** doors.")
    expect(viewer.locator(".rc-text").last).to_have_text("Lee paints doors.")
    viewer.go_back()
    expect_all_as_it_was()
    viewer.get_by_text("Earlier work", exact=True).click()
    viewer.get_by_role("button", name=re.compile("^notes.md")).click()
    expect(spans).to_contain_text("paints")
    viewer.go_back()
    expect_all_as_it_was()

    (tmp_path / "viewer.js").write_bytes(viewer.request.get(f"{url}/viewer.js").body())
    open_page(viewer, tmp_path, viewer.content())  # What "Save page" writes.
    expect(box).to_be_hidden()
    expect(spans).to_contain_text("Mia with whom ARGM-COM")


def test_a_dropped_file_is_read_by_its_kind(viewer):
    script = """() => {
        const data = new DataTransfer();
        data.items.add(new File(["<nav>Home</nav><p>Mia sold it.</p>"], "a.html"));
        return data;
    }"""
    viewer.dispatch_event("#source", "drop", {"dataTransfer": viewer.evaluate_handle(script)})
    expect(viewer.locator(".rc-text")).to_have_text(["Mia sold it."])


def test_the_page_asks_for_a_tables_encoding_and_column(viewer):
    open_file(viewer, "notes.csv", "id,body\n7,Zoë sold it.\n".encode("cp1252"))
    viewer.get_by_label("name its encoding").press("Enter")
    viewer.get_by_label("Which of them has the text?").fill("body")
    viewer.keyboard.press("Enter")
    expect(viewer.locator(".rc-text")).to_have_text(["Zoë sold it."])


def test_warnings_reach_the_page_each_time(viewer):
    book = openpyxl.Workbook()
    for row in (["text"], ["Mia sold it."]):
        book.active.append(row)
    book.create_sheet("Prices").append(["item", "price"])
    book.save(stream := io.BytesIO())
    for _ in range(2):
        open_file(viewer, "a.xlsx", stream.getvalue())
        expect(viewer.get_by_role("alert")).to_contain_text("'item', 'price'")
        label(viewer, "Der Rat hat am Dienstag eine neue Brücke über den Fluss genehmigt. " * 8)
        expect(viewer.get_by_role("alert")).to_contain_text("English")


def test_nothing_is_cut_off_on_a_phone_or_in_print_and_there_is_a_dark_mode(viewer):
    overflowing = """() => [document.documentElement, ...document.querySelectorAll("#frames div")]
        .filter((each) => each.scrollWidth > each.clientWidth + 4).length"""
    label(viewer, "On Tuesday, after long talks, the council gave the builders a deadline again.")
    viewer.get_by_role("switch").check()
    viewer.emulate_media(media="print")
    assert viewer.evaluate(overflowing) == 0
    expect(viewer.locator(".rc-frame").first).to_have_css("break-inside", "avoid")
    viewer.emulate_media(media="screen", color_scheme="dark")
    expect(viewer.locator("html")).to_have_css("background-color", "rgb(21, 23, 27)")
    viewer.set_viewport_size({"width": 360, "height": 700})
    for view in ("Events", "Text", "Review"):
        viewer.get_by_role("radio", name=view).check()
        assert viewer.evaluate(overflowing) == 0
    press(viewer, "Correct")
    assert viewer.evaluate(overflowing) == 0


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
    assert "secret" not in some
    assert "Mia" not in some
    assert re.search("is filtered.*lemma buy", some)
    assert "No frame matches" in none


def test_a_model_learns_what_was_corrected(viewer, tmp_path):
    text = "Mia sold the bike to Lee. She got a coupon for petrol."
    label(viewer, text)
    first, second = viewer.locator(".rc-sentence").all()
    press(first, "Correct")
    argument(first, "ARG2: to Lee").get_by_label("Role").select_option("ARGM-GOL")
    press(second, "Correct")
    word(second, "coupon").click()
    press(second, "Add predicate")
    expect(second.get_by_role("group", name="Predicates")).to_contain_text("coupon")
    for card in (first, second):
        card.get_by_label("Checked").check()
    (data := tmp_path / "checked.jsonl").write_bytes(download(viewer, "Checked sentences (2)"))

    # The defaults, less the replay and the repeats that two sentences do not need.
    changes = ("own_replay=false", "least_sentences=48", "batch_size=40")
    flags = [flag for change in changes for flag in ("--set", f"fine_tuning.{change}")]
    model = tmp_path / "model"
    done = run("train", "small", "--init", "small", "--data", data, "--out", model, *flags)
    assert done.returncode == 0, done.stderr
    with serving("--model", model) as (client, _), viewer.context.new_page() as page:
        page.goto(str(client.base_url))
        expect(page.get_by_role("status")).to_contain_text("in 2 sentences")
        label(page, text)
        expect(page.locator(".rc-frame").first).to_contain_text(re.compile(r"ARGM-GOL \d+%"))
        expect(page.locator(".rc-frame header b")).to_contain_text(["sold", "coupon"])
