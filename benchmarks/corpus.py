"""Import, search and paging beside NLTK: python benchmarks/corpus.py FOLDER_OF_PENN_TREES...

Times are CPU seconds. It works in a temporary workspace, and fails if a search's matches differ from NLTK's.
"""

import os
import resource
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from nestnp.core.formats import read_corpus
from nestnp.core.sentence import Node, Sentence
from nestnp.core.workspace.corpora import Corpus, add_corpus
from nestnp.core.workspace.entries import get_entries, list_entries

PIECE = 2000  # trees that NLTK holds at once
Hits = list[tuple[int, int, int]]  # sentence, start and end


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def import_all(paths: list[Path]) -> tuple[float, Corpus, float]:
    sentences = read_corpus(paths, on_invalid=print, on_notice=lambda message: None)
    seconds, corpus = timed(lambda: add_corpus("all", sentences))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, corpus, peak / (1e6 if sys.platform == "darwin" else 1e3)


def nltk_read(paths: list[Path]) -> float:
    import nltk

    nltk.data.path += map(str, paths)
    readers = [nltk.corpus.BracketParseCorpusReader(str(path), r".*\.(mrg|tree|ptb)") for path in paths]
    with open(os.devnull, "w") as sys.stderr:  # noqa: PTH123
        return timed(lambda: sum(1 for reader in readers for _ in reader.parsed_sents()))[0]


def nltk_search(corpus: Corpus, patterns: list[str], start: int) -> list[tuple[float, Hits]]:
    """Only the matching is timed: the normalised trees are built, and the pattern compiled, before it."""
    from nltk import ParentedTree, tgrep

    warnings.simplefilter("ignore")
    places: dict[int, tuple[int, int, int]] = {}

    def tree(number: int, sentence: Sentence, node: Node | int) -> ParentedTree:
        if isinstance(node, int):
            built = ParentedTree(sentence.tags[node], [sentence.words[node]])
        else:
            built = ParentedTree(node.phrase.label, [tree(number, sentence, c) for c in node.children])
        places[id(built)] = (number, *((node, node + 1) if isinstance(node, int) else node.phrase.span))
        return built

    trees = []
    for entry in list_entries(corpus.id, start, start + PIECE):
        root = entry.sentence.nodes[0]
        trees.append(tree(entry.id, entry.sentence, root.children[0] if len(root.children) == 1 else root))
    results = []
    for compiled in map(tgrep.tgrep_compile, patterns):
        seconds, found = timed(partial(list, tgrep.tgrep_nodes(compiled, trees, search_leaves=False)))
        results.append((seconds, [places[id(node)] for nodes in found for node in nodes]))
    return results


def search(corpus: Corpus, pool: ProcessPoolExecutor) -> None:
    from nestnp.core.search.engine import Search
    from nestnp.core.search.examples import EXAMPLES
    from nestnp.core.workspace.index import forests, noun_phrases
    from nestnp.core.workspace.queries import find

    print(f"Indexing, once: {timed(lambda: sum(1 for _ in forests(corpus)))[0]:.1f} s for search, ", end="")
    print(f"{timed(lambda: noun_phrases(corpus))[0]:.1f} s for charts\n")
    patterns = [example.pattern for example in EXAMPLES]
    pieces = list(pool.map(partial(nltk_search, corpus, patterns), range(0, corpus.size, PIECE)))
    print("| Pattern | Matches | nestnp (s) | nltk.tgrep (s) | Times as fast |\n|---|--:|--:|--:|--:|")
    for pattern, theirs in zip(patterns, zip(*pieces, strict=True), strict=True):
        ours, hits = timed(partial(find, corpus, Search(pattern)))
        found = list(hits[["entry", "start", "end"]].itertuples(index=False, name=None))
        if found != [hit for _, piece in theirs for hit in piece]:
            sys.exit(f"The matches of {pattern} differ from NLTK's.")
        other, shown = sum(seconds for seconds, _ in theirs), pattern.replace("|", "\\|")
        print(f"| `{shown}` | {len(found):,} | {ours:.2f} | {other:.1f} | {other / ours:.0f} |")


def paging(corpus: Corpus) -> None:
    """As the page does it: find a sentence among the filter's ids, then read 10. The same 10 in each size."""
    from nestnp.core.workspace.queries import Filter, select

    page = [entry.sentence for entry in list_entries(corpus.id, corpus.size - 10)]
    print("\n| Sentences | Last page (ms) |\n|--:|--:|")
    for size in (corpus.size // 100, corpus.size // 10, corpus.size):
        part = corpus
        if size < corpus.size:
            first = (entry.sentence for entry in islice(list_entries(corpus.id), max(size - 10, 0)))
            part = add_corpus(str(size), [*first, *page])
        ids = select(part, Filter())

        def turn(ids: Any = ids) -> None:
            get_entries(ids[(ids == ids[-10]).argmax() :].tolist())

        print(f"| {part.size:,} | {median(timed(turn)[0] for _ in range(50)) * 1000:.1f} |")


def main(paths: list[Path]) -> None:
    with TemporaryDirectory() as folder:
        os.environ["NESTNP_HOME"] = folder
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
            seconds, corpus, peak = fresh.submit(import_all, paths).result()
            other = fresh.submit(nltk_read, paths).result()
        print(f"{corpus.size:,} sentences, {corpus.words:,} words")
        print(f"Import: {seconds:.1f} s and {peak:.0f} MB at most. NLTK's reading: {other:.1f} s.", end=" ")
        print(f"Ratio: {seconds / other:.2f}")
        with ProcessPoolExecutor(2, get_context("spawn")) as pool:
            search(corpus, pool)
        paging(corpus)


if __name__ == "__main__":
    main([Path(argument).resolve() for argument in sys.argv[1:]])
