"""The catalogue, against a server of the test's own on loopback."""

import gzip
import hashlib
import re
import shutil
import socket
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from nestnp.core import limits
from nestnp.core.errors import NestnpError
from nestnp.core.formats.files import path_files
from nestnp.core.home import home
from nestnp.core.workspace import catalogue
from nestnp.core.workspace.catalogue import Download, Item, install
from nestnp.core.workspace.corpora import NameTaken, list_corpora
from nestnp.core.workspace.entries import list_entries

FILES = {
    "/a.mrg": b"(S (NP (DT The) (NN fox)) (VP (VBD slept)))\r\n",
    "/b.mrg": b"(S (NP (NNS Owls)) (VP (VBP hunt)))\n(NP (NN ice) (HYPH ) (NN cap))\n",
}


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200 if self.path in server.files else 404)
            data = server.files.get(self.path, b"")
            self.send_header("Content-Length", str(len(data) + server.withheld))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.withheld = dict(FILES), [], 0
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.delenv("NESTNP_MIRROR", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def item(server):
    files = [
        Download(genre, server.url + path, hashlib.sha256(data).hexdigest())
        for genre, (path, data) in zip(["fables", "nature"], FILES.items(), strict=True)
    ]
    return Item("tiny", "Tiny", "English", 5, "Two trees.", "CC0", "Nobody", tuple(files))


def test_a_download_reports_progress_and_skipped_trees(item):
    shares, notices = [], []
    corpus = install(item, progress=lambda share, text: shares.append(share), on_notice=notices.append)
    assert (corpus.name, corpus.credit) == ("Tiny", "Nobody. CC0.")
    places = [(entry.sentence.genre, entry.sentence.document) for entry in list_entries(corpus.id)]
    assert places == [("fables", "a"), ("nature", "b")]
    assert shares[:4] == [0, 0.5, 0.5, 1]
    assert len(notices) == 1 and re.match(r"Skipped nature.b\.mrg, line 2", notices[0])
    assert not list(home().glob("downloads/*"))


@pytest.mark.parametrize(("served", "message"), [(None, "answered 404"), (b"(NP (NN other))", "checksum")])
def test_a_bad_file_adds_nothing_and_the_next_try_goes_on(item, server, served, message):
    server.files = {"/a.mrg": FILES["/a.mrg"], **({"/b.mrg": served} if served else {})}
    with pytest.raises(NestnpError, match=f"b.mrg.*{message}.*local copy"):
        install(item)
    assert list_corpora() == []
    server.files = FILES
    assert install(item).size == 2
    with pytest.raises(NameTaken):
        install(item)
    assert server.asked == ["/a.mrg", "/b.mrg", "/b.mrg"]


def test_a_download_that_breaks_off_or_never_ends(item, server, monkeypatch):
    unchecked = item._replace(files=(item.files[0]._replace(sha256=""),))
    server.withheld = 10
    with pytest.raises(NestnpError, match="mrg failed"):
        install(unchecked)
    server.withheld = 0
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", 10)
    with pytest.raises(NestnpError, match="far more"):
        install(unchecked)
    assert list_corpora() == []


def test_a_mirror_takes_the_place_of_a_server_that_is_down(item, server, monkeypatch):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # ours, and not listening
        down = f"http://127.0.0.1:{silent.getsockname()[1]}"
        item = item._replace(files=tuple(f._replace(url=f.url.replace(server.url, down)) for f in item.files))
        with pytest.raises(NestnpError, match="Check the network"):
            install(item)
        monkeypatch.setenv("NESTNP_MIRROR", server.url + "/")
        assert install(item).size == 2


def test_a_local_copy_is_known_by_its_checksums(item, server, tmp_path):
    (folder := tmp_path / "copy").mkdir()
    (folder / "renamed.gz").write_bytes(gzip.compress(FILES["/a.mrg"]))
    (folder / "b.mrg").write_text("(NP (NN other))")
    with pytest.raises(NestnpError, match=r"lacks 1 of the 2 files.*b\.mrg"):
        install(item, copy=path_files(folder))
    (folder / "b.mrg").write_bytes(FILES["/b.mrg"])
    shutil.make_archive(tmp_path / "packed", "zip", folder)
    assert install(item, copy=path_files(tmp_path / "packed.zip")).size == 2
    assert server.asked == []


def test_the_commands_with_a_file_that_has_no_checksum(item, run, monkeypatch, tiny_path):
    item = item._replace(files=(item.files[0]._replace(sha256=""),))
    monkeypatch.setattr(catalogue, "catalogue", lambda: {"tiny": item})
    assert "CC0" in run("corpus", "catalogue").out
    assert "It has tiny" in run("corpus", "download", "huge").err
    assert "No checksum is known" in run("corpus", "download", "tiny").err
    assert run("corpus", "download", "tiny", "--name", "Mine", "--copy", tiny_path).code == 0
    assert [(corpus.name, corpus.size > 1) for corpus in list_corpora()] == [("Tiny", False), ("Mine", True)]


def test_every_item_has_its_credit_and_addresses_pinned_to_a_commit():
    for item in catalogue.catalogue().values():
        assert item.makers and "CC BY" in item.licence
        assert len({(file.genre, file.name) for file in item.files}) == len(item.files) > 0
        assert all(re.match(r"https://.*/[0-9a-f]{40}/", file.url) for file in item.files)
        assert all(re.fullmatch("([0-9a-f]{64})?", file.sha256) for file in item.files)
