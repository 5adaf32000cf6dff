"""Saving an annotator's actions: history, undo, conflicts, the queue and other people's versions."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from uuid import uuid4

import pytest
from annotating import ATTACHED, DETACHED, Scripted
from hypothesis import given, settings
from hypothesis import strategies as st

from nestnp.core import formats
from nestnp.core.annotation.actions import Action
from nestnp.core.errors import NestnpError
from nestnp.core.sentence import Phrase
from nestnp.core.workspace import database, history, review, versions
from nestnp.core.workspace.corpora import add_corpus, delete_corpus, get_corpus
from nestnp.core.workspace.demo import demo_sentences
from nestnp.core.workspace.editing import perform
from nestnp.core.workspace.entries import Conflict, get_entry, gold_sentences, list_entries, save_gold

DEMO = demo_sentences()[:3]


def new_corpus(*sentences):
    corpus = add_corpus(str(uuid4()), [replace(s, id=str(n)) for n, s in enumerate(sentences, 1)])
    return corpus.id, *(entry.id for entry in list_entries(corpus.id))


def head(id):
    return history.latest(get_entry(id))


def action(id, kind, **fields):
    defaults = {"author": "Ada", "token": str(uuid4()), "after": head(id).token}
    return Action(kind=kind, entry=id, **defaults | fields)


def do(id, kind, model=None, **fields):
    perform(done := action(id, kind, **fields), lambda: model)
    return done.token


def nps(id):
    return head(id).draft.sentence.np_spans


def test_a_corrected_model_tree_is_saved_but_is_gold_only_once_accepted():
    corpus, id = new_corpus(ATTACHED)
    do(id, "phrases", Scripted(), chains=[(2, 7, ())])
    assert (nps(id), head(id).draft.pinned) == (DETACHED.np_spans, {(2, 7)})
    assert not list(gold_sentences(corpus)) and review.progress(corpus).drafted == 1
    do(id, "accept", author="Bo")
    assert [(gold.np_spans, gold.known) for gold in gold_sentences(corpus)] == [(DETACHED.np_spans, "nps")]
    assert review.progress(corpus) == review.Review(accepted=1)
    do(id, "undo")
    assert get_corpus(corpus).gold == review.progress(corpus).accepted == 0
    assert [(line.author, line.summary) for line in history.lines(id)[1:]] == [
        ("Ada", "Removed NP “the man with a telescope”"),
        ("Bo", "Accepted the NPs"),
        ("Ada", "Undid: Accepted the NPs"),
    ]


def test_an_edit_to_gold_counts_at_once_but_a_models_reading_does_not():
    _, id = new_corpus(replace(DETACHED, model=""))
    do(id, "reading", Scripted(), number=1)
    assert (2, 7) in nps(id) and get_entry(id).gold.np_spans == DETACHED.np_spans
    do(id, "undo")
    do(id, "phrases", chains=[(2, 4, ())])
    assert get_entry(id).gold.np_spans == {(0, 1), (5, 7)}


@settings(max_examples=5)
@given(st.data())
def test_undo_and_redo_retrace_any_series_of_actions(data):
    corpus, id, *_ = new_corpus(*(replace(s, model=data.draw(st.sampled_from(["", "m"]))) for s in DEMO))

    def state():
        entries = list(list_entries(corpus))
        return [(e.id, e.sentence, head(e.id).draft) for e in entries], get_corpus(corpus)[5:]

    states = [state()]
    for kind in data.draw(st.permutations(["phrases", "reword", "split", "join", "accept"])):
        word = data.draw(st.integers(1, len(get_entry(id).sentence.words) - 1)) if kind != "split" else 2
        do(id, kind, chains=[(0, word, ["NP"])], span=(word, word + 1), words=["a", "b"], number=word)
        states.append(state())
    for expected in reversed(states[:-1]):
        do(id, "undo")
        assert state() == expected
    for expected in states[1:]:
        do(id, "redo")
        assert state() == expected
    with pytest.raises(NestnpError, match="nothing to redo"):
        do(id, "redo")


def test_undoing_a_split_never_hides_work_on_the_second_half():
    corpus, id = new_corpus(replace(ATTACHED, model=""))
    do(id, "phrases", chains=[(2, 7, ())])
    do(id, "split", number=4)
    second = list(list_entries(corpus))[1].id
    do(second, "phrases", chains=[(1, 3, ())])
    with pytest.raises(NestnpError, match="next sentence has changed"):
        do(id, "undo")
    with pytest.raises(NestnpError, match="split or joined"):
        do(id, "restore", number=history.lines(id)[0].id)
    do(second, "undo")
    do(id, "undo")
    do(id, "restore", number=history.lines(id)[0].id)
    assert [gold.np_spans for gold in gold_sentences(corpus)] == [ATTACHED.np_spans]


def test_the_later_of_two_tabs_is_in_conflict_and_neither_edit_is_lost():
    corpus, id = new_corpus(replace(ATTACHED, model=""))
    opened = head(id).token
    do(id, "phrases", chains=[(2, 4, ())], after=opened)
    late = do(id, "phrases", chains=[(5, 7, ())], after=opened, author="Bo")
    do(id, "phrases", chains=[(0, 1, ())], after=late, author="Bo")
    (conflict,) = history.conflicts(get_entry(id))
    assert (nps(id), conflict.draft.sentence.np_spans) == ({(0, 1), (2, 7), (5, 7)}, {(2, 7), (2, 4)})
    assert review.following(corpus, "disputed", None) == id
    with pytest.raises(Conflict):
        do(id, "accept", after=opened)
    do(id, "restore", number=conflict.id)
    assert get_entry(id).gold.np_spans == {(2, 7), (2, 4)}
    assert review.following(corpus, "disputed", None) is None
    do(id, "undo")
    assert get_entry(id).gold.np_spans == {(0, 1), (2, 7), (5, 7)}


def test_a_change_from_another_page_is_seen_and_can_be_undone():
    _, id = new_corpus(replace(ATTACHED, model=""))
    do(id, "phrases", chains=[(2, 4, ())])
    save_gold(get_entry(id), DETACHED)
    assert nps(id) == DETACHED.np_spans
    do(id, "undo")
    assert nps(id) == ATTACHED.np_spans - {(2, 4)}


def test_actions_that_arrive_twice_at_once_are_done_once():
    _, id = new_corpus(ATTACHED)
    series = [action(id, "word", number=1, noun=True)]
    for word in (2, 4, 5):
        series.append(action(id, "word", number=word, noun=True, after=series[-1].token))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: [perform(each) for each in series], range(3)))
    assert [line.kind for line in history.lines(id)] == ["edit"] * 5
    assert head(id).draft.sentence.nouns == tuple(range(7))


def test_a_full_disk_saves_nothing_and_the_action_can_be_sent_again(monkeypatch):
    _, id = new_corpus(replace(ATTACHED, model=""))
    removal = action(id, "phrases", chains=[(2, 4, ())])

    def full(*_, **__):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    with monkeypatch.context() as patch, pytest.raises(database.WorkspaceError, match="disk is full"):
        patch.setattr("nestnp.core.workspace.editing.mark", full)
        perform(removal)
    assert not history.lines(id) and get_entry(id).edited is None
    perform(removal)
    assert (2, 4) not in get_entry(id).gold.np_spans


def test_the_queue_passes_over_finished_sentences_and_goes_round():
    corpus, *ids = new_corpus(*[ATTACHED] * 4)
    do(ids[1], "accept")
    do(ids[2], "skip")
    do(ids[2], "comment", text="Ask *Bo*")
    do(ids[3], "flag")
    first, last = get_entry(ids[0]), get_entry(ids[3])
    assert review.following(corpus, "order", first) == ids[1]
    assert review.following(corpus, "order", first, to_do=True) == ids[3]
    assert review.following(corpus, "order", last, to_do=True) == ids[0]
    assert review.following(corpus, "order", first, -1) == ids[3]
    firsts = [
        review.following(corpus, queue, None) for queue in ("skipped", "commented", "flagged", "drafts")
    ]
    assert firsts == [ids[2], ids[2], ids[3], None]
    assert history.lines(ids[2])[-1].summary == "Ask *Bo*"
    do(ids[2], "accept")
    assert review.progress(corpus) == review.Review(accepted=2, flagged=1)


def test_least_sure_first():
    class Unsure:
        name = version = "unsure"

        def stream(self, sentences):
            for sentence in sentences:
                yield replace(
                    sentence, phrases=(Phrase(0, 2, "NP", {"1": 0.9, "2": 0.2, "3": 0.6}[sentence.id]),)
                )

    corpus, *ids = new_corpus(*DEMO)
    assert list(review.rank(Unsure(), corpus)) == [1.0]
    assert not list(review.rank(Unsure(), corpus))
    order = [review.following(corpus, "unsure", None)]
    for _ in range(2):
        order.append(review.following(corpus, "unsure", get_entry(order[-1])))
    assert order == [ids[1], ids[2], ids[0]]


def test_a_second_persons_export_is_compared_and_adjudicated():
    theirs, *their_ids = new_corpus(DETACHED, ATTACHED, ATTACHED, DEMO[0])
    corpus, *ids = new_corpus(ATTACHED, ATTACHED, ATTACHED)
    for id in (*their_ids, *ids[:2]):
        do(id, "accept")
    exported = "".join(formats.write([*gold_sentences(theirs), ATTACHED], "jsonl"))
    found = versions.import_versions(corpus, "Bo", formats.read_string(exported))
    assert (found.paired, found.unreviewed, len(found.unpaired)) == (3, 1, 1)
    assert get_corpus(corpus).gold == 2
    before = versions.compare(corpus, "Bo")
    assert (before.open, before.agreement) == (2, pytest.approx((2, 1000 / 11, 100, 50)))

    assert review.following(corpus, "disputed", None) == ids[0]
    do(ids[0], "adopt", text="Bo")
    do(ids[0], "accept")
    assert get_entry(ids[0]).gold.np_spans == DETACHED.np_spans
    versions.import_versions(corpus, "Bo", formats.read_string(exported))
    assert versions.compare(corpus, "Bo") == before._replace(open=1)
    do(ids[0], "undo")
    assert versions.open_versions(get_entry(ids[0])).keys() == {"Bo"}
    do(ids[2], "adopt", text="Bo")
    assert get_corpus(corpus).gold == 3

    with pytest.raises(NestnpError, match="None of the file"):
        versions.import_versions(corpus, "Bo", DEMO)
    versions.remove_versions(corpus, "Bo")
    assert versions.authors(corpus) == []


def test_deleting_a_corpus_takes_its_history():
    corpus, id = new_corpus(ATTACHED)
    do(id, "accept")
    delete_corpus(corpus)
    assert not history.lines(id)


def test_the_editor_gets_the_nearest_undo_and_redo_states_first():
    _, id = new_corpus(replace(ATTACHED, model=""))
    for word in (1, 2, 4, 5):
        do(id, "word", number=word, noun=True)
    do(id, "undo")
    do(id, "undo")
    counts = [
        [len(change.draft.sentence.nouns) for change in history.chain(head(id), link, most)]
        for link, most in (("undo", 9), ("redo", 9), ("undo", 1))
    ]
    assert counts == [[4, 3], [6, 7], [4]]


def test_a_stored_history_of_version_1_opens(tiny_path):
    corpus, id = new_corpus(ATTACHED)
    with database.connection() as db:
        db.executescript((tiny_path.parent / "history-v1.sql").read_text("utf-8"))
    assert (nps(id), head(id).draft.pinned) == (DETACHED.np_spans, {(2, 7)})
    assert review.progress(corpus).drafted == 1
    do(id, "undo")
    assert nps(id) == ATTACHED.np_spans
