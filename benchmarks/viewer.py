"""How soon the viewer shows and filters a document of 50,000 words, and 100,000 events.

The document is timed in an exported page too, and the events are a database's.
Each time runs in Chromium until the result has been painted, and is the median of five.
"""

import json
import re
import shutil
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

import harness
from harness import ROLECALL, report
from playwright.sync_api import Browser, Page, sync_playwright

import rolecall

WORDS = 50_000
SENTENCES_A_PARAGRAPH = 5
EVENTS = harness.size(100_000, 10)
PARAGRAPHS_A_DOCUMENT = 10
REPEATS = harness.size(5, 1)
PAUSE = harness.size(600, 0)
"""Milliseconds before each filter, in which the menus' counts for the last one are made."""
FILTERS = {
    "a word": ("[name=lemma]", "say", ""),
    "a roleset": ("[name=roleset]", "be.01", ""),
    "a role": ("[name=role]", "ARG1", ""),
    "happened": ("[name=happened]", "yes", ""),
    "a doer": ("[name=who]", "bush", ""),
    "a duty": ("[name=duty]", "must", ""),
    "a date": ("[name=since]", "2001-01-01", ""),
    "a document": ("[name=document]", "first", ""),
    "a kind": ("[name=kind][value=noun]", False, True),
}

# The moment after the next paint, in milliseconds since the page began to load.
WATCH = """
window.painted = () => new Promise((resolve) =>
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))));
window.nextView = () => new Promise((resolve) => new MutationObserver(() => {
    if (document.querySelector(".rc-line, .rc-sentence, tbody tr")) resolve(painted());
}).observe(document, { childList: true, subtree: true }));
window.firstView = nextView();
"""
WATCH_AGAIN = """() => {
    document.querySelector("#frames").replaceChildren();
    window.firstView = nextView();
}"""
SINCE_ANSWER = """async () => await firstView - performance.getEntriesByType("resource")
    .findLast(({ name }) => name.includes("/viewer/")).responseStart"""
SET = """async ([selector, value, pause]) => {
    await new Promise((resolve) => setTimeout(resolve, pause));
    const [control, started] = [document.querySelector(selector), performance.now()];
    if (value === "first") value = control.options[1].value;
    control[typeof value === "boolean" ? "checked" : "value"] = value;
    control.dispatchEvent(new Event("input", { bubbles: true }));
    return await painted() - started;
}"""


def article(archives: Path | None, words: int) -> str:
    parts = []
    for number, sentence in enumerate(harness.training_texts(archives), 1):
        parts.append(sentence + (" " if number % SENTENCES_A_PARAGRAPH else "\n\n"))
        if (words := words - len(sentence.split())) <= 0:
            break
    return "".join(parts)


def seconds(milliseconds: list[float]) -> str:
    return f"{median(milliseconds) / 1000:.2f} s"


def time_loading(page: Page, name: str) -> None:
    times = []
    for _ in range(REPEATS):
        page.reload()
        times.append(page.evaluate("firstView"))
    report(name, seconds(times))


def time_filters(page: Page, name: str, views: tuple[str, ...]) -> None:
    for view in views:
        page.get_by_role("radio", name=view).check()
        medians = {}
        for what, (selector, *values) in FILTERS.items():
            if page.locator(selector).evaluate("(control) => control.parentElement.hidden"):
                continue
            times = [
                [page.evaluate(SET, [selector, v, PAUSE]) for v in values] for _ in range(REPEATS)
            ]
            setting, clearing = zip(*times, strict=True)
            medians |= {f"setting {what}": median(setting), f"clearing {what}": median(clearing)}
        slowest = max(medians, key=medians.__getitem__)
        report(f"{name}, {view}: slowest filter", f"{seconds([medians[slowest]])}, {slowest}")


@contextmanager
def serving(*arguments: object) -> Iterator[str]:
    command = [*ROLECALL, "serve", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield re.findall(r"http://\S+", server.stderr.readline())[0]
        finally:
            server.terminate()


def visit(browser: Browser, url: str) -> Page:
    """In a page with storage of its own."""
    page = browser.new_page()
    page.set_default_timeout(300_000)
    page.add_init_script(WATCH)
    page.goto(url)
    page.evaluate("firstView")
    return page


def time_document(browser: Browser, text: str, scratch: Path) -> None:
    raw, records, exported = (scratch / f"article.{end}" for end in ("txt", "jsonl", "html"))
    raw.write_text(text, "utf-8")
    harness.measure("label", raw, "-q", "-o", records)
    harness.measure("convert", records, "-o", exported)
    views = ("Text", "Events", "People", "Timeline")
    with serving() as url:
        times = []
        for _ in range(REPEATS):
            page = visit(browser, url)
            page.evaluate(WATCH_AGAIN)
            page.set_input_files("#picker", records)
            times.append(page.evaluate(SINCE_ANSWER))
            if len(times) < REPEATS:
                page.close()
        report(f"{len(text.split()):,} words", page.get_by_role("status").inner_text())
        report("Viewer: first view, from the server's answer", seconds(times))
        time_loading(page, "Viewer: first view, after a reload")
        time_filters(page, "Viewer", views)
    page.goto(exported.as_uri())
    time_loading(page, f"Exported page, {exported.stat().st_size / 1e6:.0f} MB: first view")
    time_filters(page, "Exported page", views)
    page.close()


def make_database(text: str, events: int, scratch: Path) -> Path:
    """The text's documents, over and over. Their long cells differ, as repeats load faster."""
    paragraphs = text.split("\n\n")
    firsts = range(0, len(paragraphs), PARAGRAPHS_A_DOCUMENT)
    texts = ["\n\n".join(paragraphs[n : n + PARAGRAPHS_A_DOCUMENT]) for n in firsts]
    raw = harness.write_lines(scratch / "raw.jsonl", [json.dumps({"text": t}) for t in texts])
    harness.measure("label", raw, "-q", "-o", labelled := scratch / "labelled.jsonl")
    rows = sum(1 for _ in rolecall.event_rows(rolecall.read(labelled)))
    records = labelled.read_text("utf-8").splitlines() * -(-events // rows)
    numbered = [f'{{"id":{n},{record[1:]}' for n, record in enumerate(records, 1)]
    database = scratch / "facts.db"
    harness.measure("convert", harness.write_lines(labelled, numbered), "-o", database)
    with closing(sqlite3.connect(database)) as connection, connection:
        for cell in ("what_name", "condition", '"when"', '"where"', "why", "how"):
            connection.execute(f"UPDATE events SET {cell} = {cell} || ' ' || document")
    return database


def time_database(browser: Browser, database: Path) -> None:
    with serving(database) as url:
        page = visit(browser, url)
        report("Database", page.get_by_role("status").inner_text())
        time_loading(page, "Database: first view")
        time_filters(page, "Database", ("Events", "People", "Timeline", "Documents"))
        page.close()


def main(archives: Path | None, scratch: Path, words: int = WORDS, events: int = EVENTS) -> None:
    text = article(archives, words)
    database = make_database(text, events, scratch)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        time_document(browser, text, scratch)
        time_database(browser, database)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(harness.start(__doc__).archives, Path(folder))
