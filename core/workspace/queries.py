"""Filter, search and count a stored corpus. Hits are a table of entry, start, end and label."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from nestnp.core.batches import batched
from nestnp.core.formats.labels import ROOTS, category
from nestnp.core.search import Match
from nestnp.core.search.engine import Search
from nestnp.core.search.forest import Forest, Ints
from nestnp.core.search.names import named
from nestnp.core.search.syntax import Text
from nestnp.core.workspace.corpora import Corpus
from nestnp.core.workspace.entries import get_entries
from nestnp.core.workspace.index import Progress, forests, noun_phrases, outline, unwatched


class Filter(NamedTuple):
    document: str | None = None
    genre: str | None = None
    words: str = ""  # in a row, in any case
    length: tuple[int, int] | None = None  # the least and the most
    depth: tuple[int, int] | None = None


def select(corpus: Corpus, only: Filter, progress: Progress = unwatched) -> Ints:
    """The ids of the sentences that pass, in order."""
    table = outline(corpus)
    for column, value in (("document", only.document), ("genre", only.genre)):
        if value is not None:
            table = table[table[column] == value]
    if only.length:
        table = table[table["length"].between(*only.length)]
    if words := only.words.split():
        found = [ids[_trees_with(forest, words)] for ids, forest in forests(corpus, progress=progress)]
        table = table[table.index.isin(np.concatenate(found))]
    if only.depth:
        depths = noun_phrases(corpus, progress).groupby("entry")["depth"].max()
        table = table[depths.reindex(table.index, fill_value=0).between(*only.depth)]
    return table.index.to_numpy()


def find(corpus: Corpus, search: Search, progress: Progress = unwatched) -> pd.DataFrame:
    """The hits of a search, in reading order."""
    blocks = []
    for ids, forest in forests(corpus, search.pattern.traces, progress):
        nodes = search.nodes(forest)
        labels = np.array(forest.names_of(nodes), dtype=object)
        blocks.append((ids[forest.tree[nodes]], *forest.spans(nodes), labels))
    columns = map(np.concatenate, zip(*blocks, strict=True))
    return _in_order(
        corpus, pd.DataFrame(dict(zip(("entry", "start", "end", "label"), columns, strict=True)))
    )


def to_matches(hits: pd.DataFrame) -> Iterator[tuple[int, Match]]:
    """Each hit's entry id, and the hit with its sentence."""
    rows = hits[["entry", "start", "end", "label"]].itertuples(index=False)
    for batch in batched(rows):
        sentences = {entry.id: entry.sentence for entry in get_entries(list({row[0] for row in batch}))}
        yield from ((id, Match(sentences[id], *rest)) for id, *rest in batch if id in sentences)


def phrases_of(corpus: Corpus, hits: pd.DataFrame) -> pd.Series:
    """Each hit's words, in lower case."""
    ordered = hits.sort_values("entry")
    return pd.Series(list(_texts(corpus, ordered)), ordered.index, dtype="string").reindex(hits.index)


def heads_of(corpus: Corpus, hits: pd.DataFrame, progress: Progress = unwatched) -> pd.Series:
    """Each hit's head in lower case, as `Match.head` has it: an NP's head, a single word, or else nothing."""
    heads = hits.merge(noun_phrases(corpus, progress), "left", ["entry", "start", "end"])["head"]
    single = phrases_of(corpus, hits[hits["end"] - hits["start"] == 1])
    return heads.set_axis(hits.index).map(str.lower, "ignore").astype("string").fillna(single).fillna("")


def phrase_labels(corpus: Corpus, progress: Progress = unwatched) -> list[str]:
    """The categories of the corpus's phrases, the commonest first."""
    counts: Counter[str] = Counter()
    for _, forest in forests(corpus, progress=progress):
        phrases = forest.name[~forest.is_token & (forest.name < len(forest.labels))]
        for label, count in zip(forest.labels, np.bincount(phrases).tolist(), strict=False):
            counts[category(label)] += count
    return [label for label, count in counts.most_common() if count and label not in ROOTS]


def as_hits(corpus: Corpus, nps: pd.DataFrame) -> pd.DataFrame:
    return _in_order(corpus, nps[["entry", "start", "end"]].assign(label="NP"))


def _in_order(corpus: Corpus, hits: pd.DataFrame) -> pd.DataFrame:
    places = outline(corpus).index.get_indexer(hits["entry"])
    return hits.iloc[np.argsort(places, kind="stable")].reset_index(drop=True)


def _texts(corpus: Corpus, hits: pd.DataFrame) -> Iterator[str]:
    """The hits must be sorted by entry."""
    table = hits[["entry", "start", "end"]].to_numpy()
    for ids, forest in forests(corpus):
        rows = table[slice(*np.searchsorted(table[:, 0], [ids[0], ids[-1] + 1]))] if len(ids) else table[:0]
        words = forest.names_of(forest.word_nodes) if len(rows) else []
        first = np.searchsorted(forest.word_nodes, forest.roots[np.searchsorted(ids, rows[:, 0])])
        spans = (rows[:, 1:] + first[:, None]).tolist()
        yield from (" ".join(words[start:end]).lower() for start, end in spans)


def _trees_with(forest: Forest, words: list[str]) -> Ints:
    nodes = forest.word_nodes
    starts = np.arange(len(nodes) - len(words) + 1)
    for place, word in enumerate(words):
        fits = named(forest, Text(word, ignore_case=True), lambda: None)
        starts = starts[fits[nodes[starts + place]]]
    trees = forest.tree[nodes[starts]]
    return trees[trees == forest.tree[nodes[starts + len(words) - 1]]]
