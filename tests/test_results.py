import random
from dataclasses import replace

import pytest
from tree_pairs import tree

from nestnp.core import results
from nestnp.core.calibration import calibrate, outcomes
from nestnp.core.errors import NestnpError
from nestnp.core.metrics import summarise
from nestnp.core.significance import paired_bootstrap

LOW = tree("[VP saw [NP [NP the man] [PP with [NP a hat]]]]")
HIGH = tree("[VP saw [NP the man] [PP with [NP a hat]]]")
FLAT = tree("[VP saw [NP the man with a hat]]")
RIGHT, NEAR, FAR = (results.assess(LOW, predicted) for predicted in (LOW, HIGH, FLAT))


def test_groups_hold_their_own_sentences_scores():
    scored = [
        RIGHT._replace(genre="news", length=10),
        NEAR._replace(length=11),
        FAR._replace(length=99, depth=9),
    ]
    assert {name: group.size for name, group in results.by_depth(scored).items()} == {"2": 2, "6+": 1}
    by_length = {name: group.scores["multiword"].f1 for name, group in results.by_length(scored).items()}
    assert by_length == {"1–10": 100, "11–20": 80, "61+": 50}
    assert results.by_genre(scored)["news"].scores["tree"].f1 == 100


def test_a_few_outliers_join_the_group_before_them():
    scored = [RIGHT] * 90 + [NEAR._replace(depth=3, length=15)] * 9 + [RIGHT._replace(depth=6, length=70)]
    assert {name: group.size for name, group in results.by_depth(scored).items()} == {"2": 90, "3+": 10}
    assert {name: group.size for name, group in results.by_length(scored).items()} == {"1–10": 90, "11+": 10}


def test_what_a_second_model_fixes_and_breaks():
    assert results.change(NEAR, FAR) == ({(1, 6)}, {(1, 3), (4, 6)})


def test_calibration_error_weights_bins_by_size():
    found = calibrate([(0.95, True), (1.0, True), (0.9, False), (0.25, False)])
    assert [(each.low, each.size) for each in found.bins] == [(0.2, 1), (0.9, 3)]
    assert found.error == pytest.approx(0.25 * 0.25 + 0.75 * (0.95 - 2 / 3))
    assert calibrate([]) is None


def test_outcomes_are_those_of_multiword_nps_with_a_confidence():
    predicted = replace(LOW, phrases=[phrase._replace(confidence=0.7) for phrase in LOW.phrases])
    assert sorted(outcomes(HIGH, predicted)) == [(0.7, False), (0.7, True), (0.7, True)]
    assert outcomes(HIGH, LOW) == ()


@pytest.mark.parametrize("metric", ["multiword", "sequence", "tree", "brackets"])
def test_the_bootstrap_agrees_with_plain_resampling(metric):
    draw = random.Random(1)
    first = draw.choices([RIGHT.scores, NEAR.scores, FAR.scores], [2, 1, 1], k=40)
    second = draw.choices([RIGHT.scores, NEAR.scores, FAR.scores], [3, 1, 1], k=40)

    def gain(rows):
        before, after = (summarise([side[row] for row in rows])[metric].f1 for side in (first, second))
        return after - before

    real, gains = gain(range(40)), sorted(gain(draw.choices(range(40), k=40)) for _ in range(600))
    found = paired_bootstrap(first, second, metric)
    assert found.gain == pytest.approx(real)
    assert (found.low, found.high) == pytest.approx((gains[15], gains[-16]), abs=(gains[-16] - gains[15]) / 8)
    assert found.p == pytest.approx(sum(abs(g - real) >= abs(real) - 1e-9 for g in gains) / 600, abs=0.06)


def test_only_a_steady_gain_on_enough_sentences_is_significant():
    worse, better = [NEAR.scores] * 30, [RIGHT.scores] * 30
    assert paired_bootstrap(worse, better).significant
    assert paired_bootstrap(better, worse).significant
    assert not paired_bootstrap(worse[:2], better[:2]).significant
    assert not paired_bootstrap(worse, [RIGHT.scores, *worse[1:]]).significant
    assert paired_bootstrap(worse, worse)[:4] == (0, 0, 0, 1)
    with pytest.raises(NestnpError, match="same sentences"):
        paired_bootstrap(worse, better[1:])
