"""The Parse page's current sentence: the player, the text around it, its tables and its exports."""

import streamlit as st

from nestnp.core.drawing import tree_figure
from nestnp.core.sentence import Sentence, Span
from nestnp.pages.component import Event
from nestnp.pages.exports import figure_menu
from nestnp.pages.learn_link import make_exercises_button
from nestnp.pages.links import open_in
from nestnp.pages.parse_downloads import download_menu
from nestnp.pages.parse_options import Options
from nestnp.pages.parse_request import Request, read_given
from nestnp.pages.parse_tables import np_table, steps_table
from nestnp.pages.parse_text import ParsedText, is_typed
from nestnp.pages.parse_tracks import Replay, replay, with_chunks, with_rival
from nestnp.pages.player import passage_data, player
from nestnp.pages.widgets import caption, figure, friendly_errors, get_parser, theme

NEARBY = 20  # the passage shows the sentences in pages of this many


def show_sentence(request: Request, text: ParsedText, options: Options) -> None:
    index = request.sentence
    with st.container(key="parse_loading"):
        shown = _replay(request, text, options)
    sentence = shown.sentence

    def on_event(event: Event) -> None:
        if isinstance(event.get("open"), int):
            request.open(max(event["open"], 0))
        else:
            request.given = read_given(str(event.get("whatif")))

    page = range(len(text.sentences))[index - index % NEARBY :][:NEARBY]
    around = {at: text.sentences[at] for at in page} | {index: sentence}
    player(
        *shown.tracks,
        key="player",
        note=shown.note,
        also=options.also,
        passage=[passage_data(other, options.also, at, at == index) for at, other in around.items()],
        position=(index, len(text.sentences)),
        selected=_selected(sentence),
        what_if=not is_typed(sentence),
        address=True,
        on_event=on_event,
    )
    with st.container(horizontal=True, vertical_alignment="center", key="parse_actions"):
        _pager(request, text)
        with st.container(width="content"):
            figure_menu(sentence, key="parse", gold=shown.other, titles=shown.titles)
        download_menu(request, text, sentence)
        st.space("stretch")
        make_exercises_button([sentence], key="parse")
        open_in(sentence, here="parse")
    _tabs(request, text, sentence)


def _replay(request: Request, text: ParsedText, options: Options) -> Replay:
    shown = replay(text.sentences[request.sentence], text.parser, request.given)
    if options.rival:
        with friendly_errors():
            shown = with_rival(shown, get_parser(options.rival))
    if options.chunker:
        with friendly_errors():
            shown = with_chunks(shown, options.chunker)
    return shown


def _pager(request: Request, text: ParsedText) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width="content", key="parse_pager"):
        if (count := len(text.sentences)) > 1:
            st.session_state.parse_page = request.sentence + 1
            st.text("Sentence")
            st.pagination(
                count, key="parse_page", on_change=lambda: request.open(st.session_state.parse_page - 1)
            )


def _tabs(request: Request, text: ParsedText, sentence: Sentence) -> None:
    def select(sentence: Sentence, np: int) -> None:
        st.session_state.parse_selected = np >= 0 and (sentence.words, sentence.noun_phrases[np].span)

    def open_row(at: int, np: int) -> None:
        select(parsed[at], np)
        if at not in (-1, request.sentence):
            request.open(at)

    names = ["Noun phrases", "Steps", "Tree", *(["Whole text"] if len(text.sentences) > 1 else [])]
    phrases, steps, tree, *whole = st.tabs(names, key="tab", bind="query-params")
    if phrases.open:
        with phrases:
            key = f"parse_nps_{hash((sentence.words, sentence.phrases))}"  # a new parse drops the selection
            np_table([sentence], key=key, on_choose=lambda _, np: select(sentence, np))
    elif steps.open:
        with steps:
            steps_table(sentence)
    elif tree.open:
        with tree, friendly_errors():
            figure(tree_figure(sentence, theme()), f"The tree of “{sentence.text[:200]}”")
    elif whole:
        with whole[0]:
            parsed = text.showing(request.sentence, sentence)[: text.done]
            np_table(parsed, key=f"parse_all_{id(text)}", on_choose=open_row)
            caption(
                "Click a row to open its sentence." if text.finished else "The rest is still being parsed."
            )


def _selected(sentence: Sentence) -> Span | None:
    words, span = st.session_state.get("parse_selected") or (None, None)
    return span if words == sentence.words and any(np.span == span for np in sentence.noun_phrases) else None
