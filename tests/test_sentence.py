import pytest
from hypothesis import given
from strategies import sentences

from nestnp import NestnpError, Phrase, Sentence
from nestnp.core.formats import read_string


def listed(tree):
    (sentence,) = read_string(tree)
    return [(np.text, np.head, np.depth, np.parent) for np in sentence.noun_phrases]


def test_lists_have_one_word_nps_and_conjuncts_but_not_mere_nouns(tiny_trees):
    assert listed(tiny_trees[0].source.text)[1:] == [
        ("Alice", "Alice", 2, 0),
        ("Ben", "Ben", 2, 0),
        ("the bus to York", "bus", 1, None),
        ("the bus", "bus", 2, 3),
        ("York", "York", 2, 3),
    ]
    assert tiny_trees[0].depth == 2


def test_conjuncts_that_share_a_head_are_not_nps():
    assert listed("(NP (NN oil) (CC and) (NN gas) (NNS prices))") == [
        ("oil and gas prices", "prices", 1, None)
    ]


def test_a_possessive_is_about_its_noun():
    assert listed("(NP (NP (NNP Ben) (POS 's)) (NN hat))") == [
        ("Ben 's hat", "hat", 1, None),
        ("Ben 's", "Ben", 2, 0),
    ]


@given(sentences())
def test_every_np_lies_in_its_parent_and_holds_its_head(sentence):
    nps = sentence.noun_phrases
    assert sentence.np_spans <= {np.span for np in nps}
    for np in nps:
        around = [other for other in nps if other.start <= np.start and np.end <= other.end]
        assert np.depth == len(around)
        assert (None if np.parent is None else nps[np.parent]) == (around[-2] if np.depth > 1 else None)
        assert np.start <= np.head_index < np.end
        assert sentence.text[slice(*np.offsets)] == np.text


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"phrases": (Phrase(0, 2, "NP"), Phrase(1, 3, "VP"))}, "“a b” and “b c” cross"),
        ({"phrases": (Phrase(2, 4, "NP"),)}, "within 3 words"),
        ({"nouns": (3,)}, "outside"),
        ({"tags": ("DT",)}, "3 words but 1 tags"),
        ({"text": "a b"}, "“c” is not in"),
    ],
)
def test_a_sentence_is_validated_when_built(chosen, message):
    with pytest.raises(NestnpError, match=message):
        Sentence(("a", "b", "c"), **chosen)
