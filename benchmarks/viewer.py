"""How soon the viewer and an exported page show a labelled document of 50,000 words, and filter it.

Each time runs in Chromium until the result has been painted, and is the median of five.
"""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

import harness
from harness import ROLECALL, report
from playwright.sync_api import Page, sync_playwright

WORDS = 50_000
SENTENCES_A_PARAGRAPH = 5
REPEATS = 5
FILTERS = {
    "a word": ("[name=lemma]", "say", ""),
    "a roleset": ("[name=roleset]", "be.01", ""),
    "a role": ("[name=role]", "ARG1", ""),
    "happened": ("[name=happened]", "yes", ""),
    "a kind": ("[name=kind][value=noun]", False, True),
}

# The moment after the next paint, in milliseconds since the page began to load.
WATCH = """
window.painted = () => new Promise((resolve) =>
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))));
window.firstView = new Promise((resolve) => new MutationObserver(() => {
    if (document.querySelector(".rc-line")) resolve(painted());
}).observe(document, { childList: true, subtree: true }));
"""
SINCE_ANSWER = """async () => await firstView - performance.getEntriesByType("resource")
    .findLast(({ name }) => name.includes("/viewer/")).responseStart"""
SET = """async ([selector, value]) => {
    const [control, started] = [document.querySelector(selector), performance.now()];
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


def time_filters(page: Page, name: str) -> None:
    for view in ("Text", "Events"):
        page.get_by_role("radio", name=view).check()
        for what, (selector, *values) in FILTERS.items():
            times = [[page.evaluate(SET, [selector, v]) for v in values] for _ in range(REPEATS)]
            setting, clearing = (seconds(list(each)) for each in zip(*times, strict=True))
            report(f"{name}, {view.lower()}: {what}", f"{setting}, and {clearing} to clear")


def main(archives: Path | None, scratch: Path, words: int = WORDS) -> None:
    text, records, exported = (scratch / f"article.{end}" for end in ("txt", "jsonl", "html"))
    text.write_text(article(archives, words), "utf-8")
    harness.measure("label", text, "-q", "-o", records)
    harness.measure("convert", records, "-o", exported)
    command = [*ROLECALL, "serve", "--port", "0"]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            assert server.stderr
            (url,) = re.findall(r"http://\S+", server.stderr.readline())
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            times = []
            for _ in range(REPEATS):
                page = browser.new_page()  # With storage of its own, so it opens on the example.
                page.add_init_script(WATCH)
                page.goto(url)
                page.wait_for_selector(".rc-frame")
                page.set_input_files("#picker", records)
                times.append(page.evaluate(SINCE_ANSWER))
                if len(times) < REPEATS:
                    page.close()
            report(f"{words:,} words", page.get_by_role("status").inner_text())
            report("Viewer: first view, from the server's answer", seconds(times))
            time_filters(page, "Viewer")
            time_loading(page, "Viewer: first view, after a reload")
            page.goto(exported.as_uri())
            time_loading(page, f"Exported page, {exported.stat().st_size / 1e6:.0f} MB: first view")
            time_filters(page, "Exported page")
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(harness.start(__doc__).archives, Path(folder))
