from dataclasses import replace

import pytest
from hypothesis import given
from tree_pairs import same_words, tree

from nestnp.core.errors import InputError, NestnpError
from nestnp.core.evalb import COLLINS, count_brackets, read_parameters
from nestnp.core.metrics import evaluate
from nestnp.core.sentence import Phrase, Sentence

LOW = tree("(S (VP (VB see) (NP (NP (DT the) (NN man)) (PP (IN with) (NP (DT a) (NN hat))))))")
HIGH = tree("(S (VP (VB see) (NP (DT the) (NN man)) (PP (IN with) (NP (DT a) (NN hat)))))")
PERFECT = (100, 100, 100)


def nps(words, *spans, **fields):
    return Sentence(words.split(), [Phrase(*span, "NP") for span in spans], **fields)


def test_a_missing_outer_np():
    scores = evaluate([LOW], [HIGH])
    assert scores["multiword"] == pytest.approx((100, 200 / 3, 80))
    assert scores["sequence"] == scores["subtree"] == pytest.approx((100, 80, 800 / 9))
    assert scores["tree"] == (100, 0, 0)
    assert scores["brackets"] == pytest.approx((100, 500 / 6, 1000 / 11))


def test_subtree_needs_everything_inside_to_be_right():
    gold = nps("a window with a frame", (0, 5), (0, 2), (3, 5), nouns=[1, 4])
    predicted = nps("a window with a frame", (0, 5), (0, 3), (3, 5), nouns=[1, 4])
    scores = evaluate([gold], [predicted])
    assert (scores["sequence"].f1, scores["subtree"].f1, scores["tree"].f1) == (80, 60, 0)


def test_multiword_is_pooled_and_the_rest_are_averaged_over_sentences():
    empty = nps("oh")
    scores = evaluate([LOW, empty], [HIGH, empty])
    assert scores["multiword"].f1 == 80
    assert scores["sequence"].f1 == pytest.approx((800 / 9 + 100) / 2)
    assert scores["tree"].f1 == 50


def test_nouns_are_left_out_where_the_gold_has_no_parts_of_speech():
    gold = tree("[S [NP the dog] [VP barked]]")
    predicted = tree("(S (NP (DT the) (NN dog)) (VP (VBD barked)))")
    assert set(evaluate([gold], [predicted]).values()) == {PERFECT}


@pytest.mark.parametrize(
    ("span", "precision"),
    [((0, 5), 100), ((0, 3), 100), ((2, 5), 100), ((5, 7), 200 / 3)],
)
def test_a_larger_np_is_no_error_against_minimal_gold(span, precision):
    words = "the man with a hat ran off"
    gold = nps(words, (0, 2), (3, 5), known="minimal")
    scores = evaluate([gold], [nps(words, (0, 2), (3, 5), span)])
    assert scores["multiword"][:2] == pytest.approx((precision, 100))
    assert "brackets" not in scores


def test_an_np_that_cuts_a_minimal_np_is_an_error():
    gold = nps("the man with a hat", (0, 2), (3, 5), known="minimal")
    assert evaluate([gold], [nps("the man with a hat", (0, 2), (0, 4))])["multiword"].precision == 50


def test_words_without_annotation_are_not_gold():
    bare = nps("the cat", known="nothing")
    assert evaluate([LOW, bare], [LOW, nps("the cat", (0, 2))])["multiword"] == PERFECT
    with pytest.raises(NestnpError, match="nothing to score"):
        evaluate([bare], [bare])


def test_the_labels_that_the_gold_counts_also_count_in_the_predictions():
    sentence = tree("(S (DP (DT the) (NN dog)) (VP (VBD ran)))")
    gold = replace(sentence, np_labels=frozenset({"DP"}))
    assert evaluate([gold], [sentence])["multiword"] == PERFECT


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([LOW, nps("see the men with a hat")], "Sentence 2 differs.*Word 3 is “man” in the gold and “men”"),
        ([LOW, nps("see the man")], "Sentence 2 differs.*Word 4 is “with” in the gold and missing"),
        ([LOW], "Sentence 2 is in the gold but not in the predictions: “see the man"),
        ([LOW, LOW, LOW], "Sentence 3 is in the predictions but not in the gold"),
    ],
)
def test_different_sentences_are_never_scored(predicted, message):
    with pytest.raises(NestnpError, match=message):
        evaluate([LOW, LOW], predicted)


@given(same_words())
def test_swapping_the_sides_swaps_precision_and_recall(pair):
    there, back = evaluate(pair[:1], pair[1:]), evaluate(pair[1:], pair[:1])
    for name in ("multiword", "sequence", "subtree", "tree"):
        assert there[name] == (back[name].recall, back[name].precision, back[name].f1)
    assert there["tree"].f1 <= there["subtree"].f1 <= there["sequence"].f1
    assert set(evaluate(pair[:1], pair[:1]).values()) == {PERFECT}


@pytest.mark.parametrize(
    ("predicted", "counts"),
    [
        ("(S (NP (PRP We)) (VP (VBD gave) (ADVP (RB up)) (. .)))", (4, 4, 4)),
        ("(TOP (S (NP (PRP We)) (VP (VBD gave) (PRT (RP up)))) (. .))", (4, 4, 4)),
        ("(S (NP (NP (PRP We))) (VP (VBD gave) (PRT (RP up))) (. .))", (4, 4, 5)),
        ("(S (NP (PRP We)) (VP (VBD gave) (PP (IN up))) (X (. .)))", (3, 4, 4)),
    ],
)
def test_collins_parameters(predicted, counts):
    gold = tree("(S (NP-SBJ (PRP We)) (VP (VBD gave) (PRT (RP up)) (NP (-NONE- *))) (. .))")
    assert count_brackets(gold, tree(predicted)) == counts


def test_an_apostrophe_tagged_in_two_ways_is_scored_over_the_same_words():
    possessive = tree("(NP (NP (DT the) (NNS twins) (POS ')) (NN room))")
    quote = tree("(NP (NP (DT the) (NNS twins) ('' ')) (NN room))")
    assert (
        evaluate([possessive], [quote])["brackets"] == evaluate([quote], [possessive])["brackets"] == PERFECT
    )


def test_punctuation_is_left_out_of_brackets_without_parts_of_speech():
    assert count_brackets(tree("[S [NP Owls] [VP hunt] .]"), tree("[S [NP Owls] [VP hunt .]]")) == (3, 3, 3)


def test_brackets_need_categories():
    plain = [phrase if phrase.label == "NP" else phrase._replace(label="R") for phrase in LOW.phrases]
    fragment = tree("(NP (DT a) (NN fox))")
    assert "brackets" not in evaluate([LOW, fragment], [replace(LOW, phrases=plain), fragment])
    assert evaluate([fragment], [fragment])["brackets"] == PERFECT


def test_a_parameter_file_replaces_the_collins_parameters():
    gold, predicted = tree("(S (A (X It) (X is)) (. .))"), tree("(S (B (X it) (X is)) (. .))")
    for text, f1 in [("", 50), ("EQ_LABEL B A", 100), ("LABELED 0", 100), ("DELETE_LABEL S", 0)]:
        parameters = read_parameters(f"## a comment\n\nMAX_ERROR 10\nEQ_WORD It it\n{text}")
        assert evaluate([gold], [predicted], parameters)["brackets"].f1 == f1
    with pytest.raises(NestnpError, match="Word 1"):
        evaluate([gold], [predicted], COLLINS)


@pytest.mark.parametrize("line", ["DELETE TOP", "EQ_LABEL A", "LABELED yes"])
def test_a_bad_parameter_is_named_with_its_line(line):
    with pytest.raises(InputError, match=rf"my\.prm, line 2: .*{line.split()[0]}"):
        read_parameters(f"DEBUG 0\n{line}", "my.prm")
