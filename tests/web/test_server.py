"""The HTTP API, against a real `rolecall serve` on the loopback address."""

import json
import re
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from helpers import assert_refused, run
from serving import serving
from starlette.requests import ClientDisconnect
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from rolecall.web import labelling
from rolecall.web.guard import Guard
from rolecall.web.jobs import Job
from rolecall.web.pooling import Pooling


@pytest.fixture(scope="module")
def server():
    with serving("--max-bytes", "20000", "--allow-host", "Proxy.test") as (client, _):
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
            pooling = Pooling(worker, partial(labelling.answer, labeler.engine))
            futures = [pooling.submit(Job(body)) for body in waiting]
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


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.test"}, 403),
        ({"Host": "localhost.other.test:8000"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Host": "[broken"}, 403),
        ({"Origin": "https://other.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:3000"}, 403),
        ({"Host": "LOCALHOST:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "proxy.test"}, 200),
        ({"Origin": "https://proxy.test"}, 200),
    ],
)
def test_other_sites_are_refused(server, headers, status):
    answer = server.post("/label", json={"text": "Go."}, headers=headers)
    assert answer.status_code == server.get("/", headers=headers).status_code == status
    assert ("--allow-host" in answer.text) == (status == 403)


def test_a_server_that_is_open_to_others_answers_to_addresses_but_not_to_any_name():
    client = TestClient(Guard(PlainTextResponse("hello"), "0.0.0.0", ()))
    statuses = [client.get("/", headers={"Host": h}).status_code for h in ("192.0.2.1", "a.test")]
    assert statuses == [200, 403]


def test_kinds_are_chosen_in_the_query_or_by_each_record(server, labeler):
    def kinds(record):
        return {f["predicate"]["kind"] for s in record["sentences"] for f in s["frames"]}

    text = "She has announced a decision."
    records = [{"text": text}, {"text": text, "kinds": ["noun"]}, {"text": text, "kinds": "own"}]
    answers = server.post("/label?kinds=verb,auxiliary", json=records).json()
    assert list(map(kinds, answers)) == [{"verb", "auxiliary"}, {"noun"}, {"verb", "auxiliary"}]
    assert answers[2]["kinds"] == "own"
    refused = server.post("/label?kinds=verbs", json=records)
    assert refused.status_code == 422
    assert "'verbs' is not a kind" in refused.json()["detail"]


def test_an_abandoned_job_stops_before_its_next_batch(labeler):
    job = Job(json.dumps({"text": "Mia sold her bike."}).encode())
    job.abandoned.set()
    with pytest.raises(ClientDisconnect):
        labelling.answer(labeler.engine, [job])


def begin_long_request(client):
    """A request that takes minutes, and its open connection."""
    body = json.dumps({"text": "Mia sold her old bike to a man who asked. " * 20_000}).encode()
    connection = socket.create_connection((client.base_url.host, client.base_url.port))
    head = f"POST /label HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    connection.sendall(head.encode() + body)
    wait_for_pending(client, 1)
    return connection


def wait_for_pending(client, count):
    deadline = time.monotonic() + 20
    while client.get("/health").json()["pending"] != count:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_full_queue_a_client_that_leaves_and_a_stop_in_mid_request():
    with serving("--max-queue", "1", "--threads", "1") as (client, process):
        with begin_long_request(client):
            refused = client.post("/label", json={"text": "Hi"})
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        wait_for_pending(client, 0)
        assert client.post("/label", json={"text": "Hi"}, timeout=20).status_code == 200

        with begin_long_request(client):
            process.send_signal(signal.SIGINT)
            assert process.stderr.readline().startswith("Finishing the requests in hand.")
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == -signal.SIGINT  # `serving` checks that it says no more.


def test_openapi_describes_the_records(server):
    response = server.get("/openapi.json")
    schemas = response.json()["components"]["schemas"]
    assert (
        {"Record", "Argument", "Entity"}
        <= set(re.findall(r'schemas/(\w+)"', response.text))
        <= set(schemas)
    )
    assert {"200", "413", "503"} <= set(response.json()["paths"]["/label"]["post"]["responses"])


def test_a_port_in_use_is_explained(server):
    assert_refused(run("serve", "--port", server.base_url.port), "cannot listen on 127.0.0.1")
