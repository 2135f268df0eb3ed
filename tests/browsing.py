"""What a user does in the viewer, for the tests that drive it in a browser."""

import io
import json

from playwright.sync_api import expect

import rolecall
from rolecall.document import Entity
from rolecall.views import html

expect.set_options(timeout=30_000)


def visit(page, url):
    page.goto(url)
    expect(page.get_by_role("status")).to_contain_text(" in ")
    return page


def label(page, text=None):
    """Press Label, and wait until the answer is shown."""
    if text is not None:
        page.get_by_label("Text to label").fill(text)
    shown = page.locator("#frames > *").first.element_handle()
    press(page, "Label")
    shown.wait_for_element_state("hidden")


def choose_file(page, name, content):
    page.set_input_files("#picker", {"name": name, "mimeType": "", "buffer": content})


def open_file(page, name, content):
    shown = page.locator("#frames > *").first.element_handle()
    choose_file(page, name, content)
    shown.wait_for_element_state("hidden")


def download(page, words):
    page.locator("#downloads summary").click()
    with page.expect_download() as begun:
        page.locator("#downloads").get_by_role("button", name=words).click()
    return begun.value.path().read_bytes()


def documents_in(content):
    return [rolecall.Document.from_dict(json.loads(line)) for line in content.splitlines()]


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def tab(page, name):
    page.get_by_role("radio", name=name).check()


def cells(page, column):
    return page.locator(f"td.rc-{column}")


def word(card, text):
    return card.get_by_role("group", name="Words").get_by_role("button", name=text, exact=True)


def argument(card, name):
    return card.get_by_role("group", name=name, exact=True)


def with_entities(document, *entities):
    """Each is a name, a type and its mentions' texts, in order. So no test hangs on the model's."""
    document.entities = []
    for name, kind, *texts in entities:
        mentions, position = [], 0
        for text in texts:
            start = document.text.index(text, position)
            mentions.append([start, position := start + len(text)])
        document.entities.append(Entity(name, kind, mentions))
    return document


def record_of(document):
    return json.dumps(document.to_dict()).encode()


def page_of(documents, selection=None):
    html.write(documents, stream := io.BytesIO(), selection=selection)
    return stream.getvalue().decode()


def open_page(page, folder, content):
    (folder / "page.html").write_text(content, "utf-8")
    page.goto((folder / "page.html").as_uri())
