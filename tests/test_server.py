"""The HTTP API and the viewer, against a real `rolecall serve` on the loopback address."""

import json
import re
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import httpx
import pytest
from helpers import COMMAND, assert_refused, run
from playwright.sync_api import expect

from rolecall.web.app import _label_bodies
from rolecall.web.pooling import Pooling

MARKUP = "<img src=x onerror=\"document.title='x'\"> Mia sold <b>it</b>."

expect.set_options(timeout=60_000)


@contextmanager
def serving(*flags):
    command = [*COMMAND, "serve", "--port", "0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield client
        finally:
            process.kill()
        assert process.stderr.read() == ""


@pytest.fixture(scope="module")
def server():
    with serving("--max-bytes", "20000") as client:
        yield client


def test_one_record_or_a_list(server, labeler):
    records = [{"id": 1, "text": "Mia sold it.", "n": [2]}, {"tokens": ["Go"], "predicates": [0]}]
    expected = [document.to_dict() for document in labeler.pipe(records)]
    assert server.post("/label", json=records[0]).json() == expected[0]
    assert server.post("/label", json=records).json() == expected
    assert server.post("/label", json=[]).json() == []


def test_concurrent_clients_get_their_own_answers(server, labeler):
    texts = [f"Mia sold {number} bikes{' again' * (number % 5)}." for number in range(96)]
    with ThreadPoolExecutor(32) as pool:
        answers = pool.map(lambda text: server.post("/label", json={"text": text}).json(), texts)
        assert list(answers) == [document.to_dict() for document in labeler.pipe(texts)]


def test_a_bad_request_among_waiting_ones_fails_alone(labeler):
    bodies = [b'{"text": "Mia sold it."}', b"{", b'[{"text": "Go."}, {"text": "Stop."}]', b"[]"]
    for waiting in (bodies, [bodies[0], *bodies[2:]]):
        with ThreadPoolExecutor(1) as worker:
            worker.submit((gate := threading.Event()).wait)
            futures = list(map(Pooling(worker, partial(_label_bodies, labeler)).submit, waiting))
            gate.set()
        if b"{" in waiting:
            assert futures.pop(1).exception().status_code == 400
        assert [json.loads(future.result()) for future in futures] == [
            labeler("Mia sold it.").to_dict(),
            [labeler("Go.").to_dict(), labeler("Stop.").to_dict()],
            [],
        ]


@pytest.mark.parametrize(
    ("body", "status", "detail"),
    [
        (b"{", 400, "not JSON"),
        (b'{"text": "\xff"}', 400, "UTF-8"),
        (b"[" * 15000, 400, "not JSON"),
        (b'"text"', 422, "Expected `object`"),
        (b'[{"text": ""}, {"tokens": [], "predicates": [0]}]', 422, "item 1: predicate index 0"),
        (b" " * 20001, 413, "20,000 bytes"),
        ([b" " * 15000] * 2, 413, "20,000 bytes"),  # In chunks, with no length declared.
    ],
    ids=range(7),
)
def test_bad_requests_are_refused_and_the_server_stays_up(server, body, status, detail):
    response = server.post("/label", content=iter(body) if isinstance(body, list) else body)
    assert response.status_code == status
    assert detail in response.json()["detail"]
    assert server.get("/health").json()["status"] == "ok"


def test_a_full_queue_is_refused_and_then_drains():
    with serving("--max-queue", "1", "--threads", "1") as client, ThreadPoolExecutor(1) as pool:
        slow = pool.submit(client.post, "/label", json={"text": "Mia sold her bike. " * 2000})
        while client.get("/health").json()["pending"] == 0:
            assert not slow.done()
        refused = client.post("/label", json={"text": "Hi"})
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert (
            slow.result().status_code
            == client.post("/label", json={"text": "Hi"}).status_code
            == 200
        )


def test_openapi_describes_the_records(server):
    response = server.get("/openapi.json")
    schemas = response.json()["components"]["schemas"]
    assert (
        {"Record", "Argument"} <= set(re.findall(r'schemas/(\w+)"', response.text)) <= set(schemas)
    )
    assert {"200", "413", "503"} <= set(response.json()["paths"]["/label"]["post"]["responses"])


def test_a_port_in_use_is_explained(server):
    assert_refused(run("serve", "--port", server.base_url.port), "cannot listen on 127.0.0.1")


@pytest.fixture
def viewer(server, page):
    urls, problems = [], []
    page.on("request", lambda request: urls.append(request.url))
    page.on("pageerror", lambda error: problems.append(error))
    page.goto(str(server.base_url))
    expect(page.get_by_role("status")).to_contain_text("in 2 sentences")
    yield page
    assert all(url.startswith(str(server.base_url)) for url in urls)
    assert problems == []


def test_the_viewer_works_by_keyboard(viewer):
    for key in ("Tab", "ControlOrMeta+a"):
        viewer.keyboard.press(key)
    viewer.keyboard.insert_text("My aunt runs a bakery.")
    viewer.keyboard.press("Control+Enter")
    expect(viewer.get_by_role("status")).to_have_text("1 frame in 1 sentence")
    expect(viewer.locator(".rc-frame header")).to_contain_text(re.compile(r"run\.01\s+verb \d+%"))
    expect(viewer.locator(".rc-spans")).to_contain_text("My aunt doer or cause ARG0")
    expect(viewer.locator(".rc-arcs")).to_be_hidden()
    for key in ["Tab"] * 7 + ["Space"]:
        viewer.keyboard.press(key)
    expect(viewer.locator(".rc-spans")).to_be_hidden()
    arc = viewer.locator(".rc-arc", has_text="ARG0").bounding_box()
    aunt = viewer.locator(".rc-word .rc-span", has_text="aunt").bounding_box()
    assert aunt["x"] < arc["x"] < aunt["x"] + aunt["width"]


def test_a_dropped_file_is_labelled_and_its_markup_stays_text(viewer):
    def drop(content, name):
        script = """([content, name]) => {
            const data = new DataTransfer();
            data.items.add(new File([content], name));
            return data;
        }"""
        viewer.dispatch_event(
            "form", "drop", {"dataTransfer": viewer.evaluate_handle(script, [content, name])}
        )

    drop(MARKUP, "a.txt")
    expect(viewer.locator(".rc-text").last).to_contain_text("sold <b>it</b>")
    assert viewer.locator("#frames img, .rc-text b").count() == 0
    drop("%PDF-1.7", "a.pdf")
    expect(viewer.get_by_role("status")).to_have_text("a.pdf is not plain text in UTF-8.")


def test_the_viewer_fits_a_phone_and_has_a_dark_mode(viewer):
    viewer.set_viewport_size({"width": 360, "height": 700})
    for _ in ("spans", "arcs"):
        assert viewer.evaluate("document.documentElement.scrollWidth") <= 360
        viewer.get_by_role("switch").click()
    viewer.emulate_media(color_scheme="dark")
    expect(viewer.locator("html")).to_have_css("background-color", "rgb(21, 23, 27)")


def test_files_and_notebooks_get_the_same_rendering(labeler, page):
    pages = [run("label", "--text", MARKUP, "--to", "html").stdout, labeler(MARKUP)._repr_html_()]
    shown = []
    for html in pages:
        page.set_content(html)
        assert page.locator("img, script").count() == 0
        page.get_by_role("switch").click()
        shown.append(page.locator(".rc-arcs").last.inner_text())
    assert shown[0] == shown[1]
    assert "ARG0" in shown[0]
