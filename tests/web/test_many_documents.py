"""A dropped folder and a served database, in a real browser."""

import io
import re

import openpyxl
import pytest
from browsing import argument, cells, documents_in, download, press, tab, visit
from helpers import assert_refused, call
from playwright.sync_api import expect
from serving import serving

FILES = {
    "2030/lease.md": "# 4. Rent\n\nOrlo Foods Ltd must pay the rent. Kim Lee must fix the roof.",
    "2031/lease.md": "Orlo Foods must not sublet the shop. Orlo Foods made a decision.",
    "news.txt": "Borex Inc bought a farm on 3 May 2030.",
}
TITLES = [f"deals/{name}" for name in FILES]


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (path := tmp_path / "deals" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path / "deals"


def drop(page, *paths):
    """As from a file manager: a script cannot make the entries of a folder."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 200, "y": 150, "data": data})


def listed(page):
    tab(page, "Documents")
    return page.get_by_role("list", name="Documents").locator("bdi")


def duties_in_a_workbook(page, who, duty):
    tab(page, "Events")
    page.get_by_label("Who", exact=True).fill(who)
    page.select_option("[name=duty]", duty)
    header, *rows = openpyxl.load_workbook(io.BytesIO(download(page, "XLSX"))).active.values
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    return [(row["did"], row["duty"], row["file"], row["section"]) for row in rows]


def test_from_a_dropped_folder_to_a_partys_duties_in_a_workbook(viewer, folder):
    for name in (".hidden.txt", "cut.pdf", "run.py"):
        (folder / name).write_text("%PDF-1.7")
    drop(viewer, folder)
    notice = viewer.get_by_role("alert")
    expect(notice).to_contain_text("Opened 3 of 5 files")
    expect(notice.get_by_role("listitem")).to_contain_text(["deals/cut.pdf", "deals/run.py"])
    expect(listed(viewer)).to_have_text(TITLES)
    ((did, duty, file, section),) = duties_in_a_workbook(viewer, "Orlo Foods", "must")
    assert (did, duty, file, section[0]) == ("pay", "must", TITLES[0], "4")
    expect(cells(viewer, "source")).to_have_text([re.compile(f"^{TITLES[0]} 4")])

    press(viewer, "Clear filters")
    viewer.select_option("[name=document]", TITLES[2])
    expect(cells(viewer, "did")).to_have_text(["bought"])
    drop(viewer, folder / "news.txt", folder / "2030")
    expect(viewer.locator("[name=document]")).to_contain_text("any2030/lease.md (2)news.txt (1)")
    viewer.set_input_files("#picker", sorted(folder.glob("*/lease.md")))
    expect(listed(viewer)).to_have_text(["lease.md", "lease (2).md"])


def test_a_database_is_filtered_read_and_corrected(page, folder):
    def fill():
        assert call("label", "deals", "-o", "facts.db", cwd=folder.parent).returncode == 0

    fill()
    stored = (database := folder.with_name("facts.db")).read_bytes()
    with serving(database, "--threads", "1") as (client, _):
        visit(page, str(client.base_url))
        expect(page.get_by_role("status")).to_have_text("5 events in 3 documents")
        page.get_by_label("Word").first.fill("make")
        expect(cells(page, "did")).to_contain_text(["decision"])
        press(page, "Clear filters")
        expect(listed(page)).to_have_text(TITLES)
        duties = duties_in_a_workbook(page, "orlo foods", "must not")
        assert duties == [("sublet", "must not", TITLES[1], None)]
        press(page, "Clear filters")

        page.get_by_role("cell", name="the roof").click()
        card = page.locator(".rc-sentence", has_text="Kim Lee")
        press(card, "Correct")
        press(argument(card, "ARG0: Kim Lee"), "Remove")
        card.get_by_label("Checked").check()
        page.go_back()
        expect(cells(page, "did")).to_have_count(5)
        expect(cells(page, "who").nth(1)).to_be_empty()
        assert database.read_bytes() == stored

        lease = folder / "2030" / "lease.md"
        lease.write_text(f"Zoe Ray signed it.\n\n{lease.read_text()}")
        fill()
        page.reload()
        expect(cells(page, "did")).to_have_count(6)
        expect(page.locator("tr", has_text="the roof").locator(".rc-who")).to_be_empty()
        (checked,) = documents_in(download(page, "Checked sentences (1)"))
        assert checked.text == "Kim Lee must fix the roof."


def test_a_file_that_is_no_database_of_ours_is_refused(tmp_path):
    (path := tmp_path / "facts.db").write_text("notes")
    assert_refused(call("serve", path, "--port", "0"), "facts.db")
