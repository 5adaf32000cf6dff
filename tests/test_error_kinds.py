from dataclasses import replace

import pytest
from hypothesis import given
from tree_pairs import same_words, tree

from nestnp.core import results
from nestnp.core.error_kinds import Kind, find_errors
from nestnp.core.gold_errors import find_variations
from nestnp.core.metrics import evaluate

EXAMPLES = [
    (
        Kind.PP,
        "[VP saw [NP [NP the man] [PP with [NP a hat]]]]",
        "[VP saw [NP the man] [PP with [NP a hat]]]",
    ),
    (
        Kind.PP,
        "[VP put [NP [NP a jar] [PP of [NP plum jam]]] [PP on [NP the shelf]]]",
        "[VP put [NP [NP a jar] [PP of [NP [NP plum jam] [PP on [NP the shelf]]]]]]",
    ),
    (
        Kind.COORDINATION,
        "[NP [NP [NP a cup] [PP of [NP green tea]]] and [NP a bun]]",
        "[NP [NP a cup] [PP of [NP [NP green tea] and [NP a bun]]]]",
    ),
    (Kind.COORDINATION, "[NP old men and women]", "[NP [NP old men] and [NP women]]"),
    (
        Kind.RELATIVE,
        "[NP [NP [NP the son] [PP of [NP the cook]]] [SBAR who left]]",
        "[NP [NP the son] [PP of [NP [NP the cook] [SBAR who left]]]]",
    ),
    (
        Kind.NONFINITE,
        "[VP saw [NP [NP a girl] [VP riding home]]]",
        "[VP saw [NP a girl] [VP riding home]]",
    ),
    (
        Kind.APPOSITION,
        "[VP met [NP [NP Ann] , [NP my neighbour]]]",
        "[VP met [NP Ann] , [NP my neighbour]]",
    ),
    (
        Kind.PARENTHETICAL,
        "(VP (VB use) (NP (NP (DT the) (NN unit)) (-LRB- -LRB-) (NP (NN DU)) (-RRB- -RRB-)))",
        "(VP (VB use) (NP (DT the) (NN unit)) (-LRB- -LRB-) (NP (NN DU)) (-RRB- -RRB-))",
    ),
    (
        Kind.MODIFIER,
        "(VP (VB eat) (NP (RB only) (DT the) (NN crust)))",
        "(VP (VB eat) (ADVP (RB only)) (NP (DT the) (NN crust)))",
    ),
    (
        Kind.POSSESSIVE,
        "(NP (NP (NP (DT the) (NN king)) (POS 's)) (NN cat))",
        "(NP (NP (DT the) (NN king) (POS 's)) (NN cat))",
    ),
    (Kind.INNER, "[NP the [NML ice cream] van]", "[NP the [NP ice cream] van]"),
    (Kind.INNER, "[NP the ice cream van]", "[NP the [NP ice cream] van]"),
    (Kind.INNER, "[NP the big ice cream van]", "[NP the [NML big [NP ice cream]] van]"),
    (Kind.PUNCTUATION, "[VP likes [NP tea] !]", "[VP likes [NP tea !]]"),
    (Kind.CATEGORY, "[VP is [ADJP two years]]", "[VP is [NP two years]]"),
    (Kind.PUNCTUATION, "[FRAG [NP no way] !]", "[FRAG [NP no way !]]"),
    (Kind.BOUNDARY, "[VP gave [NP the dog] [NP biscuits]]", "[VP gave [NP the dog biscuits]]"),
    (Kind.OTHER, "[S well [NP you know] then]", "[S well you know then]"),
]


@pytest.mark.parametrize(("kind", "first", "second"), EXAMPLES)
def test_one_mistake_is_one_error_of_its_kind_either_way_round(kind, first, second):
    for gold, predicted in [(first, second), (second, first)]:
        assert [error.kind for error in find_errors(tree(gold), tree(predicted))] == [kind]


@pytest.mark.parametrize(("kind", "gold", "predicted"), EXAMPLES[:7])
def test_kinds_need_no_categories_in_the_prediction(kind, gold, predicted):
    predicted = tree(predicted)
    plain = [phrase if phrase.label == "NP" else phrase._replace(label="R") for phrase in predicted.phrases]
    assert [error.kind for error in find_errors(tree(gold), replace(predicted, phrases=plain))] == [kind]


@given(same_words())
def test_each_wrong_np_is_in_exactly_one_error(pair):
    gold, predicted = (side.multiword_nps for side in pair)
    errors = find_errors(*pair)
    assert sorted(span for error in errors for span in error.missing) == sorted(gold - predicted)
    assert sorted(span for error in errors for span in error.extra) == sorted(predicted - gold)


def test_a_kind_costs_what_fixing_it_gains():
    gold, predicted = ([tree(example[side]) for example in EXAMPLES] for side in (1, 2))
    costs = results.costs(list(map(results.assess, gold, predicted)))
    assert [cost.f1 for cost in costs] == sorted((cost.f1 for cost in costs), reverse=True)
    assert {cost.kind for cost in costs} == set(Kind)
    for cost in costs:
        fixed = [g if e[0] == cost.kind else p for e, g, p in zip(EXAMPLES, gold, predicted, strict=True)]
        gain = evaluate(gold, fixed)["multiword"].f1 - evaluate(gold, predicted)["multiword"].f1
        assert cost.f1 == pytest.approx(gain)


def test_a_case_shows_both_bracketings_and_the_models_confidence():
    predicted = tree(EXAMPLES[0][1])
    predicted = replace(predicted, phrases=[phrase._replace(confidence=0.95) for phrase in predicted.phrases])
    (case,) = results.assess(tree(EXAMPLES[0][2]), predicted).cases
    assert case[1:] == ("saw [the man] with [a hat]", "saw [[the man] with [a hat]]", 0.95)


def readings(*texts):
    found = find_variations([tree(text) for text in texts])
    return [[(text, [place.sentence for place in places]) for text, places in v.readings] for v in found]


def test_an_np_bracketed_in_two_ways_is_reported_once_at_its_smallest():
    flat = "[NP [NP a map] [PP of [NP the Lake Erie shore]]]"
    nested = "[NP [NP A map] [PP of [NP [NP the Lake Erie] shore]]]"
    inner = [("[the Lake Erie shore]", [1, 2]), ("[[the Lake Erie] shore]", [0])]
    assert readings(nested, flat, flat) == [inner]


def test_words_that_are_an_np_only_sometimes_need_the_same_neighbours():
    phrase, words = "[S see [NP page two] below]", "[S see page two below]"
    assert readings(phrase, words) == [[("see [page two] below", [0]), ("see page two below", [1])]]
    assert readings(phrase, "[S they page two doctors]", phrase) == []
