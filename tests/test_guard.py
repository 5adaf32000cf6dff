"""The guard, in front of a stand-in for Streamlit that says which role it was told."""

import stat
import sys
from threading import Event

import pytest
from starlette.responses import JSONResponse
from starlette.testclient import TestClient
from starlette.websockets import WebSocket, WebSocketDisconnect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from nestnp.core.errors import NestnpError
from nestnp.core.home import home
from nestnp.pages import access, guard
from nestnp.pages.links import PAGES
from nestnp.pages.sharing import KEYS, Sharing, check_url, load_keys
from nestnp.pages.welcome import greeting

# No request leaves the process. These addresses are reserved for documentation.
HERE, LAN, NEIGHBOUR = "127.0.0.1", "192.0.2.1", "192.0.2.77"
CLASS = Sharing(students=True, address="0.0.0.0")
PROXIED = Sharing(students=True, url="https://class.example.org")


async def stand_in(scope, receive, send):
    """Over a WebSocket, a rerun's query says what to draw: a download, an upload's address or some text."""
    told = [value.decode() for name, value in scope["headers"] if name == access.ROLE_HEADER.encode()]
    if scope["type"] == "http":
        return await JSONResponse(told)(scope, receive, send)
    socket = WebSocket(scope, receive, send)
    await socket.accept()
    async for data in socket.iter_bytes():
        asked, reply = BackMsg.FromString(data), ForwardMsg()
        kind, _, address = asked.rerun_script.query_string.partition(" ")
        if kind == "download":
            reply.delta.new_element.download_button.url = address
        elif kind == "deferred":
            reply.backend_operation_response.deferred_file.url = address
        elif kind == "upload":
            reply.file_urls_response.file_urls.add().upload_url = address
        else:
            reply.delta.new_element.text.body = address or f"{told} {asked.WhichOneof('type')}"
        await socket.send_bytes(reply.SerializeToString())
    return None


@pytest.fixture(autouse=True)
def not_a_server(monkeypatch):
    """Or later tests that run pages in this process would be taken for students."""
    monkeypatch.setattr(guard, "guarded", Event())


def visitor(app, key=None, *, host=HERE, client=HERE, scheme="http", headers=None):
    app = guard.Guard(stand_in, app) if isinstance(app, Sharing) else app
    browser = TestClient(app, f"{scheme}://{host}:8501", client=(client, 50000), headers=headers)
    if key:
        browser.get("/", params={"key": key})
    return browser


def role(browser, path="/", **headers):
    response = browser.get(path, headers=headers)
    return response.json()[0] if response.status_code == 200 else response.status_code


def converse(browser, *messages, **headers):
    address = str(browser.base_url.copy_with(scheme="ws", path="/_stcore/stream"))
    with browser.websocket_connect(address, headers=headers) as socket:
        for message in messages:
            socket.send_bytes(message.SerializeToString())
        return ForwardMsg.FromString(socket.receive_bytes()).delta.new_element.text.body


def rerun(query=""):
    return BackMsg(rerun_script={"query_string": query})


def test_by_default_only_this_computer_is_served_and_needs_no_link():
    assert role(visitor(Sharing())) == "owner"
    assert role(visitor(Sharing()), host="localhost:9000") == "owner"  # an SSH tunnel, on another port
    assert role(visitor(Sharing()), host="[::1]:8501") == "owner"
    assert role(visitor(Sharing(), client=NEIGHBOUR)) == 403  # listening everywhere, under another server
    assert role(visitor(Sharing(), host=LAN, client=NEIGHBOUR), host="localhost") == 403
    assert not (home() / KEYS).exists()


@pytest.mark.parametrize("header", guard.PROXY_HEADERS)
def test_a_proxy_does_not_pass_for_this_computer(header):
    assert role(visitor(Sharing(), headers={header: HERE})) == 403


@pytest.mark.parametrize(
    "sharing", [Sharing(address="0.0.0.0"), Sharing(address=""), Sharing(private=True), CLASS, PROXIED]
)
def test_once_others_can_connect_everyone_needs_a_link(sharing):
    keys = load_keys()
    for path in ("/", "/corpus", "/media/abc.csv", "/_stcore/metrics", "/static/js/index.js"):
        assert role(visitor(sharing), path) == 403
    with pytest.raises(WebSocketDisconnect):
        converse(visitor(sharing), rerun())
    for wrong in (keys.owner[:-1], keys.owner + "0", "é", " "):
        assert role(visitor(sharing, wrong)) == 403
    assert role(visitor(sharing, keys.owner, host=LAN, client=NEIGHBOUR), "/corpus") == "owner"
    assert role(visitor(sharing, keys.student)) == ("student" if sharing.students else 403)


@pytest.mark.parametrize("sharing", [Sharing(), CLASS, PROXIED])
def test_other_names_and_other_sites_are_refused_even_with_the_owners_cookie(sharing):
    owner = visitor(sharing, load_keys().owner)
    for host in ("other.example", "localhost.other.example", "other.example@localhost", "localhost:x", ""):
        assert role(owner, host=host) == 400
    for origin in ("https://other.example", "http://127.0.0.1:9999", "null", ""):
        assert role(owner, origin=origin) == 403
        with pytest.raises(WebSocketDisconnect):
            converse(owner, rerun(), origin=origin)
    assert converse(owner, rerun(), origin="http://127.0.0.1:8501") == "['owner'] rerun_script"


def test_a_link_becomes_a_cookie_and_leaves_the_address():
    key = load_keys().student
    response = visitor(CLASS).get(f"/learn?set=a%26b&key={key}&exercise=2", follow_redirects=False)
    assert response.headers["location"] == "/learn?set=a%26b&exercise=2"
    assert "HttpOnly" in response.headers["set-cookie"] and "Secure" not in response.headers["set-cookie"]
    doubled = visitor(CLASS).get(f"http://{HERE}:8501//other.example?key={key}", follow_redirects=False)
    assert doubled.headers["location"] == "/other.example"


def test_behind_a_proxy_whether_or_not_it_passes_the_host_on():
    key, site = load_keys().student, "https://class.example.org"
    for host in ("class.example.org", "127.0.0.1:8501"):
        browser = visitor(PROXIED, headers={"host": host, "x-forwarded-proto": "https"})
        cookie = browser.get(f"/?key={key}", follow_redirects=False).headers["set-cookie"]
        assert "Secure" in cookie
        assert (
            converse(browser, rerun(), origin=site, cookie=cookie.split(";")[0]) == "['student'] rerun_script"
        )


def test_a_student_has_two_pages_and_cannot_claim_a_role():
    student = visitor(CLASS, load_keys().student, headers={access.ROLE_HEADER: "owner"})
    assert {page for page in PAGES if role(student, f"/{page}") != 403} == {"parse", "learn"}
    for path in ("/Train", "/train/", "/_stcore/metrics", "/_stcore/agent/interact", "/app/static/x"):
        assert role(student, path) == 403
    assert student.get("/learn").json() == ["student"]
    assert converse(student, BackMsg(clear_cache=True), rerun()) == "['student'] rerun_script"


def test_the_link_opened_last_decides():
    keys = load_keys()
    browser = visitor(CLASS, keys.owner)
    assert role(browser, f"/?key={keys.student}") == "student"
    assert role(browser, "/train") == 403
    assert role(browser, f"/train?key={keys.owner}") == "owner"


def test_a_student_gets_only_the_files_that_were_sent_to_that_browser():
    app, keys = guard.Guard(stand_in, CLASS), load_keys()
    owner, ann, bob = (visitor(app, key) for key in (keys.owner, keys.student, keys.student))
    converse(owner, rerun("download /media/results.csv"))
    converse(ann, rerun("download /media/tree.svg"))
    converse(ann, rerun("deferred /media/tree.pdf"))
    converse(bob, rerun("text /media/results.csv"))  # typed in, and shown back
    ann.get("/", params={"key": keys.student})  # opening the link again changes nothing
    files = ["/media/results.csv", "/media/tree.svg", "/media/tree.pdf"]
    assert [role(ann, file) for file in files] == [403, "student", "student"]
    assert [role(bob, file) for file in files] == [403, 403, 403]

    upload = "/_stcore/upload_file/session/file"
    converse(ann, rerun(f"upload {upload}"))
    assert ann.put(upload, content=b"small").status_code == 200
    assert ann.put(upload, content=bytes(6 << 20)).status_code == 413
    assert ann.put(upload, content=iter([b"of no stated size"])).status_code == 413
    assert bob.put(upload, content=b"small").status_code == 403
    assert owner.put(upload, content=bytes(6 << 20)).status_code == 200


def test_links_outlast_a_restart_until_they_are_renewed():
    old = load_keys()
    cookies = visitor(CLASS, old.student).cookies
    returning = visitor(CLASS)
    returning.cookies = cookies
    assert role(returning) == "student"
    new = load_keys(renew=True)
    returning = visitor(CLASS)
    returning.cookies = cookies
    assert (role(returning), role(visitor(CLASS, old.owner)), role(visitor(CLASS, new.owner))) == (
        403,
        403,
        "owner",
    )
    assert sys.platform == "win32" or stat.S_IMODE((home() / KEYS).stat().st_mode) == 0o600


def test_the_keys_file_of_format_1_opens_and_a_damaged_one_lets_nobody_in():
    (home() / KEYS).write_text(f'{{"format":1,"owner":"{"a" * 32}","student":"{"b" * 16}"}}')
    assert role(visitor(CLASS, "b" * 16)) == "student"
    (home() / KEYS).write_text('{"format":1,"owner":"","student":""}')
    with pytest.raises(NestnpError, match="--new-links"):
        visitor(CLASS)


def test_in_a_server_nobody_is_the_owner_without_the_guards_word(monkeypatch):
    monkeypatch.setattr(access, "guarded", guarded := Event())
    assert access.is_owner()
    guarded.set()
    assert not access.is_owner() and not access.may_open("corpus") and access.may_open("learn")


def test_the_greeting_gives_each_link_to_whom_it_is_for():
    keys = load_keys()
    assert keys.owner not in greeting(Sharing())
    assert keys.student not in greeting(Sharing(address="0.0.0.0"))
    owner, students = greeting(PROXIED).split("Students")
    assert f"https://class.example.org/?key={keys.owner}" in owner
    assert f"https://class.example.org/?key={keys.student}" in students and keys.owner not in students


def test_a_proxys_address_is_tidied_or_refused():
    assert check_url("HTTPS://Class.Example.org:443/") == "https://class.example.org"
    assert check_url("https://class.example.org:8443") == "https://class.example.org:8443"
    for wrong in ("class.example.org", "https://", "https://example.org/nestnp", "https://example.org:x"):
        with pytest.raises(NestnpError, match="no path"):
            check_url(wrong)


def test_a_student_link_names_an_address_that_other_computers_can_reach(monkeypatch):
    def student_link(sharing):
        monkeypatch.setattr(Sharing, "current", lambda: sharing)
        return access.student_link("learn", set="ab12")

    monkeypatch.setattr("nestnp.pages.sharing._network_addresses", lambda: [LAN])
    query = f"learn?set=ab12&key={load_keys().student}"
    assert student_link(CLASS) == f"http://{LAN}:8501/{query}"
    assert student_link(PROXIED) == f"https://class.example.org/{query}"
    assert student_link(Sharing(private=True)) is None
