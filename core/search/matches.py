"""Search any sentences, and lay out what was found."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nestnp.core.batches import batched
from nestnp.core.limits import MAX_SEARCH_SECONDS
from nestnp.core.search.engine import Search
from nestnp.core.search.forest import Forest, plant
from nestnp.core.search.trees import tree_of
from nestnp.core.sentence import Sentence

CONCORDANCE = (
    "document",
    "genre",
    "sentence",
    "label",
    "left",
    "match",
    "right",
    "head",
    "start",
    "end",
    "model",
)


class Match(NamedTuple):
    sentence: Sentence
    start: int
    end: int  # equal to `start` for an empty element
    label: str  # with its function tags; or the word, if a word matched

    @property
    def text(self) -> str:
        return " ".join(self.sentence.words[self.start : self.end])

    @property
    def marked(self) -> str:
        """The label and the words, or only one of them where a word or an empty element matched."""
        return self.label if self.text in ("", self.label) else f"{self.label} {self.text}"

    @property
    def head(self) -> str:
        """The head of an NP, or a single word itself. Other phrases have none."""
        if self.end - self.start == 1:
            return self.text
        return next((np.head for np in self.sentence.noun_phrases if np.span == (self.start, self.end)), "")

    def context(self, width: int | None = None) -> tuple[str, str]:
        """The words to the left and to the right."""
        words, width = self.sentence.words, width or len(self.sentence.words)
        return " ".join(words[: self.start][-width:]), " ".join(words[self.end :][:width])


def search(
    pattern: str, sentences: Iterable[Sentence], time_limit: float = MAX_SEARCH_SECONDS
) -> Iterator[Match]:
    """Each matching node, lazily and in reading order. A faulty pattern raises PatternError at once."""
    return _matches(Search(pattern, time_limit), sentences)


def count(pattern: str, sentences: Iterable[Sentence], time_limit: float = MAX_SEARCH_SECONDS) -> int:
    engine = Search(pattern, time_limit)
    forests = (_forest(batch, engine, engine.pattern.annotation) for batch in batched(sentences))
    return sum(len(engine.nodes(forest)) for forest in forests)


def concordance(matches: Iterable[Match]) -> Iterator[tuple[str | int, ...]]:
    """Rows for the columns of CONCORDANCE. `model` is empty for gold trees."""
    for match in matches:
        sentence, (left, right) = match.sentence, match.context()
        place = (sentence.document, sentence.genre, sentence.id, match.label)
        yield (*place, left, match.text, right, match.head, match.start, match.end, sentence.model)


def frequencies(strings: Iterable[str]) -> list[tuple[str, int]]:
    """The commonest first, without regard to case."""
    counts = Counter(map(str.lower, filter(None, strings)))
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _matches(engine: Search, sentences: Iterable[Sentence]) -> Iterator[Match]:
    for batch in batched(sentences):
        if not engine.pattern.annotation:  # then only the hits' labels need it
            plain = _forest(batch, engine, annotation=False)
            batch = [batch[tree] for tree in dict.fromkeys(plain.tree[engine.nodes(plain)].tolist())]
        forest = _forest(batch, engine, annotation=True)
        nodes = engine.nodes(forest)
        found = (batch[tree] for tree in forest.tree[nodes].tolist())
        starts, ends = forest.spans(nodes)
        yield from map(Match, found, starts.tolist(), ends.tolist(), forest.names_of(nodes))


def _forest(sentences: list[Sentence], engine: Search, annotation: bool) -> Forest:
    return plant([tree_of(sentence, engine.pattern.traces, annotation) for sentence in sentences])
