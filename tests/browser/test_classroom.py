"""A shared server, as its owner, a student and a stranger meet it."""

import re
import runpy
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from nestnp.core.workspace.demo import demo_sentences
from nestnp.pages.sharing import load_keys

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def shared(start_app, tmp_path_factory):
    home = tmp_path_factory.mktemp("class")
    with start_app(home, "--share", "--address", "127.0.0.1") as url:
        yield home, url


@pytest.fixture
def url(shared, monkeypatch):
    monkeypatch.setenv("NESTNP_HOME", str(shared[0]))
    return shared[1]


@pytest.fixture(scope="module")
def classroom():
    return runpy.run_path(str(ROOT / "benchmarks" / "classroom.py"))


def test_a_student_parses_downloads_and_uploads_but_gets_no_further(url, new_tab):
    keys, student, other = load_keys(), new_tab(url), new_tab(url).page
    assert other.goto(url).status == 403
    expect(other.get_by_text("You need a link")).to_be_visible()

    page = student.open(key=keys.student, text="[S [NP the dog] [VP barked]]", input="tree")
    assert keys.student not in page.url and keys.student not in page.evaluate("document.cookie")
    expect(page.get_by_test_id("stTopNavLink")).to_have_text(["Parse", "Learn"])
    page.get_by_role("button", name="Upload").first.click()
    tree = {"name": "mine.txt", "mimeType": "text/plain", "buffer": b"[S [NP my heron] [VP flew]]"}
    page.locator("input[type=file]").set_input_files(tree)
    expect(page.locator(".word").get_by_text("heron").first).to_be_visible()
    student.settle()
    page.get_by_role("button", name="Download NPs").first.click()
    with page.expect_download() as started:
        page.get_by_role("button", name="Brackets").click()
    assert "[NP my heron]" in started.value.path().read_text()
    assert other.request.get(f"{url}/?key={keys.student}").ok
    assert other.request.get(started.value.url).status == 403

    assert page.goto(f"{url}/train?job=1").status == 403
    expect(page.get_by_text("Students can use the Parse and Learn pages")).to_be_visible()
    assert page.request.get(f"{url}/train?key={keys.owner}").ok


def test_the_server_runs_the_owners_pages_for_the_owner_alone(url, classroom):
    """Within the app, the browser asks for a page over the WebSocket, with no new request."""

    def headings(key, page):
        browser = classroom["Browser"](urlsplit(url).port, key, "Pupil0000")
        with browser.socket:
            browser.open(page, view="results")
        bodies = " ".join(element.html.body for element in browser.elements)
        return re.findall("<h1>(.*?)</h1>", bodies)

    keys = load_keys()
    assert headings(keys.owner, "learn") == ["Learn"]
    assert headings(keys.owner, "corpus") == ["Corpus"]
    for page in ("corpus", "evaluate", "annotate", "train"):
        assert headings(keys.student, page) == ["Parse"]


def test_a_small_class_at_once(url, classroom):
    times = classroom["lesson"](urlsplit(url).port, demo_sentences(), size=5, parses=1, pause=0)
    assert len(times["Open Parse"]) == 5 and len(times["Check a step"]) > 10


def test_streamlit_run_on_every_interface_asks_for_the_owners_link(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def status(path):
        with closing(HTTPConnection("127.0.0.1", port)) as http:
            http.request("GET", path)
            return http.getresponse().status

    options = ["--server.address", "0.0.0.0", "--server.port", str(port)]
    command = [sys.executable, "-m", "streamlit", "run", ROOT / "app.py", *options]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(line for line in server.stdout if "key=" in line).strip()
            assert link == f"http://127.0.0.1:{port}/?key={load_keys().owner}"
            assert [status(path) for path in ("/", "/corpus", f"/?key={load_keys().student}")] == [403] * 3
            assert status(f"/?key={load_keys().owner}") == 303
        finally:
            server.kill()
