"""A sentence is written as its source had it, unless it has changed since."""

from collections.abc import Iterable

from nestnp.core.sentence import Sentence


def only_sentence(items: Iterable[object], words: tuple[str, ...]) -> Sentence | None:
    """What a source reads as, if that is one sentence of these words."""
    match [item for item in items if not isinstance(item, str)]:
        case [Sentence() as sentence] if sentence.words == words:
            return sentence
    return None


def same_tree(old: Sentence, new: Sentence) -> bool:
    return (old.tags, old.phrases, old.known) == (new.tags, new.phrases, new.known)
