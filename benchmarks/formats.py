"""Times reading Penn treebanks beside NLTK, and writing and reading back each format.

python benchmarks/formats.py FOLDER...    (Penn trees, such as MASC and CRAFT)
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import nltk
from nltk.corpus.reader import BracketParseCorpusReader

from nestnp.core.formats import OUTPUT_FORMATS, export, read_bytes, read_corpus

SAMPLE_STEP = 10  # every tenth sentence goes through each format
RUNS = 2


def quiet(message: str) -> None:
    pass


def seconds(job: Callable[[], object]) -> float:
    """The least CPU time of a few runs."""
    times = []
    for _ in range(RUNS):
        started = time.process_time()
        job()
        times.append(time.process_time() - started)
    return min(times)


def with_nltk(folders: list[Path]) -> int:
    """Trees as they stand in the files: NLTK neither normalises nor checks them."""
    nltk.data.path.extend(map(str, folders))
    readers = [BracketParseCorpusReader(str(f), r".*\.(mrg|tree)", encoding="utf-8") for f in folders]
    # `len` would read each file a second time.
    return sum(1 for reader in readers for file in reader.fileids() for _ in reader.parsed_sents(file))


def with_nestnp(folders: list[Path]) -> int:
    return sum(len(sentence.words) for sentence in read_corpus(folders, on_notice=quiet))


def read_back(data: bytes, name: str) -> int:
    return sum(1 for _ in read_bytes(data, name, on_notice=quiet))


def main(folders: list[Path]) -> None:
    words = with_nestnp(folders)
    print(f"{'reader':<10}{'CPU s':>8}{'words/s':>12}    ({words:,} words)")
    for name, read in [("nestnp", with_nestnp), ("NLTK", with_nltk)]:
        taken = seconds(partial(read, folders))
        print(f"{name:<10}{taken:>8.2f}{words / taken:>12,.0f}")
    sample = list(islice(read_corpus(folders, on_notice=quiet), 0, None, SAMPLE_STEP))
    words = sum(len(sentence.words) for sentence in sample)
    print(f"\n{'format':<10}{'write':>10}{'read':>10}    (words/s, on {words:,} words)")
    for format in OUTPUT_FORMATS:
        write = partial(export, sample, format, "sample", on_notice=quiet)
        data, name, _ = write()
        reading = "" if format == "csv" else f"{words / seconds(partial(read_back, data, name)):,.0f}"
        print(f"{format:<10}{words / seconds(write):>10,.0f}{reading:>10}")


if __name__ == "__main__":
    main([Path(folder).resolve() for folder in sys.argv[1:]])
