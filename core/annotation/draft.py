"""A sentence as its annotator sees it: a tree, how far it can be trusted, and the pinned corrections."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from nestnp.core.errors import NestnpError
from nestnp.core.formats.labels import NOUNS, category
from nestnp.core.merge import Constraints
from nestnp.core.noun_phrases import listed_nps
from nestnp.core.sentence import Phrase, Sentence, Span, crosses

Scope = Literal["nps", "tree"]  # what the annotator reviews
# "draft" is a model's tree or an unfinished one, and "suggestion" is a gold tree with a model's NPs put in.
# Neither is gold until it is accepted. "gold" is people's work that has not been accepted here.
Status = Literal["draft", "suggestion", "gold", "accepted"]
Chains = Mapping[Span, Sequence[str]]  # the labels of each span, outermost first; none for no phrase


@dataclass(frozen=True)
class Draft:
    sentence: Sentence
    status: Status = "draft"
    pinned: frozenset[Span] = frozenset()  # spans whose labels, or lack of them, a person decided
    pinned_words: frozenset[int] = frozenset()  # likewise for nouns and parts of speech
    all_nps: bool = False  # people have given every NP, so a model may add none

    @property
    def is_gold(self) -> bool:
        return self.status in ("gold", "accepted")

    @property
    def constraints(self) -> Constraints:
        nps = self.pinned & self.sentence.np_spans
        others = (self.pinned - nps) & {phrase.span for phrase in self.sentence.phrases}
        return Constraints(np=nps, other=others, not_np=self.pinned - nps, only_these_nps=self.all_nps)


def open_draft(sentence: Sentence) -> Draft:
    """A sentence that nobody has worked on here."""
    if sentence.model:
        return Draft(replace(sentence, steps=()))
    if sentence.known == "nothing":
        return Draft(sentence, pinned_words=given_words(sentence))
    return Draft(sentence, "gold")


def given_words(sentence: Sentence) -> frozenset[int]:
    return frozenset(range(len(sentence.words)) if sentence.nouns_known else ())


def np_label(sentence: Sentence) -> str:
    """What a new NP is called in this sentence's corpus."""
    return "NP" if "NP" in sentence.np_labels else min(sentence.np_labels)


def chains_of(phrases: Iterable[Phrase]) -> dict[Span, list[str]]:
    chains: dict[Span, list[str]] = {}
    for phrase in phrases:
        chains.setdefault(phrase.span, []).append(phrase.label)
    return chains


def set_phrases(draft: Draft, chains: Chains) -> Draft:
    """Add, remove, relabel or confirm phrases, and pin them. Phrases that cross a new one give way."""
    sentence = draft.sentence
    used = {phrase.label for phrase in sentence.phrases} | sentence.np_labels
    for label in {label for labels in chains.values() for label in labels} - used:
        if label != category(label):
            raise NestnpError(f"“{label}” has a function tag. Give its category alone: {category(label)}.")
    built = [span for span, labels in chains.items() if labels]
    kept = [
        phrase
        for phrase in sentence.phrases
        if phrase.span not in chains and not any(crosses(phrase.span, span) for span in built)
    ]
    added = [Phrase(*span, label) for span in built for label in chains[span]]
    sentence = with_phrases(sentence, [*kept, *added])
    return replace(draft, sentence=sentence, pinned=draft.pinned.union(chains))


def with_phrases(sentence: Sentence, phrases: Iterable[Phrase]) -> Sentence:
    """A word that was a noun only by being an NP, as "That" is in "That helps", stops with it."""
    tags = sentence.tags
    nouns = [
        word
        for word in sentence.nouns
        if (word, word + 1) not in sentence.np_spans or not (tags and tags[word]) or tags[word] in NOUNS
    ]
    return replace(sentence, phrases=tuple(phrases), nouns=tuple(nouns))


def set_word(draft: Draft, word: int, noun: bool, tag: str = "") -> Draft:
    """Mark a word as a noun or not. A part of speech decides that itself; one that disagrees is cleared."""
    sentence = draft.sentence
    tags = list(sentence.tags or [""] * len(sentence.words))
    if tag:
        tags[word], noun = tag, tag in NOUNS
    elif noun != (tags[word] in NOUNS):
        tags[word] = ""
    if not (noun or tag) and (word, word + 1) in sentence.np_spans:
        raise NestnpError(
            f"“{sentence.words[word]}” is an NP by itself, so it is a noun. Remove that NP first."
        )
    nouns = {*sentence.nouns, word} if noun else set(sentence.nouns) - {word}
    sentence = replace(sentence, nouns=tuple(nouns), tags=tuple(tags) if any(tags) else (), nouns_known=True)
    return replace(draft, sentence=sentence, pinned_words=draft.pinned_words | {word})


def accept(draft: Draft, scope: Scope) -> Draft:
    """Make it gold, as far as it was reviewed."""
    sentence = draft.sentence
    known, phrases = scope if draft.status == "draft" else sentence.known, sentence.phrases
    if known == "minimal" and _nests(sentence):  # no longer chunks
        known, phrases = "nps", tuple(phrase for phrase in phrases if phrase.label in sentence.np_labels)
    phrases = tuple(phrase._replace(confidence=None) for phrase in phrases)
    sentence = replace(sentence, phrases=phrases, known=known, model="", steps=())
    return replace(draft, sentence=sentence, status="accepted", all_nps=False)


def _nests(sentence: Sentence) -> bool:
    return any(depth > 1 for span, depth in listed_nps(sentence).items() if span in sentence.np_spans)


def describe(before: Sentence, after: Sentence) -> str:
    """The phrases that a change added, removed and relabelled, in words."""
    old, new = chains_of(before.phrases), chains_of(after.phrases)
    parts = []
    for span in sorted(old.keys() | new.keys(), key=lambda span: (span not in new, span)):
        was, now = ("·".join(chains.get(span, ())) for chains in (old, new))
        if was != now:
            verb = (
                f"relabelled {was} as {now}" if was and now else f"added {now}" if now else f"removed {was}"
            )
            parts.append(f"{verb} {quote(after, span)}")
    text = "; ".join(parts[:4]) + (f"; and {len(parts) - 4} more" if len(parts) > 4 else "")
    return text[:1].upper() + text[1:]


def quote(sentence: Sentence, span: Span) -> str:
    words = sentence.words[span[0] : span[1]]
    return f"“{' '.join(words if len(words) <= 8 else (*words[:4], '…', *words[-3:]))}”"
