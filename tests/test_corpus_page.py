"""What the Corpus page does without a browser."""

import shutil

from streamlit.testing.v1 import AppTest

from nestnp.core.home import home
from nestnp.core.workspace.corpora import add_corpus, get_corpus, list_corpora
from nestnp.core.workspace.parsing import parsing_of

SCRIPT = """
from unittest.mock import patch
import streamlit as st
from nestnp.pages import corpus

def stay(page, query_params):
    st.query_params.from_dict(query_params)
    st.rerun()

with patch("streamlit.switch_page", stay):
    corpus.show()
"""


def visit(**query):
    app = AppTest.from_string(SCRIPT, default_timeout=600)
    app.query_params.update({name: str(value) for name, value in query.items()})
    assert not app.run().exception
    return app


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def click(app, label):
    assert not labelled(app.button, label).click().run().exception


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


def test_filters_hold_in_every_view():
    app = visit(genre="recipes", words="LEEKS")
    assert set(app.dataframe[0].value["Genre"]) == {"recipes"}
    assert all("leeks" in text.lower() for text in app.dataframe[0].value["Sentence"])
    heads, lines = visit(genre="recipes", view="Search", q='NP < (* < "leeks")', list="Heads").dataframe
    assert heads.value["Head"][0] == "leeks" and set(lines.value["Document"]) == {"leek-soup"}
    assert "The filters hide all" in html(visit(genre="news", view="Search", q="leeks"))
    assert "No sentence passes" in html(visit(words="aardvark", view="Charts"))
    assert {
        len(text.split()) for text in visit(view="Charts", bar="length:3").dataframe[0].value["Match"]
    } == {3}


def test_pasted_text_is_parsed_in_the_background(tiny_fast):
    shutil.copytree(tiny_fast, home() / "models" / "tiny")
    app = visit(panel="add")
    labelled(app.text_area, "Text").set_value("The old fox slept. Owls hunt small mice.")
    labelled(app.selectbox, "Model").set_value("tiny")
    click(app, "Add and parse")
    parsing_of(corpus := get_corpus("Pasted text").id).thread.join()
    assert "parsed by tiny, not reviewed" in html(visit(corpus=corpus))


def test_a_wrong_local_copy_is_refused(tiny_path):
    app = visit(panel="add")
    assert "CC BY 3.0 US" in html(app)
    app.text_input("copy_path").set_value(str(tiny_path)).run()
    click(app, "Check and add my copy")
    assert "This copy lacks" in html(app) and len(list_corpora()) == 1


def test_rename_choose_labels_and_delete(tiny_trees):
    corpus = add_corpus("old", tiny_trees)
    app = visit(corpus=corpus.id, panel="manage", manage="Name and NP labels")
    labelled(app.text_input, "Name").set_value("new")
    app.multiselect[0].select("PP")
    click(app, "Save")
    assert get_corpus("new").np_labels == {"NP", "PP"}
    for corpus in list_corpora():
        click(app := visit(corpus=corpus.id, panel="manage", manage="Delete"), "Delete this corpus")
    assert list_corpora() == [] and "There is no corpus yet" in html(app)
