"""The parts of speech and categories that a `fast` model learns."""

from collections import Counter
from collections.abc import Iterable, Sequence

from nestnp.core.sentence import OTHER, Sentence, Span

Chain = tuple[str, ...]
MOST_LABELS = 120  # rarer ones are learnt only as "some NP" or "some other phrase"


def chains_of(sentence: Sentence) -> dict[Span, Chain]:
    """Each span's labels, outermost first. Whatever counts as an NP is called NP."""
    chains: dict[Span, Chain] = {}
    for phrase in sentence.phrases:
        label = "NP" if phrase.label in sentence.np_labels else phrase.label
        chain = chains.get(phrase.span, ())
        chains[phrase.span] = chain if chain[-1:] == (label,) else (*chain, label)
    return chains


def collect_categories(sentences: Iterable[Sentence], known: Sequence[Chain] = ()) -> tuple[Chain, ...]:
    counts = Counter(chain for s in sentences for chain in chains_of(s).values() if OTHER not in chain)
    common = [chain for chain, _ in counts.most_common(MOST_LABELS)]
    chains = tuple(dict.fromkeys([*known, (), ("NP",), *common]))
    return chains if any(chain and "NP" not in chain for chain in chains) else (*chains, (OTHER,))


def collect_tags(sentences: Iterable[Sentence], known: Sequence[str] = ()) -> tuple[str, ...]:
    counts = Counter(tag for sentence in sentences for tag in sentence.tags if tag)
    return tuple(dict.fromkeys([*known, *(tag for tag, _ in counts.most_common(MOST_LABELS))])) or ("",)
