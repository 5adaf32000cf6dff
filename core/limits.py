"""Every stated limit on input. Each lies well above what real corpora bring."""

from collections.abc import Iterable

from nestnp.core.errors import InputError, InvalidSentence

MIB = 1 << 20

MAX_WORDS = 5_000  # in one sentence
MAX_NESTING = 2_000  # brackets open at once
MAX_SENTENCE_CHARACTERS = 2 * MIB  # of one sentence in its file, annotation included
MAX_RECORD_CHARACTERS = 64 * MIB  # of one JSON record, which may hold every step
MAX_LINE_CHARACTERS = 16 * MIB  # of a corpus that is not JSON
MAX_DOCUMENT_CHARACTERS = 256 * MIB  # of a file that is read whole (JSON, brat)
MAX_UPLOAD_BYTES = 200 * MIB
MAX_ARCHIVE_FILES = 100_000
MAX_ARCHIVE_BYTES = 4096 * MIB  # unpacked
MAX_ARCHIVE_DEPTH = 4  # layers of packing; a .tar.gz has two
MAX_ARCHIVE_RATIO = 200  # unpacked to packed size; treebanks reach about 20
ARCHIVE_RATIO_FROM_BYTES = 32 * MIB  # below this unpacked size, any ratio is fine
MAX_SEARCH_SECONDS = 60


def check_length(words: int) -> None:
    if words > MAX_WORDS:
        raise InvalidSentence(
            f"This sentence has {words:,} words, and the limit is {MAX_WORDS:,}. Split it into shorter ones."
        )


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise InvalidSentence(f"Phrases are nested more than {MAX_NESTING:,} deep, which is the limit.")


def check_phrases(phrases: Iterable[tuple[int, int, str, float | None]]) -> None:
    """For phrases in reading order, outermost first."""
    ends: list[int] = []
    for start, end, _, _ in phrases:
        while ends and ends[-1] <= start:
            ends.pop()
        ends.append(end)
        check_nesting(len(ends))


def check_document(characters: int, file: str) -> None:
    if characters > MAX_DOCUMENT_CHARACTERS:
        limit = f"{MAX_DOCUMENT_CHARACTERS:,}"
        raise InputError(
            f"This file is read whole, and the limit for that is {limit} characters. Split it.", file
        )
