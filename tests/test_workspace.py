"""Corpora, their entries, the index and parsing."""

from dataclasses import replace
from itertools import chain
from threading import Event

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import sentences

from nestnp.core.errors import NestnpError
from nestnp.core.formats import read_string
from nestnp.core.search import search
from nestnp.core.search.engine import Search
from nestnp.core.sentence import Phrase, Sentence
from nestnp.core.workspace import codec, index, parsing
from nestnp.core.workspace.corpora import (
    NameTaken,
    add_corpus,
    default_name,
    delete_corpus,
    get_corpus,
    list_corpora,
    rename_corpus,
    set_np_labels,
)
from nestnp.core.workspace.database import reading
from nestnp.core.workspace.demo import demo_sentences, ensure_demo
from nestnp.core.workspace.entries import Conflict, Entry, gold_sentences, list_entries, save_gold, splice
from nestnp.core.workspace.predictions import predict
from nestnp.core.workspace.queries import (
    Filter,
    find,
    heads_of,
    phrase_labels,
    phrases_of,
    select,
    to_matches,
)


class OneNP:
    """A model that makes each sentence one NP."""

    name = version = "one-np"

    def __init__(self, before=lambda: None):
        self.before, self.seen = before, []

    def stream(self, sentences):
        self.before()
        for sentence in sentences:
            self.seen.append(sentence.words)
            phrases = (Phrase(0, len(sentence.words), "NP", 0.5),)
            yield replace(sentence, phrases=phrases, known="tree", model=self.name)


def text(size):
    return [Sentence(("word", str(number)), known="nothing") for number in range(size)]


def stored(corpus):
    return [entry.sentence for entry in list_entries(corpus.id)]


def rows(table):
    with reading() as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.fixture
def demo(monkeypatch):
    monkeypatch.setattr(index, "BLOCK", 16)
    return add_corpus("demo", demo_sentences())


@given(sentences(st.text(min_size=1, max_size=4)))
def test_any_sentence_is_stored_as_it_is(sentence):
    assert codec.decode(codec.encode(sentence)) == sentence


def test_add_rename_and_delete(tiny_trees):
    name = "'); DROP TABLE corpora; -- *x*"
    corpus, other = add_corpus(f" {name}\n", tiny_trees), add_corpus("other", tiny_trees[:1])
    assert (corpus.name, corpus.words) == (name, sum(len(tree.words) for tree in tiny_trees))
    assert stored(corpus) == tiny_trees
    with pytest.raises(NameTaken):
        rename_corpus(corpus.id, "other")
    assert rename_corpus(corpus.id, "new") == get_corpus("new")
    find(corpus, Search("NP"))
    delete_corpus(corpus.id)
    assert (list_corpora(), rows("trees"), rows("index_blocks")) == ([other], 1, 0)


@pytest.mark.parametrize("error", [NestnpError, KeyboardInterrupt])
def test_an_import_is_all_or_nothing(error):
    def failing():
        yield from text(1100)
        assert rows("trees") == 1000 and list_corpora() == []  # written, and not to be seen
        add_corpus("meanwhile", text(1))  # its sweep must leave this import alone
        assert rows("trees") == 1001
        raise error

    with pytest.raises(error):
        add_corpus("broken", failing())
    assert ([corpus.name for corpus in list_corpora()], rows("trees")) == (["meanwhile"], 1)


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("data/wsj_0001.MRG", "wsj_0001"),
        ("bank.tar.gz", "bank"),
        ("ud/ewt/dev.conllu.gz", "ewt dev"),
        ("craft-5.0", "craft-5.0"),
        ("/", "Corpus"),
    ],
)
def test_default_names(path, name):
    assert default_name(path) == name


def test_the_demo_is_added_once():
    ensure_demo()
    delete_corpus(get_corpus("Demo").id)
    ensure_demo()
    assert list_corpora() == []


def test_the_later_of_two_edits_is_refused(tiny_trees):
    corpus = add_corpus("c", tiny_trees)
    (entry,) = list_entries(corpus.id, 1, 2)
    first = save_gold(entry, replace(entry.sentence, phrases=()))
    with pytest.raises(Conflict):
        save_gold(entry, entry.sentence)
    assert list(list_entries(corpus.id, 1, 2)) == [first] and first.original == tiny_trees[1]


def test_labels_choose_the_nps():
    corpus = add_corpus("c", read_string("[S [DP the [NP old dog]] [VP barked loudly]]"))
    assert sorted(phrase_labels(corpus)) == ["DP", "NP", "S", "VP"]
    assert index.noun_phrases(corpus)["head"].tolist() == ["dog"]
    corpus = set_np_labels(corpus.id, ["DP"])
    assert [np.text for np in stored(corpus)[0].noun_phrases] == ["the old dog"]
    assert index.noun_phrases(corpus)[["start", "shape"]].to_numpy().tolist() == [[0, "_ NP"]]


@pytest.mark.parametrize("pattern", ["NP < PP", "NP-SBJ", "/^(the|VP|NNP)$/", "*T*", "nothing"])
def test_the_index_finds_what_a_plain_search_does_also_after_edits(demo, pattern):
    find(demo, Search(pattern))
    entries = list(list_entries(demo.id))
    save_gold(entries[40], replace(entries[40].sentence, phrases=()))
    splice(entries[3:4], [Entry(entries[50].sentence), entries[3]])
    splice(entries[20:22], entries[21:22])
    corpus = get_corpus(demo.id)
    expected, hits = list(search(pattern, stored(corpus))), find(corpus, Search(pattern))
    assert [match for _, match in to_matches(hits)] == expected
    assert phrases_of(corpus, hits).tolist() == [match.text.lower() for match in expected]
    assert heads_of(corpus, hits).tolist() == [match.head.lower() for match in expected]
    assert corpus.words == sum(len(sentence.words) for sentence in stored(corpus))


def test_filters(demo):
    entries = list(list_entries(demo.id))
    ranges = st.none() | st.tuples(st.integers(0, 3), st.integers(3, 14))
    words = st.sampled_from(["", "the", "OF The", ". the", "NP", "(["])

    @settings(max_examples=25)
    @given(st.builds(Filter, st.none(), st.sampled_from([None, "news"]), words, ranges, ranges))
    def check(only):
        def passes(sentence):
            limits = [(only.length, len(sentence.words)), (only.depth, sentence.depth)]
            return (
                only.genre in (None, sentence.genre)
                and (not only.words or f" {only.words} ".lower() in f" {' '.join(sentence.words)} ".lower())
                and all(not limit or limit[0] <= value <= limit[1] for limit, value in limits)
            )

        assert select(demo, only).tolist() == [entry.id for entry in entries if passes(entry.sentence)]

    check()
    assert len(select(demo, Filter(document="leek-soup"))) == 8
    assert index.documents_by_genre(demo)["news"] == ["harbour-bridge"]


def test_predictions_are_cached_by_version_and_words():
    model, given = OneNP(), text(3)
    first = list(predict(model, given[:2]))
    again = list(predict(model, [replace(sentence, id="other") for sentence in given]))
    assert len(model.seen) == 3 and again[0] == replace(first[0], id="other")
    model.version = "newer"
    assert list(predict(model, given[:1])) == first[:1] and len(model.seen) == 4


def test_parsing_in_the_background_stops_goes_on_and_spares_an_edit(monkeypatch):
    monkeypatch.setattr(parsing, "BATCH", 2)
    corpus, begun, go = add_corpus("text", text(5)), Event(), Event()
    model = OneNP(lambda: (begun.set(), go.wait()))
    job = parsing.start_parsing(model, corpus.id)
    begun.wait()
    assert parsing.start_parsing(model, corpus.id) is job
    (entry,) = list_entries(corpus.id, 0, 1)
    edited = save_gold(entry, replace(entry.sentence, known="tree")).sentence
    job.stop.set(), go.set(), job.thread.join()
    assert get_corpus("text").unparsed == 3

    parsing.start_parsing(model, corpus.id).thread.join()
    assert [entry.state for entry in list_entries(corpus.id)] == ["gold", *["model"] * 4]
    assert list(gold_sentences(corpus.id)) == [edited]
    assert list(chain(*model.seen))[1::2] == list("01234")


def test_a_failure_in_the_background_is_kept_for_the_page():
    def fail():
        raise NestnpError("No room.")

    job = parsing.start_parsing(OneNP(fail), add_corpus("text", text(1)).id)
    job.thread.join()
    assert (job.running, job.error) == (False, "No room.")
