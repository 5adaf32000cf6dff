from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import sentences

from nestnp import Constraints, NestnpError
from nestnp.core.merge import Merge, bracket_pairs
from nestnp.core.oracle import oracle_steps
from nestnp.core.sentence import first_crossing

KEEP = (0.1, 0.1, 0.8)


def run_at_random(merge, seed):
    random = Random(seed)
    while not merge.done:
        rows = [[random.random() ** 3 for _ in range(3)] for _ in merge.segments[1:]]
        merge.advance([[value / sum(row) for value in row] for row in rows])
    return merge


def test_the_oracle_takes_the_papers_steps(tiny_trees):
    pipes = [" ".join(step.pipes) for step in oracle_steps(tiny_trees[0])]
    assert pipes == ["NP NP D D NP D R", "D D NP", "D R", "R"]


def test_shortest_first_leaves_longer_phrases_for_later(tiny_trees):
    assert oracle_steps(tiny_trees[0], "shortest")[0].pipes == ("D", "D", "D", "D", "NP", "D", "R")


@given(sentences(), st.sampled_from(["ready", "shortest"]))
def test_the_oracles_steps_rebuild_any_tree(sentence, order):
    built = [merge for step in oracle_steps(sentence, order) for merge in step.merges()]
    assert sorted(built) == sorted(sentence.merges.items())


def test_a_run_is_labelled_by_summed_log_probabilities():
    merge = Merge(4)
    merge.advance([(0.5, 0.45, 0.05), (0.5, 0.45, 0.05), (0.01, 0.9, 0.09)])
    assert merge.built == {(0, 4): "R"}
    assert merge.steps[0].pipes == ("R", "R", "R")
    assert merge.steps[0].probabilities[0] == (0.5, 0.45, 0.05)


def test_when_every_pipe_is_kept_the_likeliest_is_forced():
    merge = Merge(3)
    merge.advance([KEEP, (0.3, 0.1, 0.6)])
    assert (merge.steps[0].pipes, merge.steps[0].forced, merge.done) == (("D", "NP"), True, False)


def test_the_papers_rule_stops_with_a_forest():
    merge = Merge(3, force=False)
    merge.advance([KEEP, KEEP])
    assert (merge.done, merge.built, merge.steps[0].forced) == (True, {}, False)


@given(sentences(), st.data(), st.booleans(), st.booleans(), st.integers(0, 999))
def test_no_constraint_is_ever_broken(sentence, data, force, only, seed):
    length = len(sentence.words)
    required = {span: tag for span, tag in sentence.merges.items() if data.draw(st.booleans())}
    nps = {span for span, tag in required.items() if tag == "NP"}
    spans = [(start, end) for start in range(length) for end in range(start + 2, length + 1)]
    banned = {span for span in spans if span not in nps and data.draw(st.booleans())}
    places = st.tuples(st.integers(0, 3), st.integers(1, length))
    pipes = data.draw(st.dictionaries(places, st.sampled_from(["NP", "R", "D"]), max_size=4))
    constraints = Constraints(nps, required.keys() - nps, banned, only, pipes)
    merge = run_at_random(Merge(length, constraints, force=force, pairs=bracket_pairs(sentence.words)), seed)
    built_nps = {span for span, tag in merge.built.items() if tag == "NP"}
    assert required.items() <= merge.built.items()
    assert not built_nps & banned
    assert not only or built_nps == nps
    assert first_crossing(merge.built) is None
    assert not force or merge.segments == ((0, length),)


@given(st.integers(2, 12), st.integers(0, 999), st.data(), st.sampled_from(["NP", "R", "D"]))
def test_a_given_tag_is_applied_and_earlier_steps_stay(length, seed, data, tag):
    first = run_at_random(Merge(length), seed)
    step = data.draw(st.integers(0, len(first.steps) - 1))
    pipe = data.draw(st.integers(0, len(first.steps[step].pipes) - 1))
    changed = run_at_random(first.branch(step, {(step, first.steps[step].segments[pipe + 1][0]): tag}), seed)
    assert changed.steps[:step] == first.steps[:step]
    assert changed.steps[step].pipes[pipe] == tag
    assert changed.segments == ((0, length),)


@given(st.lists(st.sampled_from("()[]a"), min_size=2, max_size=12), st.integers(0, 999))
def test_no_np_holds_half_a_pair_of_parentheses(words, seed):
    pairs = bracket_pairs(words)
    merge = run_at_random(Merge(len(words), pairs=pairs), seed)
    for start, end in (span for span, tag in merge.built.items() if tag == "NP"):
        assert all((left in range(start, end)) == (right in range(start, end)) for left, right in pairs)


def test_a_run_goes_ahead_without_its_lone_parenthesis():
    merge, as_np = Merge(6, pairs=[(2, 4)]), (0.8, 0.1, 0.1)  # the unit ( DU ) failed
    merge.advance([as_np, as_np, as_np, KEEP, KEEP])
    merge.advance([as_np, as_np, KEEP, KEEP])
    assert merge.built == {(0, 2): "NP", (0, 5): "NP"}


def test_only_matching_brackets_pair_up():
    assert bracket_pairs(["1", ")", "(", "a", "[", "b", "]", ")", "("]) == [(4, 6), (2, 7)]


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"np": {(0, 2)}, "not_np": {(0, 2)}}, "cannot both"),
        ({"np": {(0, 2), (1, 3)}}, "cross"),
        ({"np": {(2, 9)}}, "outside"),
    ],
)
def test_impossible_constraints_are_refused(chosen, message):
    with pytest.raises(NestnpError, match=message):
        Merge(4, Constraints(**chosen))
