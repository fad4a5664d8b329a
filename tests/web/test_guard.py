import asyncio

import pytest

from cpmind.web.guard import Buckets, Guard
from cpmind.web.limits import Limits

JSON = {"content-type": "application/json"}


@pytest.mark.parametrize("path", ["/", "/js/main.js", "/api/bounds", "/no-such-file"])
def test_every_answer_has_the_policy(client, path):
    headers = client.get(path).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


def test_only_our_own_names_are_served(client_with):
    client = client_with(hosts=["Games.test"])
    ours = ["127.0.0.1:8000", "LOCALHOST", "[::1]:80", "games.test:443"]
    others = ["other.test", "127.0.0.1.other.test", "localhost@other.test", "localhost:x", ""]
    statuses = [client.get("/", headers={"host": host}).status_code for host in ours + others]
    assert statuses == [200] * len(ours) + [421] * len(others)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "http://127.0.0.1", "sec-fetch-site": "same-origin"}, 200),
        ({"origin": "http://other.test"}, 403),
        ({"origin": "http://127.0.0.1:81"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"content-type": "text/plain"}, 415),
    ],
)
def test_other_sites_cannot_start_a_game(client, headers, status):
    assert client.post("/api/games", json={"role": "break"}, headers=headers).status_code == status


def test_other_sites_may_link_to_the_page(client):
    assert client.get("/", headers={"sec-fetch-site": "cross-site"}).status_code == 200


@pytest.mark.parametrize("path", ["/%2e%2e/app.py", "/api/certificates/..%2Fgame.py", "/docs"])
def test_nothing_but_the_page_and_the_certificates_is_served(client, path):
    assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    "body",
    [
        *(b"", b"{", b"[]", b"\xff", b"[" * 30_000, b'{"role": "break", "secret": "1111"}'),
        *(
            b'{"role": "\\ud800"}',
            b'{"role": "keep", "lies": NaN}',
            b'{"role": "keep", "\\ud800": 1}',
        ),
    ],
    ids=range(9),
)
def test_a_bad_body_gets_a_reason(client, body):
    answer = client.post("/api/games", content=body, headers=JSON)
    assert (answer.status_code, answer.json()["status"]) == (400, "error")


def test_a_large_body_is_refused(client):
    answer = client.post("/api/board", json={"text": "1122 1A0B\n" * 7000})
    assert (answer.status_code, answer.json()["error"]) == (
        413,
        "a request has at most 64,000 bytes",
    )


@pytest.mark.parametrize(("pause", "seconds", "status"), [(0, 600, 413), (600, 0.01, 408)])
def test_a_body_that_never_ends_is_cut_off(pause, seconds, status):
    sent = []

    async def receive():
        await asyncio.sleep(pause)
        return {"type": "http.request", "body": b"x" * 1000, "more_body": True}

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "method": "GET", "path": "/", "headers": [(b"host", b"localhost")]}
    asyncio.run(Guard(None, Limits(body_seconds=seconds), ())(scope, receive, send))
    assert sent[0]["status"] == status


def test_too_many_requests_are_refused(client_with):
    client = client_with(burst=2, requests_a_second=0)
    assert [client.get("/").status_code for _ in range(3)] == [200, 200, 429]


def test_each_client_has_its_own_bucket_which_refills_to_the_burst():
    now = 0
    buckets = Buckets(Limits(burst=2, requests_a_second=1), lambda: now)
    assert [buckets.take(client) for client in "aaab"] == [True, True, False, True]
    now = 1
    assert [buckets.take("a") for _ in range(2)] == [True, False]
    now = 100
    assert [buckets.take("a") for _ in range(3)] == [True, True, False]
