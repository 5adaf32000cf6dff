"""The parser: text or words in, sentences with their phrases and steps out."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache

from nestnp.core.merge import Constraints
from nestnp.core.sentence import Sentence, Step
from nestnp.core.text import Input, split_text
from nestnp.models.config import ModelConfig
from nestnp.models.decoding import Reading, as_sentence, best_readings, next_readings
from nestnp.models.engine import Batch, Runtime
from nestnp.models.fast import FastBatch
from nestnp.models.paper import PaperBatch, with_pipes

ENGINES: dict[str, Callable[[Runtime, ModelConfig, Sequence[Sequence[str]]], Batch]] = {
    "fast": FastBatch,
    "paper": PaperBatch,
}
SORTED_BATCHES = 8  # how many batches' worth of sentences are sorted by length, to save padding


class Parser:
    """A loaded model. Several threads may use one at once."""

    def __init__(self, runtime: Runtime, config: ModelConfig, name: str, version: str = "") -> None:
        self.runtime, self.config, self.name, self.version = runtime, config, name, version
        self._remembered = lru_cache(maxsize=64)(lambda words: self._encode([words]))

    def __repr__(self) -> str:
        return f"<Parser {self.name}: {self.config.engine} engine, {self.config.language}>"

    def parse(self, text: str, input: Input = "text") -> list[Sentence]:
        """Parse running text, a sentence on each line ("lines"), or lines of words ("tokens")."""
        return list(self.stream(split_text(text, self.config.language, input)))

    def stream(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Parse these sentences' words, in order, reading only a little ahead."""
        for readings in self.stream_readings(sentences):
            yield as_sentence(*readings, self.config, self.name)

    def stream_readings(self, sentences: Iterable[Sentence]) -> Iterator[tuple[Sentence, Reading]]:
        threads = self.runtime.threads
        waiting: deque[Future[list[tuple[Sentence, Reading]]]] = deque()
        pool = ThreadPoolExecutor(threads)
        try:
            for group in _groups(sentences, self.runtime.batch_words * SORTED_BATCHES):
                waiting.append(pool.submit(self._read_group, group))
                while waiting and (waiting[0].done() or len(waiting) > 8 * (threads - 1)):
                    yield from waiting.popleft().result()
            while waiting:
                yield from waiting.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    def reparse(self, sentence: Sentence, constraints: Constraints | None = None) -> Sentence:
        """Parse one sentence under constraints. What the encoder has read of it is remembered."""
        (reading,) = best_readings(self._remembered(sentence.words), [sentence], self.config, constraints)
        return as_sentence(sentence, reading, self.config, self.name)

    def readings(
        self, sentence: Sentence, constraints: Constraints | None = None, count: int = 5
    ) -> list[Sentence]:
        """What `reparse` gives, then the next-best readings: at most `count`, no two with the same NPs."""
        batch = self._remembered(sentence.words)
        (best,) = best_readings(batch, [sentence], self.config, constraints)
        readings = [best, *next_readings(batch, best, count - 1)]
        return [as_sentence(sentence, reading, self.config, self.name) for reading in readings]

    def read_at(self, sentence: Sentence, step: Step) -> str | None:
        """The string that BERT read at this step, if the engine reads one at every step."""
        return " ".join(with_pipes(sentence.words, step.segments)) if self.config.engine == "paper" else None

    def _encode(self, sentences: Sequence[Sequence[str]]) -> Batch:
        return ENGINES[self.config.engine](self.runtime, self.config, sentences)

    def _read_group(self, group: list[Sentence]) -> list[tuple[Sentence, Reading]]:
        order = sorted(range(len(group)), key=lambda index: len(group[index].words))
        readings = []
        for sentences in _groups((group[index] for index in order), self.runtime.batch_words):
            readings += best_readings(self._encode([s.words for s in sentences]), sentences, self.config)
        by_index = dict(zip(order, readings, strict=True))
        return [(sentence, by_index[index]) for index, sentence in enumerate(group)]


def _groups(sentences: Iterable[Sentence], words: int) -> Iterator[list[Sentence]]:
    """Runs of sentences that, padded to their longest, just reach this many words."""
    group: list[Sentence] = []
    longest = 0
    for sentence in sentences:
        group.append(sentence)
        longest = max(longest, len(sentence.words))
        if longest * len(group) >= words:
            yield group
            group, longest = [], 0
    if group:
        yield group
