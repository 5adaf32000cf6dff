import bz2
import gzip
import subprocess
import sys

import pytest
from format_samples import BRAT, BRAT_TEXT, CONLLU, PENN, packed, quiet, tarred, zipped

from nestnp.core import limits
from nestnp.core.errors import InputError
from nestnp.core.formats import NotACorpus, read_bytes, read_corpus, read_string, read_texts, read_uploads

FILES = {
    "bank/news/b.MRG": PENN.encode(),
    "bank/news/a.conllu.gz": gzip.compress(CONLLU.encode()),
    "bank/blog/c.txt": BRAT_TEXT.encode(),
    "bank/blog/c.ann": BRAT.encode(),
    "bank/README": b"Trees look like this:\n(S (NP (NN a)))\n",
    "bank/notes.txt": b"Ask about (NP the bus).\n",
    "bank/logo.png": b"\x89PNG\r\n\x1a\n\0\0",
    "bank/news/._b.MRG": b"\0\5\x16\7",
}


PACKED = {kind: packed(FILES, kind) for kind in ("zip", "tar", "tar.gz", "tar.bz2", "tar.xz")}


@pytest.fixture
def bank(tmp_path):
    for name, data in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    return tmp_path / "bank"


def test_a_folder_gives_documents_and_genres_and_lists_the_rest(bank):
    notices = []
    found = list(read_corpus(bank, on_notice=notices.append))
    assert [(s.genre, s.document) for s in found[::2]] == [("blog", "c"), ("news", "a"), ("news", "b")]
    assert notices == [f"{bank}: ignored 4 files: README, logo.png, news/._b.MRG, notes.txt"]
    assert (
        list(read_corpus(bank, "penn", on_notice=quiet))
        == list(read_corpus(f"{bank}#b", on_notice=quiet))
        == found[4:]
    )
    assert list(read_uploads(sorted(FILES.items()), on_notice=quiet)) == found


@pytest.mark.parametrize("kind", PACKED)
def test_an_archive_reads_as_its_folder(bank, kind):
    notices = []
    assert list(read_bytes(PACKED[kind], "x", on_notice=notices.append)) == list(
        read_corpus(bank, on_notice=quiet)
    )
    assert "ignored 4 files" in notices[0]


@pytest.mark.parametrize("kind", PACKED)
def test_a_cut_archive_is_refused(kind):
    with pytest.raises(InputError, match="damaged or incomplete"):
        list(read_bytes(PACKED[kind][: len(PACKED[kind]) // 2], "x"))


def test_a_folder_with_no_trees_is_no_corpus(tmp_path):
    (tmp_path / "story.txt").write_text("Owls hunt.")
    (tmp_path / "loop").symlink_to(tmp_path)
    with pytest.raises(NotACorpus, match=r"story\.txt"):
        list(read_corpus(tmp_path))


@pytest.mark.parametrize("data", [b"Title\n", b"(S (NN a))\0", gzip.compress(PENN.encode())[:-9]])
def test_a_broken_tree_file_in_a_folder_is_an_error_and_not_ignored(bank, data):
    (bank / "d.mrg").write_bytes(data)
    errors = []
    assert len(list(read_corpus(bank, on_invalid=errors.append, on_notice=quiet))) == 6
    assert [error.file for error in errors] == [str(bank / "d.mrg")]


def test_an_archive_writes_nothing_and_follows_no_link(tmp_path, monkeypatch):
    (secret := tmp_path / "private.mrg").write_text("(NP (NN secret))")
    (work := tmp_path / "work").mkdir()
    monkeypatch.chdir(work)
    files = {"../up.mrg": PENN.encode(), f"{tmp_path}/absolute.mrg": PENN.encode()}
    for data in (zipped(files), tarred(files | {"link.mrg": str(secret)})):
        assert len(list(read_bytes(data, "x", on_notice=quiet))) == 4
    assert sorted(tmp_path.rglob("*")) == [secret, work]


def test_texts_come_from_folders_and_archives(tmp_path):
    (path := tmp_path / "a.zip").write_bytes(
        zipped({"b.txt": "Två".encode("utf-16"), "a.md": b"One\r\n", "c.png": b"\0", "LICENSE": b"MIT"})
    )
    notices = []
    texts = [(text.document, "".join(text.blocks)) for text in read_texts(path, on_notice=notices.append)]
    assert texts == [("a", "One\r\n"), ("b", "Två")] and "LICENSE, c.png" in notices[0]


def test_an_office_document_is_named():
    with pytest.raises(InputError, match="office document"):
        list(read_bytes(zipped({"[Content_Types].xml": b""}), "trees.docx"))


@pytest.mark.parametrize(
    ("limit", "read"),
    [
        ("MAX_UPLOAD_BYTES", lambda: read_uploads([("a.mrg", PENN.encode())])),
        ("MAX_ARCHIVE_FILES", lambda: read_bytes(PACKED["zip"])),
        ("MAX_ARCHIVE_FILES", lambda: read_bytes(PACKED["tar"])),
        ("MAX_ARCHIVE_BYTES", lambda: read_bytes(PACKED["zip"], on_invalid=quiet)),
        ("MAX_ARCHIVE_DEPTH", lambda: read_bytes(zipped({"a.zip": PACKED["zip"]}), on_invalid=quiet)),
        ("MAX_DOCUMENT_CHARACTERS", lambda: read_string('[{"words": ["a"]}]')),
        ("MAX_RECORD_CHARACTERS", lambda: read_string('{"words": ["a"]}')),
        ("MAX_SENTENCE_CHARACTERS", lambda: read_string(PENN)),
        ("MAX_SENTENCE_CHARACTERS", lambda: read_string(CONLLU)),
    ],
)
def test_limits(monkeypatch, limit, read):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match=r"limit|may have|(more|longer) than 1 "):
        list(read())


def test_the_longest_and_deepest_sentences_are_read():
    (long,) = read_string(f"(NP {'(NN a) ' * limits.MAX_WORDS})")
    (deep,) = read_string("[NP a " * limits.MAX_NESTING + "]" * limits.MAX_NESTING)
    assert (len(long.words), deep.depth) == (limits.MAX_WORDS, limits.MAX_NESTING)


CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (700 << 20, 700 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from nestnp.core.errors import InputError
from nestnp.core.formats import read_corpus
for path in sys.argv[1:]:
    try:
        print(len(list(read_corpus(path))))
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_refusals_need_little_memory_and_time(tmp_path):
    phrases = ",".join(['{"start":0,"end":1,"label":"NP"}'] * 50_000)
    cases = {
        "bomb.bz2": (bz2.compress(b"\n" * (1 << 20)) * 10_000, "past a limit"),
        "deep.mrg": (b"(NP " * 200_000 + b"(NN a)" + b")" * 200_000, "nested more than"),
        "open.mrg": (b"(S (NP (NN a) " * 3_000_000, "longer than"),
        "long.mrg": (b"(NP " + b"(NN a)" * 100_000 + b")", "100,000 words"),
        "deep.txt": (b"[NP " * 200_000 + b"a" + b"]" * 200_000, "nested more than"),
        "long.iob2": (b"a B-NP\n" * 5_000_000, "more than 5,000 words"),
        "deep.jsonl": (f'{{"words":["a"],"phrases":[{phrases}]}}'.encode(), "nested more than"),
        "deep.json": (b'[{"words":' + b"[" * 1_000_000, "nested too deep"),
    }
    for name, (data, _) in cases.items():
        (tmp_path / name).write_bytes(data)
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *cases], cwd=tmp_path, capture_output=True, check=True
    )
    for line, (_, cause) in zip(done.stdout.decode().splitlines(), cases.values(), strict=True):
        assert cause in line


def test_an_archive_through_a_pipe():
    data = zipped({"a.mrg": PENN.encode()})
    command = [sys.executable, "-c", "from nestnp.core.formats import *; print(len([*read_corpus('-')]))"]
    assert subprocess.run(command, input=data, capture_output=True).stdout.strip() == b"2"
