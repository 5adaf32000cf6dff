"""Managing a corpus on the Corpus page: its name, its NP labels, export and deletion; and the backup."""

from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from nestnp.core import formats
from nestnp.core.formats.notices import NO_MODEL, count
from nestnp.core.workspace.backup import back_up
from nestnp.core.workspace.corpora import Corpus, delete_corpus, rename_corpus, set_np_labels
from nestnp.core.workspace.database import transaction
from nestnp.core.workspace.entries import list_entries
from nestnp.core.workspace.queries import phrase_labels
from nestnp.pages.corpus_filters import INDEXING
from nestnp.pages.corpus_widgets import progress_bar, remembered
from nestnp.pages.links import page
from nestnp.pages.widgets import caption, friendly_errors, notice

FORMATS = {
    "penn": "Penn trees",
    "jsonl": "jsonl, which keeps everything",
    "conllu": "CoNLL-U",
    "brackets": "Square brackets",
    "csv": "CSV, a row for each NP",
    "brat": "brat",
    "iob2": "IOB2, the smallest NPs only",
}


def show(corpus: Corpus) -> None:
    views = {"Export": _export, "Name and NP labels": _settings, "Delete": _delete, "Backup": _backup}
    for tab, view in zip(
        st.tabs(list(views), key="manage", bind="query-params"), views.values(), strict=True
    ):
        if tab.open:
            with tab, friendly_errors():
                view(corpus)


def _export(corpus: Corpus) -> None:
    format = st.selectbox("Format", FORMATS, format_func=FORMATS.__getitem__)
    others = corpus.size - corpus.gold
    label = f"Include the {count(others, 'sentence')} that nobody has reviewed"
    everything = bool(others) and st.checkbox(label)
    if everything and format in NO_MODEL:
        notice("This format cannot mark model output, which would read back as gold. jsonl can.", "warning")
    size = corpus.size if everything else corpus.gold
    caption(f"{count(size, 'sentence')}, with every correction. {corpus.credit}")

    def data() -> bytes:
        entries = list_entries(corpus.id, state=None if everything else "gold")
        sentences = (entry.sentence for entry in entries)
        return formats.export(sentences, format, corpus.name, on_notice=lambda message: None).data

    st.download_button(
        "Download",
        data,
        formats.file_name(corpus.name, format),
        "application/octet-stream",
        type="primary",
        icon=":material/download:",
        on_click="ignore",
        disabled=not size,
    )


def _settings(corpus: Corpus) -> None:
    with progress_bar(INDEXING) as progress:
        present = remembered("labels", corpus, lambda: phrase_labels(corpus, progress))
    with st.form("corpus_settings", border=False):
        name = st.text_input("Name", corpus.name)
        chosen = sorted(corpus.np_labels)
        labels = st.multiselect("Labels that count as NPs", dict.fromkeys([*chosen, "NP", *present]), chosen)
        caption("Views, charts, scores and training follow this choice. The trees keep their own labels.")
        if st.form_submit_button("Save", type="primary"):
            with transaction():
                rename_corpus(corpus.id, name)
                if set(labels) != corpus.np_labels:
                    set_np_labels(corpus.id, labels)
            del st.query_params["panel"]
            st.rerun()


def _delete(corpus: Corpus) -> None:
    notice(
        f"This deletes “{corpus.name}”: its {count(corpus.size, 'sentence')} and every correction to them. "
        "It cannot be undone. Your original files are not touched.",
        "warning",
    )
    if st.button("Delete this corpus", icon=":material/delete:"):
        with st.spinner("Deleting"):
            delete_corpus(corpus.id)
        st.switch_page(page("corpus"), query_params={})


def _backup(corpus: Corpus) -> None:
    caption("One file with the whole workspace: all corpora, corrections, exercises and fine-tuned models.")

    def data() -> bytes:
        with TemporaryDirectory() as folder:
            back_up(path := Path(folder, "backup.zip"))
            return path.read_bytes()

    st.download_button(
        "Download a backup",
        data,
        "nestnp-backup.zip",
        "application/zip",
        icon=":material/download:",
        on_click="ignore",
    )
    caption("To go back to it, run:")
    st.code("nestnp corpus restore nestnp-backup.zip", None)
