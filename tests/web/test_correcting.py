"""Correcting in the viewer, in a real browser. No correction may be lost or overruled."""

import json
import re
from pathlib import Path

from browsing import (
    argument,
    cells,
    choose_file,
    documents_in,
    download,
    label,
    open_file,
    open_page,
    press,
    record_of,
    tab,
    visit,
    with_entities,
    word,
)
from helpers import annotated, frame_of, roles, run
from playwright.sync_api import expect
from serving import serving

import rolecall
from rolecall.document import document_of_words
from rolecall.formats.corpora.brackets import frame_of_spans
from rolecall.formats.documents import jsonl


def sale_record():
    """Characters that JavaScript counts twice stand before the frames, and in one."""
    document = document_of_words([["🚲", "!"], "Mia has sold 🚲 to Lee today .".split()])
    sentence = document.sentences[1]
    spans = [("ARG0", 0, 1), ("ARG1", 3, 4), ("ARG2", 4, 6), ("ARGM-TMP", 6, 7)]
    for frame in ((1, "have.01", []), (2, "sell.01", spans)):
        sentence.frames.append(frame_of_spans(document.text, sentence.tokens, *frame))
    return json.dumps(document.to_dict()).encode()


def remove(card, name):
    press(card, "Correct")
    press(argument(card, name), "Remove")
    press(card, "Done")


def checked_texts(page, words="Checked sentences"):
    return [document.text for document in documents_in(download(page, words))]


def earlier_work(page):
    page.get_by_text("Earlier work", exact=True).click()
    return page.locator(".work")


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
    card.get_by_label("Sense", exact=True).select_option("sell_off.04")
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
    record = labeler("Kim bought it. Mia sold her bike. What a day.").to_dict()
    record["sentences"][2]["frames"] = []
    record["sentences"][1]["frames"][0]["arguments"][1]["confidence"] = 0.41
    open_file(viewer, "a.jsonl", json.dumps(record).encode())
    expect(viewer.locator(".rc-text").first).to_have_text("Kim bought it.")
    viewer.get_by_role("radio", name="Text").press("ArrowLeft")
    expect(viewer.locator(".rc-text").first).to_have_text("What a day.")
    card = viewer.locator(".rc-sentence").nth(1)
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
    keys("Control+Shift+z")
    role = argument(card, "ARG0: Mia").get_by_label("Role")
    role.focus()
    viewer.keyboard.type("ARG4")
    expect(argument(card, "ARG4: Mia").get_by_label("Role")).to_be_focused()
    keys("Control+z")
    expect(role).to_be_visible()
    keys("Escape", "Tab", "Space")
    (document,) = documents_in(download(viewer, "Checked sentences (1)"))
    assert [each.text for each in document.frames[0].arguments] == ["Mia", "her bike", "."]


def test_rows_follow_frames_even_if_the_server_was_down(viewer):
    label(viewer, "Alice gave Bob a book.")
    viewer.route("**/viewer/complete", lambda route: route.abort())
    press(viewer, "Correct")
    argument(viewer, "ARG0: Alice").get_by_role("button", name="Remove").dblclick()
    expect(viewer.get_by_role("group", name=re.compile("^ARG"))).to_have_count(2)
    tab(viewer, "Events")
    viewer.reload()
    expect(viewer.get_by_role("alert")).to_contain_text("rows do not have them yet")
    viewer.unroute("**/viewer/complete")
    expect(viewer.get_by_role("alert")).to_be_empty()
    expect(cells(viewer, "who")).to_have_count(0)

    tab(viewer, "Text")
    press(viewer, "Correct")
    word(viewer, "book").click()
    press(viewer, "Add predicate")
    tab(viewer, "Events")
    expect(cells(viewer, "did")).to_have_text(["gave", "book"])


def test_any_roleset_and_kind_can_be_chosen(viewer):
    document = annotated("Dana Slacked me", (1, "slack.01", ("ARG0", 0, 1)))
    document.sentences[0].tokens[1].pos, document.frames[0].predicate.kind = "NNP", "noun"
    open_file(viewer, "a.jsonl", record_of(document))
    press(viewer, "Correct")
    viewer.get_by_label("Find another sense").fill("sent")
    viewer.get_by_role("button", name="send.01").click()
    viewer.get_by_label("Kind", exact=True).select_option("verb")
    (corrected,) = documents_in(download(viewer, "Frames, as JSONL"))
    predicate = corrected.frames[0].predicate
    assert (predicate.roleset, predicate.kind) == ("send.01", "verb")
    assert corrected.sentences[0].tokens[1].pos == "VBD"


def test_a_corrected_link_reaches_the_rows_and_the_download(viewer, labeler):
    text = "Norvale sued Borex. It lost money. The firm closed a plant."
    firms = ("Norvale", "organization", "Norvale", "It"), ("Borex", "organization", "Borex")
    open_file(viewer, "a.jsonl", record_of(with_entities(labeler(text), *firms)))
    _, second, third = viewer.locator(".rc-sentence").all()
    press(second, "Correct")
    second.get_by_label("“It” stands for").select_option("nobody")
    press(third, "Correct")
    for each in ("The", "firm"):
        word(third, each).click()
    press(third, "Stands for…")
    viewer.keyboard.type("bor")
    tab(viewer, "Events")
    expect(cells(viewer, "who")).to_have_text(["Norvale", "It", "Borex"])
    records = download(viewer, "Frames, as JSONL")
    (document,) = documents_in(records)
    assert [row["who_name"] for row in rolecall.event_rows(document)] == ["Norvale", "It", "Borex"]

    open_file(viewer, "frames.jsonl", records)
    label(viewer, f"Kim left. {text}")
    expect(cells(viewer, "who")).to_have_text(["Kim", "Norvale", "It", "Borex"])


def test_two_tabs_keep_each_others_work(viewer, url):
    label(viewer, "Mia sold her bike.")
    live, asleep = viewer.context.new_page(), viewer.context.new_page()
    asleep.add_init_script("BroadcastChannel.prototype.addEventListener = () => {}")
    for page in (live, asleep):
        expect(visit(page, url).locator(".rc-text")).to_have_text("Mia sold her bike.")
    remove(viewer, "ARG0: Mia")
    expect(live.locator(".rc-spans")).not_to_contain_text("ARG0")
    asleep.get_by_label("Checked").check()
    expect(viewer.get_by_label("Checked")).to_be_checked()
    asleep.reload()
    for page in (viewer, asleep):
        (document,) = documents_in(download(page, "Checked sentences (1)"))
        assert roles(document.frames[0]) == {"ARG1": "her bike"}


def test_an_edited_file_keeps_its_name_and_the_work_on_unchanged_sentences(viewer):
    text = "# Sales\n\nMia **sold** bikes. Kim left. Mia **sold** bikes.\n"
    open_file(viewer, "notes.md", text.encode())
    cards = viewer.locator(".rc-sentence")
    remove(cards.last, "ARG0: Mia")
    cards.last.get_by_label("Checked").check()
    label(viewer)
    label(viewer, text.replace("Sales\n\n", "Sales\n\nLee *ran*. Mia **sold** bikes. "))
    expect(viewer.locator(".rc-text")).to_have_text(
        ["Sales", "Lee ran.", *["Mia sold bikes."] * 2, "Kim left.", "Mia sold bikes."]
    )
    expect(viewer.locator(".rc-id")).to_have_text("notes.md")
    expect(viewer.locator(".rc-checked")).to_have_count(1)
    expect(cards.last.get_by_label("Checked")).to_be_checked()
    expect(cards.last).not_to_contain_text("ARG0")
    expect(cards.nth(2)).to_contain_text("ARG0")
    expect(earlier_work(viewer)).to_have_count(2)  # With the example.

    open_file(viewer, "checked.jsonl", download(viewer, "Checked sentences (1)"))
    label(viewer, "Mia **sold** bikes.\n\nZoe swam.")
    expect(viewer.locator(".rc-text")).to_have_text(["Mia sold bikes.", "Zoe swam."])
    expect(cards.first.get_by_label("Checked")).to_be_checked()
    expect(cards.first).not_to_contain_text("ARG0")

    label(viewer, "Ann sang.")
    viewer.get_by_label("Checked").check()
    assert checked_texts(viewer, "checked earlier") == ["Ann sang.", "Mia **sold** bikes."]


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
        choose_file(viewer, name, content)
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

    viewer.wait_for_selector("[data-holds=outline]", state="attached")
    (tmp_path / "viewer.js").write_bytes(viewer.request.get(f"{url}/viewer.js").body())
    open_page(viewer, tmp_path, viewer.content())  # What "Save page" writes.
    expect(box).to_be_hidden()
    expect(spans).to_contain_text("Mia with whom ARGM-COM")


def test_work_that_the_last_release_stored_opens(page, url):
    """It has a file of three sentences: the second is checked, and the third has lost its ARG0."""
    store = """(stores) => new Promise((resolve) => {
        const opening = indexedDB.open("rolecall", 1);
        opening.onupgradeneeded = () => Object.entries(stores).forEach(([name, entries]) => {
            const made = opening.result.createObjectStore(name);
            for (const [key, value] of entries) made.put(value, key);
        });
        opening.onsuccess = () => resolve();
    })"""
    page.goto(f"{url}/health")
    page.evaluate(store, json.loads(Path(__file__).with_name("saved-by-0.2.0.json").read_text()))
    tab(visit(page, url), "Events")
    for _ in range(2):
        expect(cells(page, "who")).to_have_text(["Mia", "Kim", ""])
        expect(cells(page, "duty")).to_have_text(["", "must", ""])
        assert checked_texts(page) == ["Kim must pay."]
        page.reload()
    expect(earlier_work(page)).to_contain_text(["2 sentences worked on"])


def test_two_rounds_of_teaching(page, tmp_path):
    text = "Mia sold the bike to Lee. She got a coupon for petrol."
    cards, model = page.locator(".rc-sentence"), tmp_path / "model"

    def teach(count):
        data = tmp_path / "checked.jsonl"
        data.write_bytes(download(page, f"Checked sentences ({count})"))
        assert len(jsonl.load(data)) == count
        # The defaults, less the replay and the repeats that two sentences do not need.
        changes = ("own_replay=false", "least_sentences=48", "batch_size=40")
        flags = [flag for change in changes for flag in ("--set", f"fine_tuning.{change}")]
        out = f"{model}-{count}"
        done = run("train", "small", "--init", "small", "--data", data, "--out", out, *flags)
        assert done.returncode == 0, done.stderr
        return out

    with serving() as (client, _):
        port = client.base_url.port
        label(visit(page, str(client.base_url)), text)
        press(cards.first, "Correct")
        argument(page, "ARG2: to Lee").get_by_label("Role").select_option("ARGM-GOL")
        cards.first.get_by_label("Checked").check()
        taught = teach(1)
    with serving("--model", taught, "--port", port):
        label(page)
        expect(page.locator("#model")).not_to_contain_text("Labelled by small,")
        expect(cards.first).to_contain_text("The model gives the same")
        press(cards.last, "Correct")
        word(cards.last, "coupon").click()
        press(cards.last, "Add predicate")
        expect(page.get_by_role("group", name="Predicates")).to_contain_text("coupon")
        cards.last.get_by_label("Checked").check()
        taught = teach(2)
    learned = rolecall.load(taught)(text)
    assert roles(frame_of(learned, "sold"))["ARGM-GOL"] == "to Lee"
    assert frame_of(learned, "coupon")
