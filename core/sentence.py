"""The sentence type that every reader, model and page shares."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Literal, NamedTuple

from nestnp.core.errors import InvalidSentence

if TYPE_CHECKING:
    import nltk
    import pandas

    from nestnp.core.noun_phrases import NounPhrase

Span = tuple[int, int]  # end exclusive
Tag = Literal["NP", "R", "D"]
# How much the annotation says: every phrase, every NP, minimal NPs only (IOB2), or words alone.
Known = Literal["tree", "nps", "minimal", "nothing"]

TAGS: tuple[Tag, Tag, Tag] = ("NP", "R", "D")
OTHER = "R"  # the label of a phrase that is not an NP and has no known category
NOUN_TAGS = frozenset({"NN", "NNS", "NNP", "NNPS", "PRP", "PM", "PN", "NOUN", "PROPN"})


class Phrase(NamedTuple):
    start: int
    end: int
    label: str
    confidence: float | None = None  # a model's probability that the phrase is right

    @property
    def span(self) -> Span:
        return self.start, self.end


class Step(NamedTuple):
    """One round of merging. Pipe `i` stands between segments `i` and `i + 1`."""

    segments: tuple[Span, ...]
    pipes: tuple[Tag, ...]  # as applied
    probabilities: Sequence[Sequence[float]] | None = None  # as the model gave them, in the order of TAGS
    forced: bool = False

    def merges(self) -> Iterator[tuple[Span, Tag]]:
        """The phrases that this step builds."""
        for first, last in runs(self.pipes):
            yield (self.segments[first][0], self.segments[last][1]), self.pipes[first]


class Source(NamedTuple):
    """The sentence as its file had it, with function tags, traces, lemmas, features and comments."""

    format: str
    text: str


@dataclass(frozen=True)
class Node:
    """A view of the phrases as a tree. A child is a node or a word's index."""

    phrase: Phrase
    children: list["Node | int"] = field(default_factory=list)


@dataclass(frozen=True, repr=False)
class Sentence:
    """Words and the phrases over them. Immutable: change one with `dataclasses.replace`.

    Phrases never cross. They are kept in reading order, outermost first, and a unary chain is several
    phrases with one span. A word that is an NP by itself is always among the nouns.
    """

    words: tuple[str, ...]
    phrases: tuple[Phrase, ...] = ()
    nouns: tuple[int, ...] = ()
    tags: tuple[str, ...] = ()  # parts of speech: none, or one a word ("" where unknown)
    text: str = ""  # by default, the words joined by spaces
    offsets: tuple[Span, ...] = ()  # code points in `text`
    id: str = "1"
    document: str = ""
    genre: str = ""
    start: int = 0  # where `text` starts in the running text that it was cut from
    steps: tuple[Step, ...] = ()
    known: Known = "tree"
    nouns_known: bool = True
    heads: tuple[int, ...] = ()  # each word's dependency head, -1 for the root, if the source has them
    np_labels: frozenset[str] = frozenset({"NP"})
    source: Source | None = None
    model: str = ""  # the model that made this tree; empty for gold

    def __post_init__(self) -> None:
        phrases = tuple(sorted(self.phrases, key=lambda phrase: (phrase.start, -phrase.end)))
        alone = (p.start for p in phrases if p.end - p.start == 1 and p.label in self.np_labels)
        tidy = {
            "words": tuple(self.words),
            "phrases": phrases,
            "nouns": tuple(sorted({*self.nouns, *alone})),
            "tags": tuple(self.tags),
            "text": self.text or " ".join(self.words),
            "offsets": tuple(self.offsets) or _find_offsets(self.words, self.text),
        }
        for name, value in tidy.items():
            object.__setattr__(self, name, value)
        self._validate()

    def _validate(self) -> None:
        length = len(self.words)
        if not length or not all(self.words):
            raise InvalidSentence("A sentence needs at least one word, and no word may be empty.")
        for name in ("offsets", "tags", "heads"):
            if (count := len(getattr(self, name))) not in (0, length):
                raise InvalidSentence(f"There are {length} words but {count} {name}.")
        if not all(0 <= start <= end <= len(self.text) for start, end in self.offsets):
            raise InvalidSentence("A word's offsets lie outside the text.")
        for start, end, label, _ in self.phrases:
            if not (0 <= start < end <= length and label):
                raise InvalidSentence(f"Phrase {start}-{end} needs a label and a span within {length} words.")
        if self.nouns and not 0 <= self.nouns[0] <= self.nouns[-1] < length:
            raise InvalidSentence(f"A noun's index lies outside the {length} words.")
        if pair := first_crossing(phrase.span for phrase in self.phrases):
            first, second = (self.text_of(span) for span in pair)
            raise InvalidSentence(f"The phrases “{first}” and “{second}” cross. Phrases must nest.")

    def __repr__(self) -> str:
        return f"<Sentence {self.id}: {self.text!r}>"

    def text_of(self, span: Span) -> str:
        return self.text[self.offsets[span[0]][0] : self.offsets[span[1] - 1][1]]

    @cached_property
    def np_spans(self) -> frozenset[Span]:
        """Every span with an NP node, those of one word included."""
        return frozenset(phrase.span for phrase in self.phrases if phrase.label in self.np_labels)

    @cached_property
    def multiword_nps(self) -> frozenset[Span]:
        return frozenset(span for span in self.np_spans if span[1] - span[0] > 1)

    @cached_property
    def merges(self) -> dict[Span, Tag]:
        """What the merge loop has to build: one tag for each span of two words or more."""
        spans = (phrase.span for phrase in self.phrases if phrase.end - phrase.start > 1)
        return {span: "NP" if span in self.np_spans else "R" for span in spans}

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """A nameless root over the whole sentence, then one node for each phrase, parents first."""
        nodes = [Node(Phrase(0, len(self.words), "")), *map(Node, self.phrases)]
        path, following = [nodes[0]], 1
        for word in range(len(self.words)):
            while path[-1].phrase.end <= word:
                path.pop()
            while following < len(nodes) and nodes[following].phrase.start == word:
                path[-1].children.append(nodes[following])
                path.append(nodes[following])
                following += 1
            path[-1].children.append(word)
        return tuple(nodes)

    @cached_property
    def noun_phrases(self) -> tuple["NounPhrase", ...]:
        """Every NP with its head, depth and parent, in reading order, outermost first."""
        from nestnp.core.noun_phrases import list_noun_phrases

        return list_noun_phrases(self)

    @property
    def depth(self) -> int:
        from nestnp.core.noun_phrases import listed_nps

        return max(listed_nps(self).values(), default=0)

    def to_dataframe(self) -> "pandas.DataFrame":
        """One row for each NP."""
        from nestnp.core import interop

        return interop.to_dataframe(self)

    def to_nltk(self) -> "nltk.Tree":
        from nestnp.core import interop

        return interop.to_nltk(self)

    @staticmethod
    def from_nltk(tree: "nltk.Tree") -> "Sentence":
        from nestnp.core import interop

        return interop.from_nltk(tree)

    def _repr_svg_(self) -> str:
        from nestnp.core.drawing import tree_svg

        return tree_svg(self)


def runs(pipes: Sequence[str]) -> Iterator[Span]:
    """The first and last segment of each run of removed pipes."""
    first = None
    for index, tag in enumerate((*pipes, "D")):
        if tag != "D" and first is None:
            first = index
        elif tag == "D" and first is not None:
            yield first, index
            first = None


def crosses(a: Span, b: Span) -> bool:
    return a[0] < b[0] < a[1] < b[1] or b[0] < a[0] < b[1] < a[1]


def first_crossing(spans: Iterable[Span]) -> tuple[Span, Span] | None:
    path: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        while path and path[-1][1] <= span[0]:
            path.pop()
        if path and path[-1][1] < span[1]:
            return path[-1], span
        path.append(span)
    return None


def _find_offsets(words: Sequence[str], text: str) -> tuple[Span, ...]:
    if not text:
        starts = accumulate((len(word) + 1 for word in words), initial=0)
        return tuple((start, start + len(word)) for start, word in zip(starts, words, strict=False))
    offsets, end = [], 0
    for word in words:
        if (start := text.find(word, end)) < 0:
            raise InvalidSentence(f"The word “{word}” is not in the sentence's text.")
        end = start + len(word)
        offsets.append((start, end))
    return tuple(offsets)
