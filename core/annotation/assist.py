"""The model's part: a first tree, parsing around corrections, other readings, and its doubts."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from nestnp.core.annotation.draft import Draft, Scope, chains_of, given_words, np_label, with_phrases
from nestnp.core.errors import NestnpError
from nestnp.core.merge import NP, Constraints
from nestnp.core.sentence import Phrase, Sentence, crosses, runs

READINGS = 5


class Model(Protocol):
    def reparse(self, sentence: Sentence, constraints: Constraints | None = None) -> Sentence: ...
    def readings(
        self, sentence: Sentence, constraints: Constraints | None = None, count: int = READINGS
    ) -> list[Sentence]: ...


# Gives the model, or None to annotate without one. It is called only when the model is needed.
Helper = Callable[[], Model | None]


def prepare(draft: Draft, scope: Scope, helper: Helper) -> Draft:
    """The draft as it is shown for this scope: the model fills in what is missing, and what nobody is going
    to review is left out."""
    sentence = draft.sentence
    if draft.is_gold and scope == "tree" and sentence.known != "tree":
        sentence = replace(sentence, phrases=_nps(sentence)) if sentence.known == "minimal" else sentence
        pinned = frozenset(phrase.span for phrase in sentence.phrases)
        draft = Draft(sentence, "draft", pinned, given_words(sentence), all_nps=sentence.known == "nps")
    if draft.status != "draft" or sentence.known == scope:
        return draft
    return _filled(draft, sentence, scope) if sentence.known == "tree" else reparse(draft, scope, helper)


def reparse(draft: Draft, scope: Scope, helper: Helper) -> Draft:
    """Parse again around the pins. People's trees are left as they are."""
    if draft.status != "draft" or not (model := helper()):
        return draft
    return _filled(draft, model.reparse(draft.sentence, draft.constraints), scope)


def follow_up(draft: Draft, scope: Scope, helper: Helper) -> Draft:
    """Parse again after a correction. A new NP that is more likely wrong than right would only add work."""
    parsed = reparse(draft, scope, helper)
    new = parsed.sentence.multiword_nps - draft.sentence.multiword_nps
    rash = [p for p in _nps(parsed.sentence) if p.span in new and (p.confidence or 1.0) < 0.5]
    phrases = tuple(phrase for phrase in parsed.sentence.phrases if phrase not in rash)
    return replace(parsed, sentence=replace(parsed.sentence, phrases=phrases))


def next_reading(draft: Draft, step: int, scope: Scope, helper: Helper) -> tuple[Draft, str]:
    """The reading `step` places after the one shown, among those that respect the pins, and its name."""
    if not (model := helper()):
        raise NestnpError("Readings come from a model. Choose one above.")
    readings = model.readings(draft.sentence, draft.constraints, READINGS)
    if draft.status == "draft":
        options = [_filled(draft, reading, scope) for reading in readings]
    else:
        options = [replace(draft, sentence=graft(draft.sentence, r), status="suggestion") for r in readings]
    # Readings may differ in one-word NPs alone, so an exact match comes first.
    matches = [
        number
        for kind in ("np_spans", "multiword_nps")
        for number, option in enumerate(options)
        if getattr(option.sentence, kind) == getattr(draft.sentence, kind)
    ]
    if matches and len(options) == 1:
        return draft, "The model has no other reading"
    number = (matches[0] + step) % len(options) if matches else 0
    return options[number], f"Reading {number + 1} of {len(options)}"


def graft(sentence: Sentence, other: Sentence) -> Sentence:
    """The sentence with the other's NPs. Its other phrases stay, unless a new NP crosses them."""
    nps, own = other.np_spans, sentence.np_spans
    cut = {p.span for p in sentence.phrases if any(crosses(p.span, span) for span in nps - own)}
    kept = [
        phrase
        for phrase in sentence.phrases
        if phrase.span not in cut and (phrase.label not in sentence.np_labels or phrase.span in nps)
    ]
    taken = {phrase.span for phrase in kept}
    mending = [
        phrase
        for phrase in other.phrases
        if phrase.span not in nps | taken
        and any(crosses(phrase.span, span) for span in cut)
        and not any(crosses(phrase.span, span) for span in taken)
    ]
    confidences = {phrase.span: phrase.confidence for phrase in _nps(other)}
    added = [Phrase(*span, np_label(sentence), confidences[span]) for span in sorted(nps - own)]
    return with_phrases(sentence, [*added, *kept, *(mending if sentence.known == "tree" else ())])


def doubt(parsed: Sentence) -> float:
    """How many corrections a model expects its tree to need: NPs that are wrong, and phrases that are NPs."""
    confidences = {phrase.span: phrase.confidence for phrase in _nps(parsed)}
    extra = sum(1 - sure for span in parsed.multiword_nps if (sure := confidences[span]) is not None)
    missing = sum(
        min(row[NP] for row in step.probabilities[first:last])
        for step in parsed.steps
        if step.probabilities
        for first, last in runs(step.pipes)
        if step.pipes[first] == "R"
    )
    return extra + missing


def _filled(draft: Draft, parsed: Sentence, scope: Scope) -> Draft:
    """The model's tree, with all that is pinned exactly as the annotator left it."""
    sentence, words = draft.sentence, draft.pinned_words
    pinned = [phrase for phrase in sentence.phrases if phrase.span in draft.pinned]
    spans = chains_of(pinned)
    not_nouns = {(word, word + 1) for word in words.difference(sentence.nouns)}
    proposed = [
        phrase._replace(label=np_label(sentence)) if phrase.label == "NP" else phrase
        for phrase in (parsed.phrases if scope == "tree" else _nps(parsed))
        if phrase.span not in draft.pinned
        and not (phrase.span in not_nouns and phrase.label in parsed.np_labels)
        and not any(crosses(phrase.span, span) for span in spans)
    ]
    blank = ("",) * len(sentence.words)
    own, guessed = sentence.tags or blank, (scope == "tree" and parsed.tags) or blank
    nouns = {*words.intersection(sentence.nouns), *set(parsed.nouns) - words}
    tags = tuple(
        guess if word not in words or (not tag and (word in nouns) == (word in parsed.nouns)) else tag
        for word, (tag, guess) in enumerate(zip(own, guessed, strict=True))
    )
    sentence = replace(
        sentence,
        phrases=(*pinned, *proposed),
        nouns=tuple(nouns),
        tags=tags if any(tags) else (),
        known=scope,
        nouns_known=parsed.nouns_known,
        model=parsed.model,
        steps=(),
    )
    return replace(draft, sentence=sentence)


def _nps(sentence: Sentence) -> tuple[Phrase, ...]:
    return tuple(phrase for phrase in sentence.phrases if phrase.label in sentence.np_labels)
