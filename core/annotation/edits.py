"""What each action does to a draft."""

from dataclasses import replace

from nestnp.core.annotation.actions import Action, Seen
from nestnp.core.annotation.assist import Helper, follow_up, graft, next_reading, prepare
from nestnp.core.annotation.draft import Draft, accept, describe, quote, set_phrases, set_word
from nestnp.core.annotation.reshape import reword_draft
from nestnp.core.errors import NestnpError
from nestnp.core.sentence import Phrase, Sentence, Span


def edit(draft: Draft, action: Action, helper: Helper) -> tuple[Draft, str]:
    """The draft after an action that concerns this sentence alone, and a line for its history."""
    before = prepare(draft, action.scope, helper)
    sentence = before.sentence
    match action.kind:
        case "accept":
            draft = accept(_as_seen(before, action.seen), action.scope)
            return draft, "Accepted the whole tree" if draft.sentence.known == "tree" else "Accepted the NPs"
        case "reading":
            return next_reading(before, action.number, action.scope, helper)
        case "word":
            word = quote(sentence, _checked(sentence, (action.number, action.number + 1)))
            name = action.text or ("a noun" if action.noun else "no noun")
            return set_word(before, action.number, action.noun, action.text), f"Marked {word} as {name}"
        case "reword":
            draft = reword_draft(before, _checked(sentence, action.span), action.words)
            summary = f"Changed {quote(sentence, action.span)} to “{' '.join(action.words)}”"
        case _:
            chains = {_checked(sentence, (start, end)): labels for start, end, labels in action.chains}
            draft = set_phrases(before, chains)
            confirmed = f"Confirmed {', '.join(quote(sentence, span) for span in chains)}"
            summary = describe(sentence, draft.sentence) or confirmed
    try:
        return follow_up(draft, action.scope, helper) if action.reparse else draft, summary
    except (NestnpError, OSError) as error:  # a model that fails must not cost the edit
        return draft, f"{summary}. Not re-parsed: {error}"


def adopt(draft: Draft, theirs: Sentence) -> Draft:
    """Take another person's NPs and nouns, or in place of a model's tree all that they annotated."""
    if draft.status == "draft":
        names = ("phrases", "nouns", "tags", "known", "nouns_known", "model")
        return Draft(replace(draft.sentence, **{name: getattr(theirs, name) for name in names}), "gold")
    draft = replace(draft, sentence=graft(draft.sentence, theirs))
    for word in set(theirs.nouns) ^ set(draft.sentence.nouns) if theirs.nouns_known else ():
        draft = set_word(draft, word, word in theirs.nouns)
    return draft


def _as_seen(draft: Draft, seen: Seen | None) -> Draft:
    if draft.is_gold or not seen:
        return draft
    phrases = tuple(Phrase(start, end, label) for start, end, labels in seen.chains for label in labels)
    tags = seen.tags if any(seen.tags) else ()
    return replace(draft, sentence=replace(draft.sentence, phrases=phrases, nouns=seen.nouns, tags=tags))


def _checked(sentence: Sentence, span: Span) -> Span:
    if not 0 <= span[0] < span[1] <= len(sentence.words):
        raise NestnpError("Those words are no longer in the sentence.")
    return span
