"""From an engine's batch to finished sentences, through the merge loop."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from nestnp.core.merge import Constraints, Merge, bracket_pairs, run_merges
from nestnp.core.sentence import Phrase, Sentence
from nestnp.models.confidence import calibrated, np_evidence, sigmoid, step_chances
from nestnp.models.config import ModelConfig
from nestnp.models.engine import Batch, Labels


class Reading(NamedTuple):
    merge: Merge
    labels: Labels


def read(batch: Batch, merges: Sequence[tuple[int, Merge]]) -> list[Reading]:
    """Finish each merge. The number beside it is its sentence's place in the batch."""
    run_merges(
        [merge for _, merge in merges], lambda now: batch.tag_pipes([(merges[i][0], s) for i, s in now])
    )
    return [Reading(merge, labels) for (_, merge), labels in zip(merges, batch.label(merges), strict=True)]


def best_readings(
    batch: Batch, sentences: Sequence[Sentence], config: ModelConfig, constraints: Constraints | None = None
) -> list[Reading]:
    merges = [
        Merge(len(s.words), constraints, force=config.force, pairs=bracket_pairs(s.words)) for s in sentences
    ]
    return read(batch, list(enumerate(merges)))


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
