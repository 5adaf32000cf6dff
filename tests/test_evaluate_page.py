"""The Evaluate page's logic. tests/browser/test_evaluate.py has the page itself."""

import re
import shutil
from dataclasses import replace
from html import unescape

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest
from tree_pairs import tree

import nestnp
from nestnp.core.metrics import evaluate
from nestnp.core.workspace.corpora import add_corpus
from nestnp.core.workspace.entries import list_entries, save_gold
from nestnp.models.chunker.config import ChunkerSettings
from nestnp.models.parser import Parser
from nestnp.models.registry import models_folder
from nestnp.pages import evaluate_scoring
from nestnp.training.chunker.train import train_chunker

NOUNS = ["fox", "barn", "kite", "cat", "dog", "river", "book", "key", "door", "shed", "goose", "town"]
NEW = [
    tree(
        f"(S (NP (PRP We)) (VP (VBD saw) (NP (DT a) (NN {noun})) (PP (IN with) (NP (DT a) (NN tail)))) (. .))"
    )
    for noun in NOUNS
]


@pytest.fixture(autouse=True)
def models(fresh_home, tiny_fast, tiny_paper):
    st.cache_resource.clear()
    for folder in (tiny_fast, tiny_paper):
        shutil.copytree(folder, models_folder() / folder.name)


def visit(corpus, **query):
    app = AppTest.from_string("from nestnp.pages import evaluate; evaluate.show()", default_timeout=600)
    app.query_params.update({"corpus": str(corpus.id), "model": "tiny-fast", **query})
    assert not app.run().exception
    return app


def shown(app):
    bodies = (element.proto.body for element in app.get("html"))
    return " ".join(unescape(re.sub(r"<style>.*?</style>|<.*?>", " ", "".join(bodies), flags=re.S)).split())


def f1(model, sentences):
    return f"multiword F1 {evaluate(sentences, nestnp.load(model).stream(sentences))['multiword'].f1:.2f}"


def test_only_reviewed_sentences_are_scored_and_words_are_parsed_once(monkeypatch):
    corpus = add_corpus("Parsed", [replace(sentence, model="en") for sentence in NEW])
    assert "has no gold trees yet" in shown(visit(corpus))
    first, second, *_ = list_entries(corpus.id)
    expected, parsed, stream = f1("tiny-fast", NEW[:2]), [], Parser.stream
    monkeypatch.setattr(Parser, "stream", lambda self, words: parsed.extend(words) or stream(self, words))
    for entry in (first, second):
        save_gold(entry, entry.original)
        app = visit(corpus)
    assert expected in shown(app)
    assert sorted(app.dataframe[0].value["No."]) == [1, 2]
    assert [sentence.words for sentence in parsed] == [NEW[0].words, NEW[1].words]
    assert "has no gold tree yet" in shown(visit(corpus, entry=str(second.id + 1)))


def test_training_sentences_are_left_out_and_never_give_a_significant_gain(tiny_trees):
    corpus = add_corpus("Mixed", [*tiny_trees, *NEW])
    app = visit(corpus, second="tiny-paper", view="Compare")
    assert "Left out 18 of the 30 sentences" in shown(app)
    assert f1("tiny-fast", NEW) in shown(app)
    assert "p" in app.dataframe[0].value
    app = visit(corpus, second="tiny-paper", view="Compare", seen="true")
    assert f1("tiny-fast", [*tiny_trees, *NEW]) in shown(app)
    assert "p" not in app.dataframe[0].value
    assert "was trained on all of these sentences" in shown(visit(add_corpus("Learnt", tiny_trees)))


@pytest.mark.parametrize("known", ["nps", "minimal"])
def test_every_view_takes_partial_gold(known):
    gold = [
        replace(
            s, known=known, phrases=[p for p in s.phrases if p.label == "NP"], genre=f"g{len(s.text) % 2}"
        )
        for s in NEW
    ]
    corpus = add_corpus("Partial", gold)
    expected = f1("tiny-fast", gold)
    for view in ("Sentences", "Errors", "Compare", "Gold check", "Charts"):
        app = visit(corpus, second="tiny-paper", view=view)
        assert expected in shown(app)
    assert "Expected calibration error" in shown(app)


def test_the_rarer_of_two_bracketings_is_listed():
    usual, odd = tree("[S see [NP page two] below]"), tree("[S see page two below]")
    app = visit(add_corpus("Uneven", [usual, odd, usual]), view="Gold check", check="Bracketed in two ways")
    assert app.dataframe[0].value.to_numpy().tolist() == [
        [2, "see page two below", 1, "see [page two] below", 2]
    ]
    assert [heading.value for heading in app.subheader] == ["Sentence 2", "Sentence 1"]


def test_a_stopped_run_shows_what_it_has_and_can_go_on(monkeypatch):
    monkeypatch.setattr(evaluate_scoring, "BATCH", 5)
    advance = evaluate_scoring.Run.advance

    def stop_after_one(run, corpus, system):
        advance(run, corpus, system)
        monkeypatch.setattr(evaluate_scoring.Run, "advance", advance)
        st.session_state[evaluate_scoring.STOPPED] = evaluate_scoring._job(corpus, [system])
        st.rerun()

    monkeypatch.setattr(evaluate_scoring.Run, "advance", stop_after_one)
    app = visit(add_corpus("Long", NEW))
    assert "Stopped after the first 5 of 12 sentences" in shown(app)
    assert len(app.dataframe[0].value) == 5
    next(button for button in app.button if button.label == "Score the rest").click().run()
    assert sorted(app.dataframe[0].value["No."]) == list(range(1, 13))


def test_chunkers_are_scored_as_conlleval_does_and_compared_with_chunkers(tiny_trees):
    good, poor = (
        train_chunker(trees, models_folder() / name, ChunkerSettings(epochs=6))
        for name, trees in [("good", tiny_trees), ("poor", tiny_trees[-2:])]
    )
    app = visit(add_corpus("New", NEW), model="poor", second="good")
    before, after = (chunker.evaluate(NEW).overall.f1 for chunker in (poor, good))
    assert f"chunk F1 {before:.2f}" in shown(app)
    assert f"good scores {after - before:.2f} points above poor in chunk F1. The difference is sig" in shown(
        app
    )
    assert "tiny-fast" not in app.selectbox(key="second").options
