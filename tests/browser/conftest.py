"""One server and one browser for all browser tests. The server's workspace lasts the whole run."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 60_000  # milliseconds
expect.set_options(timeout=PATIENCE)


@contextmanager
def running_app(home, *options, port=None):
    """Run `nestnp app` on a workspace, and give its address."""
    if port is None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
    command = [sys.executable, "-m", "nestnp", "app", "--no-browser", "--port", str(port), *options]
    process = subprocess.Popen(command, env={**os.environ, "NESTNP_HOME": str(home)})
    try:
        while not is_listening(port):
            assert process.poll() is None, "The app stopped while starting."
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class Tab:
    """A browser tab on the app. `page` is Playwright's; its locators see inside the component."""

    def __init__(self, page, url):
        self.page, self.url = page, url

    def open(self, path="", **query):
        self.page.goto(f"{self.url}/{path}?{urlencode(query)}")
        self.settle()
        return self.page

    def settle(self):
        """Wait until the page is drawn and its script has stopped. After a click, prefer `expect`."""
        self.page.locator('[data-testid="stElementContainer"]').first.wait_for(state="attached")
        self.page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()
        errors = self.page.get_by_test_id("stException").or_(self.page.get_by_text("BidiComponent Error"))
        assert not errors.all_inner_texts()


@pytest.fixture(scope="session")
def start_app():
    """`with start_app(home) as url`: a server of the test's own, to restart or to give options."""
    return running_app


@pytest.fixture(scope="session")
def server_home(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="session")
def server(server_home):
    with running_app(server_home) as url:
        yield url


@pytest.fixture(scope="session")
def server_models(server_home, tiny_fast, tiny_paper):
    """Gives the server the models `tiny-fast` and `tiny-paper`."""
    for folder in (tiny_fast, tiny_paper):
        shutil.copytree(folder, server_home / "models" / folder.name)


@pytest.fixture
def workspace(server_home, monkeypatch):
    """Point the test's own calls at the server's workspace. Other tests use it too: pick unique names."""
    monkeypatch.setenv("NESTNP_HOME", str(server_home))
    return server_home


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium if there is one, or else the one from `playwright install chromium`."""
    found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=next(filter(None, found), None))
        yield browser
        browser.close()


@pytest.fixture
def new_tab(browser):
    """Opens tabs. The test fails if one of them has a script error or asks anything of another host."""
    contexts, faults = [], []

    def is_outside(url):
        return urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname != "127.0.0.1"

    def refuse(route):
        faults.append(f"Outside request: {route.request.url}")
        route.abort()

    def open_tab(url, **options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 900}, **options})
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.route(is_outside, refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(f"Script error: {error}"))
        return Tab(page, url)

    yield open_tab
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def tab(new_tab, server):
    return new_tab(server)
