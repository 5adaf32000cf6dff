"""Counts the edits that a simulated annotator needs to reach a corpus's gold multiword NPs.

python benchmarks/annotation.py GOLD [--model M] [--every N]

An edit adds or removes one multiword NP. The annotator reads from left to right and adds the first missing
NP, or if none is missing removes the first wrong one. Edits go through the editor's own code.
"""

import argparse
import statistics
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import nestnp
from nestnp.core.annotation.actions import Action
from nestnp.core.annotation.assist import doubt, prepare
from nestnp.core.annotation.draft import open_draft
from nestnp.core.annotation.edits import edit
from nestnp.core.formats import read_corpus
from nestnp.core.sentence import Sentence
from nestnp.models.parser import Parser


def corrections(gold: Sentence, parsed: Sentence, parser: Parser) -> Iterator[float]:
    """The seconds that each edit takes, with the model parsing around it."""
    draft = prepare(open_draft(parsed), "nps", lambda: parser)
    while wrong := gold.multiword_nps ^ draft.sentence.multiword_nps:
        span = min(wrong, key=lambda span: (span not in gold.multiword_nps, span[0], -span[1]))
        chain = (*span, ("NP",) if span in gold.multiword_nps else ())
        action = Action(kind="phrases", chains=(chain,), entry=0, author="simulated", token="")
        started = time.perf_counter()
        draft, _ = edit(draft, action, lambda: parser)
        yield time.perf_counter() - started


def main(path: str, model: str, every: int) -> None:
    parser = nestnp.load(model)
    golds = list(islice(read_corpus(path), 0, None, every))
    parses = list(parser.stream(replace(gold, phrases=(), nouns=(), tags=()) for gold in golds))
    pairs = list(zip(golds, parses, strict=True))
    scratch = sum(len(gold.multiword_nps) for gold in golds)
    # Without re-parsing each difference is an edit, even an NP that gives way to one that crosses it.
    plain = [len(gold.multiword_nps ^ parsed.multiword_nps) for gold, parsed in pairs]
    seconds = [taken for gold, parsed in pairs for taken in corrections(gold, parsed, parser)]
    print(f"{len(golds):,} sentences, model {model}\n\n{'':<28}{'edits':>8}{'of scratch':>12}")
    rows = {
        "From scratch": scratch,
        "Model, no re-parsing": sum(plain),
        "Model, with re-parsing": len(seconds),
    }
    for name, edits in rows.items():
        print(f"{name:<28}{edits:>8,}{edits / scratch:>12.1%}")
    by_doubt = sorted(range(len(pairs)), key=lambda index: -doubt(parses[index]))
    found = sum(plain[index] for index in by_doubt[: len(pairs) // 5]) / max(sum(plain), 1)
    print(f"\nSentences that need no edit: {plain.count(0) / len(plain):.1%}")
    print(f"Errors in the least sure fifth of the sentences: {found:.1%}")
    if seconds:
        print(f"Median time of an edit with its re-parse: {1000 * statistics.median(seconds):.0f} ms")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("path")
    options.add_argument("--model", default="en")
    options.add_argument("--every", type=int, default=1, help="take every Nth sentence only")
    main(**vars(options.parse_args()))
