"""A sentence, its history and its other versions as the editor's data."""

from typing import Any

from nestnp.core.annotation.assist import Helper, prepare
from nestnp.core.annotation.draft import Draft, Scope, chains_of, np_label
from nestnp.core.workspace import history, review, versions
from nestnp.core.workspace.corpora import get_corpus
from nestnp.core.workspace.entries import Entry, list_entries
from nestnp.core.workspace.history import Change

Data = dict[str, Any]
STEPS_AHEAD = 12  # of undo and of redo, which the browser can then take by itself
CONTEXT = 50  # characters of the sentences before and after


def editor_data(head: Change, scope: Scope, helper: Helper) -> Data:
    entry, corpus = head.entry, get_corpus(head.entry.corpus)
    marks, totals = review.review_of(entry.id), review.progress(corpus.id)
    counts = [f"{count:,} {name}" for name, count in totals._asdict().items() if name == "accepted" or count]

    def shown(change: Change) -> Data:
        return scene(prepare(change.draft, scope, helper))

    return {
        "entry": entry.id,
        "head": head.token,
        "scene": shown(head),
        "past": [shown(change) for change in history.chain(head, "undo", STEPS_AHEAD)],
        "future": [shown(change) for change in history.chain(head, "redo", STEPS_AHEAD)],
        "others": _others(entry, scope, helper),
        "history": [line._asdict() for line in history.lines(entry.id)],
        "scope": scope,
        "npLabel": np_label(entry.sentence),
        "npLabels": sorted(entry.sentence.np_labels),
        "context": _context(entry),
        "document": entry.sentence.document,
        "position": entry.position + 1,
        "size": corpus.size,
        "accepted": totals.accepted,
        "tally": " · ".join(counts).replace("drafted", "unfinished"),
        "flagged": bool(marks.flagged),
        "skipped": bool(marks.skipped),
    }


def scene(draft: Draft) -> Data:
    sentence, nouns = draft.sentence, set(draft.sentence.nouns)
    confidences = {phrase.span: phrase.confidence for phrase in sentence.phrases}
    return {
        "words": sentence.words,
        "phrases": [
            {"start": start, "end": end, "labels": labels, "confidence": confidences[start, end]}
            for (start, end), labels in chains_of(sentence.phrases).items()
        ],
        "pinned": [f"{start}-{end}" for start, end in sorted(draft.pinned)],
        "nouns": [word in nouns for word in range(len(sentence.words))],
        "tags": sentence.tags or [""] * len(sentence.words),
        "status": draft.status,
    }


def _others(entry: Entry, scope: Scope, helper: Helper) -> list[Data]:
    """Each with the actions that take it and, for a conflict, set it aside."""
    late = [
        {
            "title": f"Conflict: {change.author} edited an older version of this sentence.",
            "about": "Both edits are kept: the earlier one above, the later one below.",
            "scene": scene(prepare(change.draft, scope, helper)),
            "nounsKnown": True,
            "take": {"kind": "restore", "number": change.id},
            "drop": {"kind": "dismiss", "number": change.id},
        }
        for change in history.conflicts(entry)
    ]
    imported = [
        {
            "title": f"The version by {author}.",
            "about": "Accept settles it.",
            "scene": scene(Draft(tree, "gold")),
            "nounsKnown": tree.nouns_known,
            "take": {"kind": "adopt", "text": author},
        }
        for author, tree in versions.open_versions(entry).items()
    ]
    return late + imported


def _context(entry: Entry) -> tuple[str, str]:
    near = list_entries(entry.corpus, max(entry.position - 1, 0), entry.position + 2)
    texts = {e.position - entry.position: e.sentence.text for e in near if _same_document(e, entry)}
    before, after = texts.get(-1, ""), texts.get(1, "")
    return (
        before if len(before) <= CONTEXT else f"… {before[-CONTEXT:].partition(' ')[2]}",
        after if len(after) <= CONTEXT else f"{after[:CONTEXT].rpartition(' ')[0]} …",
    )


def _same_document(first: Entry, second: Entry) -> bool:
    return first.sentence.document == second.sentence.document
