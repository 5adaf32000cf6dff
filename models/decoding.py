"""From an engine's batch to finished sentences, through the merge loop."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from nestnp.core.merge import Constraints, Merge, bracket_pairs
from nestnp.core.sentence import Phrase, Sentence
from nestnp.models.confidence import calibrated, np_evidence, sigmoid, step_chances
from nestnp.models.config import ModelConfig
from nestnp.models.engine import Batch, Labels
from nestnp.models.search import alternatives, finish, search


class Reading(NamedTuple):
    merge: Merge
    labels: Labels


def best_readings(
    batch: Batch, sentences: Sequence[Sentence], config: ModelConfig, constraints: Constraints | None = None
) -> list[Reading]:
    """Pipes' tags that are given change the parse from their step on: the steps before stay as they were."""
    given = constraints.pipes if constraints else {}
    spans = constraints and replace(constraints, pipes={})
    merges = [Merge(len(s.words), spans, force=config.force, pairs=bracket_pairs(s.words)) for s in sentences]
    best = search(batch, merges)
    if given:
        best = [merge.branch(min(given)[0], given) for merge in best]
        finish(batch, list(enumerate(best)))
    return _labelled(batch, list(enumerate(best)))


def next_readings(batch: Batch, best: Reading, count: int) -> list[Reading]:
    """Other readings of the batch's one sentence, best first, each with other NPs."""
    return _labelled(batch, [(0, merge) for merge in alternatives(batch, best.merge, count)])


def _labelled(batch: Batch, merges: Sequence[tuple[int, Merge]]) -> list[Reading]:
    labels = batch.label(merges) if merges else []
    return [Reading(merge, own) for (_, merge), own in zip(merges, labels, strict=True)]


def as_sentence(sentence: Sentence, reading: Reading, config: ModelConfig, model: str) -> Sentence:
    """The sentence's words and place, with this reading instead of whatever annotation it had."""
    merge, labels = reading
    chances = step_chances(merge)
    phrases = []
    for span, chain in labels.chains.items():
        confidence = chances.get(span)
        if "NP" in chain and span in chances:
            confidence = calibrated(np_evidence(span, chances, labels.np_odds), config.calibration)
        elif "NP" in chain:
            confidence = sigmoid(labels.np_odds[span])
        phrases += [Phrase(*span, label, confidence) for label in chain]
    return replace(
        sentence,
        phrases=tuple(phrases),
        nouns=tuple(labels.nouns),
        tags=tuple(labels.tags) if any(labels.tags) else (),
        steps=tuple(merge.steps),
        known="tree",
        nouns_known=True,
        heads=(),
        np_labels=frozenset({"NP"}),
        source=None,
        model=model,
    )
