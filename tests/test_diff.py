from dataclasses import replace
from functools import cache
from itertools import combinations, groupby, pairwise, product

import pytest
from hypothesis import given
from tree_pairs import same_words, tree

from nestnp.core.diff import diff, first_wrong_step, judge_step, repair, steps_of
from nestnp.core.merge import Merge
from nestnp.core.metrics import score_sentence
from nestnp.core.sentence import Phrase, Sentence, first_crossing

GOLD = tree("[S [NP I] [VP saw [NP [NP the man] [PP with [NP a hat]]]]]")
WORDS = tuple(pairwise(range(8)))


def apply(segments, pipes):
    """The segments after a step, and the tags in each phrase that it builds."""
    built, cuts, pipe = {}, [0], 0
    for removed, group in groupby(pipes, lambda tag: tag != "D"):
        tags = list(group)
        if removed:
            built[segments[pipe][0], segments[pipe + len(tags)][1]] = set(tags)
        else:
            cuts += [segments[index][1] for index in range(pipe, pipe + len(tags))]
        pipe += len(tags)
    return tuple(pairwise([*cuts, segments[-1][1]])), built


@cache
def can_finish(segments, left):
    """Is there any sequence of steps that builds exactly these NPs? Tries them all."""
    steps = product(["NP", "R", "D"], repeat=len(segments) - 1)
    return not left or any(is_right(segments, left, pipes) for pipes in steps)


def is_right(segments, left, pipes):
    after, built = apply(segments, pipes)
    if not built:
        return not left
    nps = {span for span, tags in built.items() if tags == {"NP"}}
    return all(len(tags) == 1 for tags in built.values()) and nps <= left and can_finish(after, left - nps)


def test_every_step_over_five_words_is_judged_as_brute_force_does():
    spans = [span for span in combinations(range(6), 2) if span[1] - span[0] > 1]
    golds = [nps for size in range(5) for nps in combinations(spans, size) if not first_crossing(nps)]
    assert len(golds) == 90
    for nps, kept in product(golds, product([False, True], repeat=4)):
        gold = Sentence(tuple("abcde"), [Phrase(*span, "NP") for span in nps])
        segments = tuple(pairwise([0, *(cut for cut in range(1, 5) if kept[cut - 1]), 5]))
        left = frozenset(np for np in nps if not any(s[0] <= np[0] and np[1] <= s[1] for s in segments))
        if can_finish(segments, left):
            for pipes in product(["NP", "R", "D"], repeat=len(segments) - 1):
                assert (not judge_step(gold, segments, pipes)) == is_right(segments, left, pipes)


@pytest.mark.parametrize(
    ("pipes", "kind", "blamed", "reason"),
    [
        ("D R D D D D", "crossing", (1,), "“saw the” cuts across the NP “the man”"),
        ("D D D D R R", "early", (4,), "“with a hat” is merged before the NP “a hat” inside it is built"),
        ("D D R D D D", "missing", (2,), "“the man” is an NP"),
        ("NP D D D D D", "extra", (0,), "“I saw” is not an NP"),
        ("D D D D R NP", "mixed", (4, 5), "one phrase, “with a hat”"),
        ("D D D D D D", "stopped", (2,), "stops before the NP “the man”"),
    ],
)
def test_a_wrong_step_says_why(pipes, kind, blamed, reason):
    (fault,) = judge_step(GOLD, WORDS, pipes.split())
    assert (fault.kind, fault.pipes) == (kind, blamed)
    assert reason in fault.reason


def test_a_phrase_that_the_gold_lacks_is_right_if_it_harms_no_np():
    assert judge_step(GOLD, WORDS, ["R", "D", "D", "D", "D", "NP"]) == ()


def test_a_larger_np_is_right_against_minimal_gold():
    chunks = replace(GOLD, phrases=[Phrase(2, 4, "NP"), Phrase(5, 7, "NP")], known="minimal")
    assert first_wrong_step(chunks, GOLD) is None
    assert not diff(chunks, GOLD).marks


def test_missing_extra_and_crossing():
    predicted = tree("[S [NP I saw] the [NP [NP man] with [NP a hat]]]")
    assert diff(GOLD, predicted).marks == {
        (2, 7): "missing",
        (2, 4): "missing",
        (0, 2): "extra",
        (3, 7): "crossing",
    }
    assert diff(GOLD, predicted, one_word=True).missing == ((0, 1), (2, 7), (2, 4))


def test_nouns_that_differ():
    found = diff(tree("(NP (JJ light) (NN rain))"), tree("(NP (NN light) (VB rain))"))
    assert (found.missing_nouns, found.extra_nouns, found.marks) == ((1,), (0,), {})


def test_the_first_wrong_step_is_where_the_np_is_lost():
    wrong = first_wrong_step(GOLD, tree("[S [NP I] [VP saw [NP the man] [PP with [NP a hat]]]]"))
    assert (wrong.step, wrong.faults[0].built, wrong.faults[0].lost) == (2, (1, 7), (2, 7))


def test_a_forest_is_wrong_at_the_step_where_it_stops():
    forest = replace(GOLD, phrases=[Phrase(2, 4, "NP"), Phrase(5, 7, "NP")])
    wrong = first_wrong_step(GOLD, forest)
    assert (wrong.step, wrong.faults[0].kind) == (1, "stopped")
    assert set(steps_of(forest)[1].pipes) == {"D"}


@given(same_words())
def test_there_is_a_wrong_step_exactly_when_a_multiword_np_differs(pair):
    counts, found = score_sentence(*pair).multiword, diff(*pair)
    assert len(found.missing) == counts.gold - counts.right
    assert len(found.extra + found.crossing) == counts.predicted - counts.right
    assert (first_wrong_step(*pair) is None) == (not found.marks)


@given(same_words(count=1))
def test_repairing_wrong_steps_ends_in_the_gold_nps(sides):
    (gold,), constraints = sides, None
    for _ in range(len(gold.words) ** 2):
        merge = Merge(len(gold.words), constraints)
        while not merge.done:
            merge.advance([(0.6, 0.1, 0.3) if end % 2 else (0.1, 0.2, 0.7) for _, end in merge.segments[:-1]])
        phrases = [Phrase(*span, tag) for span, tag in merge.built.items()]
        predicted = Sentence(gold.words, phrases, steps=tuple(merge.steps))
        if not (wrong := first_wrong_step(gold, predicted)):
            break
        constraints = repair(wrong.faults, constraints)
    assert predicted.multiword_nps == gold.multiword_nps


@given(same_words())
def test_each_wrong_np_has_a_step_of_its_own_no_earlier_than_the_first(pair):
    for span in diff(*pair).marks:
        own = first_wrong_step(*pair, [span])
        assert own.step >= first_wrong_step(*pair).step
        assert {fault.lost or fault.built for fault in own.faults} == {span}
