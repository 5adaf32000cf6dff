"""Bytes to text."""

import codecs
import io
import math
import re
from collections.abc import Iterable, Iterator
from typing import IO

import charset_normalizer

from nestnp.core import limits
from nestnp.core.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Windows-1252 reads nearly any bytes. This is how UTF-8, and how other alphabets, come out in it.
GARBLED = re.compile("Ã[¡-ª\\xad¯-º¼-¿]|â€[™œ“”˜¦]|^ï»¿|[À-ÿ]{6}")
JSON = re.compile(r"[\s\[]*\{")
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
    decoder, encoding, line, block = None, "", 1, b" "
    while block:
        block = stream.read(BLOCK)
        if decoder is None and not block.isascii():
            block += stream.read(BLOCK)
            encoding = _encoding(block, file)
            decoder = codecs.getincrementaldecoder(encoding)()
        try:
            text = decoder.decode(block, final=not block) if decoder else block.decode("ascii")
        except UnicodeDecodeError as error:
            line += block.count(b"\n", 0, error.start)
            raise InputError("The encoding changes here. Save the file as UTF-8.", file, line) from None
        if "\0" in text:
            raise NotText("This is not plain text. Save it as UTF-8 text.", file)
        if encoding == "cp1252" and (garbled := GARBLED.search(text)):
            problem = "This is neither all UTF-8 nor all Windows-1252. Save the file as UTF-8."
            raise InputError(problem, file, line + text.count("\n", 0, garbled.start()))
        line += text.count("\n")
        yield text


def _encoding(block: bytes, file: str) -> str:
    if len(block) > BLOCK:  # the block may end inside a character, but a line or word does not
        end = max(block.rfind(b"\n"), block.rfind(b" "), 0)
        block = block[: end + end % 2] or block
    # The library's ranking takes UTF-8 with soft hyphens for Windows-1252, so ours is the order of ENCODINGS.
    matches = charset_normalizer.from_bytes(
        block, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    fitting = {name for match in matches for name in match.could_be_from_charset}
    if not (encoding := next((name for name in ENCODINGS if name in fitting), None)):
        raise NotText("This is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text.", file)
    return "utf_8_sig" if encoding == "utf_8" else encoding


def split_lines(blocks: Iterable[str], file: str = "") -> Iterator[str]:
    """Lines that end in a line feed, whatever the file has. Only CR and LF break a line."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    pieces: list[str] = []
    size, number = 0, 1
    for block in blocks:
        first, *rest = newlines.decode(block).split("\n")
        pieces.append(first)
        if (size := size + len(first)) > limits.MAX_LINE_CHARACTERS:
            is_json = JSON.match("".join(pieces[:2]))
            limit = limits.MAX_DOCUMENT_CHARACTERS if is_json else limits.MAX_LINE_CHARACTERS
            if size > limit:
                raise InputError(f"This line is longer than {limit:,} characters. Split it.", file, number)
        if rest:
            number += len(rest)
            whole, pieces, size = "".join(pieces), [rest.pop()], 0
            # Files that were joined with `cat` have a byte-order mark at each seam.
            yield from [line.removeprefix("\ufeff") + "\n" for line in (whole, *rest)]
    if last := "".join(pieces):
        yield last.removeprefix("\ufeff") + "\n"
