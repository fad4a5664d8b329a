import os
import shutil
import threading
from contextlib import ExitStack, contextmanager

import pytest
from starlette.testclient import TestClient

from cpmind import Game
from cpmind.play import codemakers
from cpmind.play.record import Record
from cpmind.web import server
from cpmind.web.app import create_app
from cpmind.web.limits import Limits

PATIENT = {"seconds": 120, "grace_seconds": 120, "burst": 10_000}  # for a loaded machine
PATIENT_PAGE = """const later = setTimeout;
window.setTimeout = (action, delay) => later(action, delay >= 8000 ? 600_000 : delay);"""
CHROMIUM_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@pytest.fixture
def client_with():
    """Make a client that calls the application directly, with no socket."""
    with ExitStack() as stack:

        def make(hosts=(), record=None, shared=False, **limits):
            limits = Limits(**PATIENT | limits)
            app = create_app(limits=limits, hosts=hosts, record=record, shared=shared)
            return stack.enter_context(TestClient(app, base_url="http://127.0.0.1"))

        yield make


@pytest.fixture
def client(client_with):
    return client_with()


@pytest.fixture
def known_secret(monkeypatch):
    """The server runs in this process."""
    monkeypatch.setattr(Game, "random_code", lambda game, _: tuple("36321"[: game.pegs]))
    monkeypatch.setattr(codemakers, "LIE_CHANCE", 1)
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)  # each game's seed


@contextmanager
def serving(record=None):
    with server.listen("127.0.0.1", 0) as listener:
        running = server.server_for(create_app(limits=Limits(**PATIENT), record=record))
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        yield server.address_of(listener)
        running.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def address():
    with serving() as served:
        yield served


@pytest.fixture
def recorded(tmp_path):
    """The address of a server that keeps a record, and that record."""
    with serving(record := Record(tmp_path / "games.db")) as served:
        yield served, record


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("the page's tests need chromium on PATH (in Debian: apt install chromium)")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser, address):
    """Open a section. Any script error, breach of the policy or outside request fails the test."""
    troubles, own = [], [address]

    def note_message(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            troubles.append(message.text)

    def note_request(request):
        if not request.url.removeprefix("blob:").startswith(tuple(own)):
            troubles.append(request.url)

    def open_page(section, served=address, *, optimal=False, impatient=False, **options):
        own.append(served)
        page = stack.enter_context(browser.new_context(**options)).new_page()
        if not optimal:  # which costs a search after every row
            page.route("**/api/board/optimal", lambda route: route.abort())
        page.set_default_timeout(60_000)
        if not impatient:  # on a loaded machine, any request may be slow
            page.add_init_script(PATIENT_PAGE)
        page.on("pageerror", troubles.append)
        page.on("console", note_message)
        page.on("request", note_request)
        page.goto(f"{served}#{section}")
        return page

    with ExitStack() as stack:
        yield open_page
    assert troubles == []
