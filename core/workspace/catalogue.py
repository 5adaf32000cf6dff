"""Open corpora that can be downloaded, or taken from a local copy, and checked against their checksums."""

import csv
import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from urllib.parse import quote, urlsplit

import requests
from filelock import FileLock, Timeout

from nestnp.core import limits
from nestnp.core.atomic import atomic
from nestnp.core.errors import InputError, NestnpError
from nestnp.core.formats import read_corpus
from nestnp.core.formats.files import File, open_all
from nestnp.core.home import home
from nestnp.core.sentence import Sentence
from nestnp.core.workspace.corpora import Corpus, add_corpus, check_name

DATA = Path(__file__).parent / "data"
BLOCK = 1 << 16
WAIT_SECONDS = 30
REMEDY = "Try again, which keeps the files that arrived, or give a local copy instead."

Progress = Callable[[float, str], object]  # the share that is done, and what is going on


class Download(NamedTuple):
    genre: str
    url: str
    sha256: str  # empty where it is not known

    @property
    def name(self) -> str:
        return PurePosixPath(urlsplit(self.url).path).name

    def fits(self, sha256: str) -> bool:
        return self.sha256 in ("", sha256)


class Item(NamedTuple):
    key: str
    title: str
    language: str
    words: int  # roughly
    about: str
    licence: str
    makers: str
    files: tuple[Download, ...]

    @property
    def credit(self) -> str:
        return f"{self.makers}. {self.licence}."


@cache
def catalogue() -> dict[str, Item]:
    files: dict[str, list[Download]] = {}
    for key, *download in _rows("catalogue-files.tsv"):
        files.setdefault(key, []).append(Download(*download))
    return {
        key: Item(key, title, language, int(words), about, licence, makers, tuple(files[key]))
        for key, title, language, words, about, licence, makers in _rows("catalogue.tsv")
    }


def get_item(key: str) -> Item:
    if key not in catalogue():
        raise NestnpError(f"The catalogue has no “{key}”. It has {', '.join(catalogue())}.")
    return catalogue()[key]


def install(
    item: Item,
    name: str = "",
    *,
    copy: Iterable[File] | None = None,
    progress: Progress = lambda share, text: None,
    on_notice: Callable[[str], object] = lambda message: None,
) -> Corpus:
    """Add an item to the workspace, from a local `copy` if given. Its files are kept until that succeeds."""
    name = check_name(name or item.title)
    folder = home() / "downloads" / item.key
    places = {file: folder / file.genre / file.name for file in item.files}
    try:
        held = FileLock(home() / "locks" / f"{item.key}.lock").acquire(blocking=False)
    except Timeout:
        raise NestnpError(f"{item.title} is being added already, in another tab or terminal.") from None
    with held:
        missing = {file: path for file, path in places.items() if not _is_whole(file, path)}
        if copy is None:
            _download_all(missing, len(places), progress)
        else:
            _take_copy(item, missing, copy, progress)
        for file in item.files:
            if not file.sha256:
                on_notice(f"No checksum is known for {file.name}, so it was not checked.")
        sentences = read_corpus(
            sorted({folder / (file.genre or file.name) for file in item.files}),
            on_invalid=lambda error: on_notice(f"Skipped {str(error).removeprefix(f'{folder}{os.sep}')}"),
            on_notice=on_notice,
        )
        corpus = add_corpus(name, _watched(sentences, item.words, progress), credit=item.credit)
        shutil.rmtree(folder)
    return corpus


def _rows(name: str) -> list[list[str]]:
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


def _is_whole(file: Download, path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return file.sha256 == _digest(_blocks(stream))


def _download_all(missing: dict[Download, Path], total: int, progress: Progress) -> None:
    with requests.Session() as session:
        for done, (file, path) in enumerate(missing.items(), total - len(missing)):

            def report(share: float, size: int, done: int = done) -> None:
                progress(
                    (done + share) / total, f"Downloading file {done + 1} of {total}: {size >> 10:,} KiB"
                )

            _save(_download(session, _address(file.url), report), file, path)


def _address(url: str) -> str:
    """A mirror has the same paths on another server."""
    mirror = os.environ.get("NESTNP_MIRROR")
    return mirror.rstrip("/") + quote(urlsplit(url).path) if mirror else url


def _download(session: requests.Session, url: str, report: Callable[[float, int], None]) -> Iterator[bytes]:
    size = 0
    report(0, size)
    try:
        with session.get(url, stream=True, timeout=WAIT_SECONDS) as response:
            if response.status_code != requests.codes.ok:
                raise NestnpError(f"{url} answered {response.status_code} {response.reason}. {REMEDY}")
            length = response.headers.get("Content-Length", "")
            expected = int(length) if length.isdecimal() else 0
            for block in response.iter_content(BLOCK):
                if (size := size + len(block)) > limits.MAX_UPLOAD_BYTES:
                    raise NestnpError(f"{url} sends far more than this corpus holds. {REMEDY}")
                report(min(response.raw.tell() / expected, 1) if expected else 0, size)
                yield block
    except requests.RequestException as error:
        raise NestnpError(f"The download of {url} failed. Check the network. {REMEDY}") from error


def _take_copy(item: Item, missing: dict[Download, Path], copy: Iterable[File], progress: Progress) -> None:
    """Files are known by their checksums, wherever they lie and whatever they are called."""
    by_sum: dict[str, list[Download]] = {}
    for file in missing:
        by_sum.setdefault(file.sha256, []).append(file)
    unchecked = by_sum.pop("", [])
    for found, stream in open_all(copy):
        if isinstance(stream, InputError) and not found.inside:
            raise stream
        if stream is None or isinstance(stream, InputError) or not stream.seekable():
            continue
        progress(1 - len(missing) / len(item.files), f"Checking {found.plain_name.name}")
        named = [file for file in unchecked if not found.inside or found.plain_name.name == file.name]
        for file in by_sum.pop(_digest(_blocks(stream)), []) or named:
            if file in missing:
                stream.seek(0)
                _save(_blocks(stream), file, missing.pop(file))
        if not missing:
            return
    if missing:
        names = ", ".join(file.name for file in list(missing)[:3]) + ", …" * (len(missing) > 3)
        raise NestnpError(
            f"This copy lacks {len(missing)} of the {len(item.files)} files of {item.title}, or has other "
            f"versions of them: {names}. To use it as it is, add it as a corpus of your own."
        )


def _save(blocks: Iterable[bytes], file: Download, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as draft, draft.open("w+b") as stream:
        stream.writelines(blocks)
        stream.seek(0)
        if not file.fits(_digest(_blocks(stream))):
            raise NestnpError(
                f"{file.name} does not have its published checksum, so it was refused. {REMEDY}"
            )


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(BLOCK), b"")


def _digest(blocks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for block in blocks:
        digest.update(block)
    return digest.hexdigest()


def _watched(sentences: Iterable[Sentence], words: int, progress: Progress) -> Iterator[Sentence]:
    done = 0
    for number, sentence in enumerate(sentences):
        done += len(sentence.words)
        if number % 500 == 0:
            progress(min(done / words, 1), f"Importing: {number:,} sentences")
        yield sentence
