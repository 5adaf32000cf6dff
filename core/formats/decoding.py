"""Bytes to text."""

import codecs
import io
from collections.abc import Iterable, Iterator
from typing import IO

import charset_normalizer

from nestnp.core import limits
from nestnp.core.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
BLOCK = 1 << 18


class NotText(InputError):
    """A binary file, or text in an encoding that we do not read."""


def decode(data: bytes, file: str = "") -> str:
    """UTF-8, UTF-16 or Windows-1252 as text, without a byte-order mark. Line ends stay as they are."""
    return "".join(read_blocks(io.BytesIO(data), file))


def read_whole(stream: IO[bytes], file: str) -> str:
    blocks, size = [], 0
    for block in read_blocks(stream, file):
        limits.check_document(size := size + len(block), file)
        blocks.append(block)
    return "".join(blocks)


def read_blocks(stream: IO[bytes], file: str = "") -> Iterator[str]:
    """The stream's text, a piece at a time. The first piece that is not ASCII settles the encoding."""
    decoder, line, block = None, 1, b" "
    while block:
        block = stream.read(BLOCK)
        if decoder is None and not block.isascii():
            block += stream.read(BLOCK)
            decoder = codecs.getincrementaldecoder(_encoding(block, file))()
        try:
            text = decoder.decode(block, final=not block) if decoder else block.decode("ascii")
        except UnicodeDecodeError as error:
            line += block.count(b"\n", 0, error.start)
            raise InputError("The encoding changes here. Save the file as UTF-8.", file, line) from None
        if "\0" in text:
            raise NotText("This is not plain text. Save it as UTF-8 text.", file)
        line += text.count("\n")
        yield text


def _encoding(block: bytes, file: str) -> str:
    if len(block) > BLOCK:  # the block may end inside a character, but a line or word does not
        end = max(block.rfind(b"\n"), block.rfind(b" "), 0)
        block = block[: end + end % 2] or block
    match = charset_normalizer.from_bytes(block, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise NotText("This is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text.", file)
    return "utf_8_sig" if match.encoding in ("utf_8", "ascii") else match.encoding


def split_lines(blocks: Iterable[str], file: str = "") -> Iterator[str]:
    """Lines that end in a line feed, whatever the file has. Only CR and LF break a line."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    pieces: list[str] = []
    size = 0
    for block in blocks:
        first, *rest = newlines.decode(block).split("\n")
        pieces.append(first)
        if (size := size + len(first)) > limits.MAX_DOCUMENT_CHARACTERS:
            raise InputError(f"A line has more than {limits.MAX_DOCUMENT_CHARACTERS:,} characters.", file)
        if rest:
            whole, pieces, size = "".join(pieces), [rest.pop()], 0
            # Files that were joined with `cat` have a byte-order mark at each seam.
            yield from [line.removeprefix("\ufeff") + "\n" for line in (whole, *rest)]
    if last := "".join(pieces):
        yield last.removeprefix("\ufeff") + "\n"
