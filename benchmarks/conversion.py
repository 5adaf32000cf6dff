"""Scores the conversion of GUM's dependencies against its constituency trees, by genre.

python benchmarks/conversion.py GUM_FOLDER    (with dep/ and const/ inside)
"""

import sys
import time
from collections import defaultdict
from pathlib import Path

from nestnp.core.formats import read_corpus
from nestnp.core.metrics import evaluate
from nestnp.core.sentence import Sentence


def main(folder: Path) -> None:
    started = time.process_time()
    converted = list(read_corpus(folder / "dep"))
    speed = sum(len(sentence.words) for sentence in converted) / (time.process_time() - started)
    genres: dict[str, list[tuple[Sentence, Sentence]]] = defaultdict(list)
    for gold, ours in zip(read_corpus(folder / "const"), converted, strict=True):
        genres[ours.document.split("_")[1]].append((gold, ours))
    genres["all"] = [pair for pairs in genres.values() for pair in pairs]
    print(f"{'genre':<12}{'sentences':>10}{'precision':>11}{'recall':>8}{'F1':>8}")
    for genre, pairs in genres.items():
        score = evaluate([gold for gold, _ in pairs], [ours for _, ours in pairs])["multiword"]
        print(f"{genre:<12}{len(pairs):>10}{score.precision:>11.2f}{score.recall:>8.2f}{score.f1:>8.2f}")
    print(f"Read and converted {speed:,.0f} words a second.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
