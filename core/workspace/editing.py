"""Carry out an annotator's action and save it, with its history, in one transaction."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from nestnp.core.annotation import reshape
from nestnp.core.annotation.actions import Action
from nestnp.core.annotation.assist import Helper, prepare
from nestnp.core.annotation.draft import Draft, quote
from nestnp.core.annotation.edits import adopt, edit
from nestnp.core.errors import NestnpError
from nestnp.core.sentence import Sentence
from nestnp.core.workspace import history, versions
from nestnp.core.workspace.database import transaction
from nestnp.core.workspace.entries import Conflict, Entry, get_entry, list_entries, splice
from nestnp.core.workspace.history import Change
from nestnp.core.workspace.review import mark

NOTES = {
    "skip": ("Skipped", {"skipped": 1}),
    "flag": ("Flagged", {"flagged": 1}),
    "unflag": ("Removed the flag", {"flagged": 0}),
    "comment": ("", {"commented": 1}),
    "dismiss": ("Set a conflicting edit aside", {}),
}
KEPT_IN_CONFLICT = ("phrases", "word", "reword", "reading")
Write = Callable[[], object]


class _Overtaken(Exception):
    """Another writer came between reading the sentence and saving it."""


def perform(action: Action, helper: Helper = lambda: None) -> None:
    """Do the action, unless it has been done. When this returns it is on disk.

    An edit made on an outdated view of the sentence is kept beside it: see `history.conflicts`. Any other
    such action raises Conflict.
    """
    while not history.is_done(action.entry, action.token):
        head = history.latest(get_entry(action.entry))
        if history.is_done(action.entry, action.token):  # by another thread, just now
            return
        write = _plan(action, head, helper)  # may parse, so it comes before the transaction
        with suppress(_Overtaken), transaction():
            now = history.latest(get_entry(action.entry))
            if (now.token, now.id) != (head.token, head.id) or history.is_done(action.entry, action.token):
                raise _Overtaken
            write()


def _plan(action: Action, head: Change, helper: Helper) -> Write:
    if action.kind in NOTES:
        return partial(_note, action, head.entry)
    if action.after != head.token:
        seen = history.find_change(head.entry, action.after) or head
        if action.kind not in KEPT_IN_CONFLICT:
            raise Conflict
        return partial(_keep_aside, action, seen, *edit(seen.draft, action, helper))
    match action.kind:
        case "undo" | "redo":
            return partial(_travel, action, head)
        case "split":
            return partial(_split, action, head)
        case "join":
            return partial(_join, action, head)
        case "restore":
            return partial(_restore, action, head)
        case "adopt":
            if not (theirs := versions.open_versions(head.entry).get(action.text)):
                raise Conflict
            draft = adopt(
                head.draft if head.draft.is_gold else prepare(head.draft, action.scope, helper), theirs
            )
            summary = f"Took the version by {action.text}"
        case _:
            draft, summary = edit(head.draft, action, helper)
    return partial(_save, action, head, _entry_after(action, head.entry, draft), draft, summary)


def _entry_after(action: Action, entry: Entry, draft: Draft) -> Entry:
    """The stored trees get a draft's words at once, but its phrases only when they are gold."""
    if draft.is_gold:
        return replace(entry, edited=draft.sentence)
    if action.kind == "reword":
        return _with_sentence(entry, reshape.reword(entry.sentence, action.span, action.words))
    return entry


def _with_sentence(entry: Entry, sentence: Sentence) -> Entry:
    return replace(entry, edited=sentence) if entry.gold else replace(entry, original=sentence, edited=None)


def _stored(change: Change) -> Change:
    return change if change.id else history.record(change)


def _commit(change: Change, old: Sequence[Entry], beside: Change | None = None) -> Change:
    """Make this the sentence's state, in the place of the entries `old` and with `beside` after it."""
    changes = [change, *([beside] if beside else [])]
    entries = [change.entry for change in changes]
    if entries != list(old):
        entries = splice(old, entries)
    saved = [
        history.record(replace(c, entry=entry, kind="edit"))
        for c, entry in zip(changes, entries, strict=True)
    ]
    for each in saved:
        draft = each.draft
        marks = {"accepted": draft.status == "accepted", "drafted": not draft.is_gold and bool(each.undo)}
        mark(each.entry.id, **marks | ({"skipped": False} if marks["accepted"] else {}))
    return saved[0]


def _after(action: Action, head: Change, entry: Entry, draft: Draft, summary: str) -> Change:
    return Change(entry, draft, action.token, action.author, summary, undo=_stored(head).id)


def _save(action: Action, head: Change, entry: Entry, draft: Draft, summary: str) -> None:
    saved = _commit(_after(action, head, entry, draft, summary), [head.entry])
    if action.kind == "accept":
        versions.settle(entry.id, saved.id)


def _note(action: Action, entry: Entry) -> None:
    summary, marks = NOTES[action.kind]
    kind: history.Kind = "comment" if action.kind == "comment" else "note"
    history.add_line(entry.id, kind, action.token, action.author, summary or action.text)
    if action.kind == "dismiss":
        history.settle(entry.id, action.number)
    mark(entry.id, **marks, conflicts=len(history.conflicts(entry)))


def _keep_aside(action: Action, seen: Change, draft: Draft, summary: str) -> None:
    entry = _entry_after(action, seen.entry, draft)
    history.settle(entry.id, seen.id)  # a run of late edits is one conflict
    history.record(
        Change(entry, draft, action.token, action.author, summary, "conflict", seen.id or seen.undo)
    )
    mark(entry.id, conflicts=len(history.conflicts(entry)))


def _restore(action: Action, head: Change) -> None:
    target = history.get_change(head.entry, action.number)
    if not target or history.extent(target) != history.extent(head):
        raise NestnpError("The sentence has been split or joined since then. Undo that first.")
    summary = "Took the conflicting edit" if target.kind == "conflict" else f"Went back to: {target.summary}"
    _save(action, head, _as_it_was(head, target), target.draft, summary)
    history.settle(head.entry.id, target.id)
    mark(head.entry.id, conflicts=len(history.conflicts(head.entry)))


def _as_it_was(head: Change, target: Change) -> Entry:
    """An original is left alone if it can be: the corpus may have been parsed meanwhile."""
    same = head.entry.original.words == target.entry.original.words
    return replace(head.entry, original=(head if same else target).entry.original, edited=target.entry.edited)


def _travel(action: Action, head: Change) -> None:
    back = action.kind == "undo"
    if not (target := history.get_change(head.entry, head.undo if back else head.redo)):
        raise NestnpError(f"There is nothing to {action.kind}.")
    head = _stored(head)
    made = history.first_made(head if back else target)  # the edit that is undone or redone
    change = replace(
        target,
        entry=_as_it_was(head, target),
        token=action.token,
        author=action.author,
        summary=f"{'Undid' if back else 'Redid'}: {made.summary}",
        redo=head.id if back else target.redo,
        origin=target.origin or target.id,
    )
    neighbour = (made.neighbour or 0) * (-1 if back else 1)
    old, beside = [head.entry], None
    if neighbour > 0:  # it comes back
        beside = history.latest_of_hidden(head.entry, neighbour)
        beside = replace(beside, token=action.token, author=action.author, origin=beside.origin or beside.id)
        beside = replace(beside, summary="Split off again")
    elif neighbour < 0:
        old.append(_next_entry(head.entry))
        if old[1].id != -neighbour or not 0 < history.first_made(history.latest(old[1])).id < made.id:
            raise NestnpError(
                "The next sentence has changed since then. Undo that first, or split or join anew."
            )
    _commit(change, old, beside)
    if back:
        versions.reopen(head.entry.id, made.id)


def _next_entry(entry: Entry) -> Entry:
    for following in list(list_entries(entry.corpus, entry.position + 1, entry.position + 2)):
        return following
    raise NestnpError("This is the last sentence, so there is none to join it with.")


def _split(action: Action, head: Change) -> None:
    first, second = reshape.split(head.entry.sentence, action.number)
    drafts = reshape.split_draft(head.draft, action.number)
    kept = Entry(first, first if head.entry.edited else None, head.entry.id, head.entry.corpus)
    summary = f"Split before {quote(head.draft.sentence, (action.number, len(head.draft.sentence.words)))}"
    change = _after(action, head, kept, drafts[0], summary)
    entries = splice([head.entry], [kept, Entry(second, second if head.entry.edited else None)])
    summary = "Split off from the sentence before"
    _commit(Change(entries[1], drafts[1], action.token, action.author, summary), entries[1:])
    _commit(replace(change, entry=entries[0], neighbour=entries[1].id), entries[:1])


def _join(action: Action, head: Change) -> None:
    following = _stored(history.latest(_next_entry(head.entry)))
    joined = reshape.join(head.entry.sentence, following.entry.sentence)
    draft = reshape.join_drafts(head.draft, following.draft)
    entry = Entry(joined, None, head.entry.id, head.entry.corpus)
    change = _after(action, head, entry, draft, "Joined with the next sentence")
    _commit(replace(change, neighbour=-following.entry.id), [head.entry, following.entry])
