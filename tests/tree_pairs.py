"""Gold and predicted trees over the same words."""

from hypothesis import strategies as st

from nestnp.core.formats import read_string
from nestnp.core.sentence import Phrase, Sentence, crosses

WORDS = {"dog": "NN", "the": "DT", "of": "IN", "and": "CC", ",": ",", "(": "-LRB-", "'s": "POS", "ran": "VBD"}
LABELS = ["NP", "NP", "NP", "PP", "S", "VP", "NML", "R"]


def tree(text):
    (sentence,) = read_string(text)
    return sentence


@st.composite
def same_words(draw, count=2):
    words = draw(st.lists(st.sampled_from(list(WORDS)), min_size=1, max_size=9))
    edges = st.integers(0, len(words))
    sides = []
    for _ in range(count):
        phrases = []
        for *ends, label in draw(st.lists(st.tuples(edges, edges, st.sampled_from(LABELS)), max_size=12)):
            span = min(ends), max(ends)
            if span[0] < span[1] and not any(crosses(span, phrase.span) for phrase in phrases):
                phrases.append(Phrase(*span, label))
        tags = [WORDS[word] for word in words] if draw(st.booleans()) else []
        sides.append(Sentence(words, phrases, draw(st.sets(st.integers(0, len(words) - 1))), tags))
    return tuple(sides)
