"""The Parse page."""

import streamlit as st

from nestnp.core.formats import read_string
from nestnp.pages.player import diff_view, passage_data, player
from nestnp.pages.widgets import heading

TREE = "(S (NP (NNP Alice) (CC and) (NNP Ben)) (VP (VBD took) (NP (NP (DT the) (NN bus)) (PP (TO to) (NP (NNP York))))))"


def show() -> None:
    heading("Parse", "Type a sentence and watch its noun phrases being built.")
    (sentence,) = read_string(st.text_input("Tree", TREE, key="text", bind="query-params"))
    player(sentence, key="player", address=True, what_if=True, passage=[passage_data(sentence)])
    diff_view(sentence, sentence, {(4, 6): "extra", (0, 3): "missing"}, key="diff")
