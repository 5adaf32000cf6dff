import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import Tree
from strategies import sentences

from nestnp.core.errors import InvalidSentence
from nestnp.core.sentence import Phrase, Sentence

BUS = "(NP (NP (DT the) (NN bus)) (PP (TO to) (NP (NNP York))))"


def test_to_and_from_nltk():
    sentence = Sentence.from_nltk(Tree.fromstring(BUS.replace("(NP (NP", "(NP-SBJ (-NONE- *) (NP")))
    assert sentence.np_spans == {(0, 4), (0, 2), (3, 4)}
    assert sentence.to_nltk() == Tree.fromstring(BUS)


@given(sentences(st.sampled_from(["(", ":)", "12 000", "-LRB-", "-NONE-", "fox"])))
def test_nltk_reads_back_what_it_prints(sentence):
    found = Sentence.from_nltk(Tree.fromstring(str(sentence.to_nltk())))
    assert (found.words, found.phrases, found.tags) == (sentence.words, sentence.phrases, sentence.tags)


def test_trees_that_nltk_users_build():
    chunked = Sentence.from_nltk(Tree("S", [Tree("NP", [("12 000", "CD"), ("owls", "NNS")]), ("(", "(")]))
    assert (chunked.words, chunked.np_spans, chunked.known) == (("12 000", "owls", "("), {(0, 2)}, "minimal")
    assert Sentence.from_nltk(Tree.fromstring("(S (NP the dog) (VP barked))")).multiword_nps == {(0, 2)}
    with pytest.raises(InvalidSentence, match="no words"):
        Sentence.from_nltk(Tree.fromstring("(S (-NONE- *))"))


def test_a_deep_tree_needs_no_recursion():
    deep = Sentence(("a",) * 1500, tuple(Phrase(start, 1500, "NP") for start in range(1499)))
    assert Sentence.from_nltk(deep.to_nltk()).phrases == deep.phrases


def test_dataframe():
    frame = Sentence.from_nltk(Tree.fromstring(BUS)).to_dataframe()
    assert frame["text"].tolist() == ["the bus to York", "the bus", "York"]
    assert frame["parent"].fillna(0).tolist() == [0, 1, 1]
    assert list(Sentence(("Run",)).to_dataframe().columns) == list(frame.columns)
