import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from cpmind.cli.serve import command
from cpmind.web.server import listen


def test_the_default_address_is_loopback():
    assert command.make_context("serve", []).params["host"] == "127.0.0.1"


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_it_serves_records_and_stops_at_ctrl_c(tmp_path):
    options = ["--host", "127.0.0.1", "--port", "0", "--record", tmp_path / "games.db"]
    with subprocess.Popen(
        [sys.executable, "-m", "cpmind", "serve", *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job's is off
    ) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                assert "<title>cpmind" in client.get("/").text
                game = client.post("/api/games", json={"role": "break"}).json()["id"]
                client.post(f"/api/games/{game}/guess", json={"code": "1122"})
            server.send_signal(signal.SIGINT)
            assert server.communicate(timeout=60) == ("", "interrupted\n")
        finally:
            server.kill()
    assert server.returncode == 130
    assert (tmp_path / "games.db").exists()


def test_answers_are_sent_without_waiting_for_an_acknowledgement():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        with connection:
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_port_that_is_taken_is_a_clear_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--host", "127.0.0.1", "--port", taken.getsockname()[1])
    assert result.status == 2
    assert "cannot listen on 127.0.0.1" in result.err


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "cpmind.web.app", None)
    result = cli("serve", "--host", "127.0.0.1", "--port", 0)
    assert result.status == 2 and ".[web]" in result.err
