"""Hypothesis strategies that several test files share."""

from hypothesis import strategies as st

from nestnp.core.sentence import Phrase, Sentence

WORDS = st.sampled_from(["the", "old", "fox", "of", "York", "and", "ran", ",", ".", "(", ")", "|", "å", "🦊"])
LABELS = st.sampled_from(["NP", "NP", "PP", "VP", "S"])


@st.composite
def sentences(draw, words=WORDS, max_words=12):
    """A sentence with any whole tree: flat, deep, with unary chains and one-word phrases."""
    chosen = draw(st.lists(words, min_size=1, max_size=max_words))
    phrases, todo = [], [(0, len(chosen))]
    while todo:
        start, end = todo.pop()
        needs_phrase = end - start > 1 or len(chosen) == 1
        labels = draw(st.lists(LABELS, min_size=needs_phrase, max_size=2, unique=True))
        phrases += [Phrase(start, end, label) for label in labels]
        if end - start > 1:
            cuts = sorted(draw(st.sets(st.integers(start + 1, end - 1), min_size=1)))
            todo += zip([start, *cuts], [*cuts, end], strict=True)
    tags = tuple(draw(st.sampled_from(["NN", "DT", "VBD"])) for _ in chosen)
    nouns = tuple(index for index, tag in enumerate(tags) if tag == "NN")
    return Sentence(tuple(chosen), tuple(phrases), nouns, tags)
