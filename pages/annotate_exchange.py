"""Work that leaves the Annotate page or comes to it: exports, and a second annotator's versions."""

from pathlib import PurePath

import streamlit as st

from nestnp.core import formats
from nestnp.core.workspace import versions
from nestnp.core.workspace.corpora import Corpus, get_corpus
from nestnp.core.workspace.entries import gold_sentences
from nestnp.pages.access import is_owner
from nestnp.pages.widgets import caption, friendly_errors, literal, notice

FORMATS: dict[formats.OutputFormat, str] = {
    "jsonl": "Everything. A second annotator can import this to compare.",
    "penn": "Trees, with the source’s function tags and traces wherever you changed nothing.",
    "brackets": "The NPs in square brackets, a sentence on each line.",
    "csv": "A table with a row for each NP.",
    "conllu": "The source’s columns, with the NPs in MISC.",
    "brat": "Text and standoff NPs, in a zip file.",
    "iob2": "Minimal NPs as flat chunks.",
}


@st.fragment
def export_menu(corpus: Corpus) -> None:
    # It runs when it is opened, as edits have been made since the page was drawn.
    menu = st.popover(
        "Export gold", icon=":material/download:", key="annotate_export_gold", on_change="rerun"
    )
    if not (menu.open and is_owner()):
        return
    with menu, friendly_errors():
        corpus = get_corpus(corpus.id)
        if not corpus.gold:
            notice("Nothing is gold yet. Accept a sentence, and it can be exported here.")
            return
        format = st.segmented_control("Format", list(FORMATS), default="jsonl", required=True)
        caption(FORMATS[format])
        if left_out := corpus.size - corpus.gold:
            caption(f"Left out, as nobody has accepted them: {left_out:,} of {corpus.size:,} sentences.")
        with st.spinner("Writing the file"):
            data, name, mime = formats.export(gold_sentences(corpus.id), format, corpus.name)
        label = f"Download {corpus.gold:,} sentence{'s' * (corpus.gold > 1)}"
        st.download_button(label, data, name, mime, type="primary", on_click="ignore")


def agreement_menu(corpus: Corpus) -> None:
    if st.button("Agreement", icon=":material/group:"):
        _agreement(corpus)


@st.dialog("Agreement with another annotator", width="medium", on_dismiss="rerun")
def _agreement(corpus: Corpus) -> None:
    if not is_owner():
        return
    caption("Import their jsonl export of the same sentences. It is kept beside yours, and changes no tree.")
    with friendly_errors():
        _import(corpus)
    for author in versions.authors(corpus.id):
        with st.container(border=True):
            _comparison(corpus, versions.compare(corpus.id, author))


def _import(corpus: Corpus) -> None:
    with st.form("annotate_import", clear_on_submit=True, border=False):
        file = st.file_uploader("Their export")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            author = st.text_input("Their name", max_chars=100, placeholder="By default, the file’s name")
            sent = st.form_submit_button("Import")
    if sent and not file:
        notice("Choose their file first.", "warning")
    if not (sent and file):
        return
    sentences = formats.read_bytes(file.getvalue(), file.name)
    found = versions.import_versions(corpus.id, author or PurePath(file.name).stem[:100], sentences)
    notice(f"Sentences imported: {found.paired:,}.", "success")
    if found.unreviewed:
        notice(f"Left out, as nobody has accepted them: {found.unreviewed:,}.", "warning")
    if found.unpaired:
        first = found.unpaired[0]
        count = f"Left out, as this corpus has no sentence with the same words: {len(found.unpaired):,}."
        notice(f"{count} The first is “{first.text[:200]}”.", "warning")


def _comparison(corpus: Corpus, comparison: versions.Comparison) -> None:
    author, sentences, undecided, agreement = comparison
    st.markdown(f"**{literal(author)}**")
    caption(f"Sentences by them: {sentences:,}. By both: {agreement.sentences:,}. To decide: {undecided:,}.")
    if agreement.sentences:
        figures = {
            "Multiword NP F1": f"{agreement.multiword:.1f}",
            "Noun F1": f"{agreement.nouns:.1f}",
            "Identical sentences": f"{agreement.identical:.0f}%",
        }
        for column, (name, figure) in zip(st.columns(len(figures)), figures.items(), strict=True):
            column.metric(name, figure)
    with st.container(horizontal=True):
        key = f"adjudicate_{author}"
        if st.button("Adjudicate", key, on_click=_open_disputes, type="primary", disabled=not undecided):
            st.rerun()
        arguments = (corpus.id, author)
        st.button(
            "Remove their versions", f"remove_{author}", on_click=versions.remove_versions, args=arguments
        )


def _open_disputes() -> None:
    st.session_state["queue"] = "Disputed"
    st.query_params.pop("entry", None)
