"""The flat chunker beside CRFsuite on the same basic features: F1, and CPU time to train and to tag.

python benchmarks/chunker.py TRAIN TEST [SYSTEM...]

TRAIN and TEST are IOB2 files or treebanks. SYSTEM is nestnp, or CRFsuite's lbfgs or ap; by default, all.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

import pycrfsuite

from nestnp.core.batches import batched
from nestnp.core.chunk_scores import score_chunks
from nestnp.core.chunks import from_iob2, iob2_tags
from nestnp.core.formats import read_corpus
from nestnp.core.sentence import Sentence
from nestnp.models.chunker.chunker import BATCH, Chunker, read_tokens
from nestnp.models.chunker.config import ChunkerSettings
from nestnp.models.chunker.features import plain, word_form
from nestnp.training.chunker.train import fit
from nestnp.training.progress import Event

CRFSUITE = {"lbfgs": {"c2": 1.0, "max_iterations": 100}, "ap": {"max_iterations": 20}}
OFFSETS = range(7)


def main(train_path: str, test_path: str, *systems: str) -> None:
    train, test = list(read_corpus(train_path)), list(read_corpus(test_path))
    print(f"{'':<26}{'precision':>10}{'recall':>8}{'F1':>8}{'training, s':>13}{'words/s':>10}")
    for system in systems or ["nestnp", *CRFSUITE]:
        if system == "nestnp":
            run_ours(train, test)
        else:
            run_crfsuite(system, train, test)


def run_ours(train: list[Sentence], test: list[Sentence]) -> None:
    """The first row leaves out the time to train the part-of-speech tagger, which it does not use."""
    started, tagger_seconds = time.process_time(), [0.0]

    def note(event: Event) -> None:
        if not event.epoch:
            tagger_seconds.append(time.process_time() - started)

    chunker = fit(train, ChunkerSettings(), on_progress=note)
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    report("nestnp", seconds - tagger_seconds[-1], partial(our_tags, chunker, False), test)
    report("nestnp, own tagger", seconds, partial(our_tags, chunker, True), test)
    print(f"(training took at most {peak:.1f} GiB)")


def run_crfsuite(algorithm: str, train: list[Sentence], test: list[Sentence]) -> None:
    attributes.cache_clear()
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        trainer = pycrfsuite.Trainer(algorithm, CRFSUITE[algorithm], verbose=False)
        for sentence in train:
            trainer.append(basic_features(sentence), iob2_tags(sentence))
        trainer.train(f"{folder}/model")
        seconds, tagger = time.process_time() - started, pycrfsuite.Tagger()
        with tagger.open(f"{folder}/model"):
            report(f"CRFsuite, {algorithm}", seconds, partial(crfsuite_tags, tagger), test)


def report(
    name: str, training: float, tag: Callable[[list[Sentence]], list[str]], test: list[Sentence]
) -> None:
    """Tagging is timed from words and parts of speech to chunk tags, as the best of three runs."""
    times = []
    for _ in range(3):
        started = time.process_time()
        tags = tag(test)
        times.append(time.process_time() - started)
    rest = iter(tags)
    found = (
        replace(gold, phrases=tuple(from_iob2([next(rest) for _ in gold.words])), known="minimal")
        for gold in test
    )
    precision, recall, f1, *_ = score_chunks(zip(test, found, strict=True)).overall
    speed = len(tags) / min(times)
    print(f"{name:<26}{precision:10.2f}{recall:8.2f}{f1:8.2f}{training:13.0f}{speed:10,.0f}", flush=True)


def our_tags(chunker: Chunker, own_tags: bool, sentences: Sequence[Sentence]) -> list[str]:
    batches = (read_tokens(batch, chunker.pos, own_tags) for batch in batched(sentences, BATCH))
    return [tag for tokens in batches for tag in chunker.chunks.label(tokens)]


def crfsuite_tags(tagger: pycrfsuite.Tagger, sentences: Sequence[Sentence]) -> list[str]:
    return [tag for sentence in sentences for tag in tagger.tag(basic_features(sentence))]


def basic_features(sentence: Sentence) -> list[list[bytes]]:
    edge = [attributes("", "")] * 3
    row = [*edge, *map(attributes, sentence.words, sentence.tags), *edge]
    return [[each for at in OFFSETS for each in row[word + at][at]] for word in range(len(sentence.words))]


@cache
def attributes(word: str, tag: str) -> list[list[bytes]]:
    """A token's features at each place in the window. They are remembered, to spare CRFsuite the Python."""
    return [
        [f"w{at}={plain(word)}".encode(), f"p{at}={tag}".encode(), f"f{at}={word_form(word)}".encode()]
        for at in OFFSETS
    ]


if __name__ == "__main__":
    main(*sys.argv[1:])
