"""The Train page's form for a new job."""

from typing import Any

import streamlit as st

from nestnp.core.formats.notices import count
from nestnp.core.workspace.corpora import Corpus, list_corpora
from nestnp.core.workspace.demo import ensure_demo
from nestnp.models.registry import find_model, list_models
from nestnp.pages.corpus_widgets import LAST_CORPUS
from nestnp.pages.links import page
from nestnp.pages.widgets import ENGINES, caption, friendly_errors, notice
from nestnp.training.jobs.choices import AnySettings, command_line, job_settings, suggest_name
from nestnp.training.jobs.control import Data, submit
from nestnp.training.jobs.estimate import estimate, in_words, workload
from nestnp.training.jobs.shelf import tidy_name
from nestnp.training.jobs.store import list_jobs
from nestnp.training.settings import MULTILINGUAL, PRESETS, Settings, choose_settings
from nestnp.training.split import FEWEST_SENTENCES

ENCODERS = ["FacebookAI/roberta-base", MULTILINGUAL, "google-bert/bert-base-cased"]
PRESET_NAMES = {
    "default": "default: small adapters, right for a small corpus",
    "full": "full: the whole encoder, for a large corpus",
    "paper": "paper: the paper’s settings",
    "paper-sv": "paper-sv: the paper’s settings for Swedish",
}
ENGINE_HELP = ENGINES | {"chunker": "Flat chunks only. It needs no base and trains in about a minute."}
STARTED = "train_started"  # the job that was submitted in the last run
FEW = 1000  # sentences: too few to learn parsing from nothing


def show() -> None:
    st.subheader("New job", anchor=False)
    ensure_demo()
    corpora = {corpus.id: corpus for corpus in list_corpora() if corpus.gold}
    if not corpora:
        notice("There are no gold sentences yet. Import a treebank, or correct and accept a model’s trees.")
        st.page_link(page("corpus"), label="Add a corpus", icon=":material/library_books:")
        st.page_link(page("annotate"), label="Annotate", icon=":material/edit_note:")
        return
    train = _pick_corpora(corpora)
    chosen = _pick_start()
    with st.expander("More settings"):
        others = {id: corpus for id, corpus in corpora.items() if corpus not in train}
        dev = _corpus_list("Dev set", others, key="train_dev", placeholder="Split one off")
        chosen |= _pick_more(chunker=chosen["engine"] == "chunker")
    if not train:
        caption("Choose at least one corpus.")
        return
    device = chosen.pop("device", None)
    settings = job_settings(**chosen)
    suggestion = suggest_name(settings, train[0].name)
    name = st.text_input("Model name", placeholder=suggestion, key="train_name").strip() or suggestion
    summary = st.container()
    # No callback: that would miss a setting whose field is left by this very click.
    if st.button("Start training", type="primary", icon=":material/play_arrow:", width="stretch"):
        with friendly_errors(), st.spinner("Copying the gold sentences"):
            data, held_out = [*map(Data.of, train)], [*map(Data.of, dev)]
            st.session_state[STARTED] = submit(name, data, settings, dev=held_out, device=device or "auto").id
            st.rerun()
    with st.expander("As a command"):
        _commands(name, train, dev, chosen | {"device": device})
    with summary:
        _summary(train, dev, settings, device or "auto")


def _corpus_list(label: str, corpora: dict[int, Corpus], **options: Any) -> list[Corpus]:
    ids = st.multiselect(label, list(corpora), format_func=lambda id: corpora[id].name, **options)
    return [corpora[id] for id in ids if id in corpora]


def _pick_corpora(corpora: dict[int, Corpus]) -> list[Corpus]:
    """At first those in the address, or else the one last looked at, or else the newest."""
    if "train_corpora" not in st.session_state:
        asked = st.query_params.get_all("corpus")
        last = st.session_state.get(LAST_CORPUS)
        linked = [id for id in corpora if str(id) in asked]
        if asked and not linked:
            st.toast("The corpus in this link has no gold sentences yet, or is gone.")
        st.session_state["train_corpora"] = linked or (
            [] if asked else [last if last in corpora else max(corpora)]
        )
    hint = (
        "Only gold sentences are used: imported trees, and those corrected or accepted on the Annotate page."
    )
    chosen = _corpus_list("Corpora", corpora, key="train_corpora", help=hint)
    if (ids := [str(corpus.id) for corpus in chosen]) != st.query_params.get_all("corpus"):
        st.query_params["corpus"] = ids
    return chosen


def _pick_start() -> dict[str, Any]:
    """A preset suggests a base, and a base an engine. What is left as suggested comes back as None."""
    base_place, engine_place, preset_place = st.container(), st.container(), st.container()
    chunker = st.session_state.get("train_engine") == "chunker"
    preset = preset_place.selectbox(
        "Preset",
        list(PRESETS),
        format_func=lambda name: PRESET_NAMES.get(name, f"{name}: the recipe of the bundled model"),
        key="train_preset",
        disabled=chunker,
        on_change=_forget,
        args=("train_base", "train_engine"),
    )
    usual = choose_settings(preset).base
    linked = None if "train_base" in st.session_state else st.query_params.get("base")
    bases = [model.name for model in list_models()] + ENCODERS
    if st.session_state.get("train_base") in set(st.session_state.get("train_bases", ())) - set(bases):
        _forget("train_base", "train_engine")  # renamed or deleted: it must not pass for a Hugging Face name
    st.session_state["train_bases"] = bases
    st.session_state["train_base"] = st.session_state.get("train_base") or (
        linked if linked in bases else usual
    )
    base = base_place.selectbox(
        "Base",
        list(dict.fromkeys([*bases, usual, st.session_state["train_base"]])),
        key="train_base",
        accept_new_options=True,
        disabled=chunker,
        on_change=_forget,
        args=("train_engine",),
        help="A nestnp model goes on learning. Or type the name of any Hugging Face encoder, or a folder: "
        "that starts from nothing, and needs thousands of sentences.",
    ).strip()
    if st.query_params.get("base", usual) != base:
        st.query_params["base"] = base
    inherited = choose_settings(preset, base=base).engine
    st.session_state["train_engine"] = st.session_state.get("train_engine") or inherited
    engine = engine_place.segmented_control(
        "Engine",
        list(ENGINE_HELP),
        required=True,
        key="train_engine",
        width="stretch",
        help="\n\n".join(f"**{name}**: {text}" for name, text in ENGINE_HELP.items()),
    )
    if engine == "chunker":
        return {"engine": engine}
    return {
        "base": base,
        "engine": None if engine == inherited else engine,
        "preset": None if preset == "default" else preset,
    }


def _forget(*keys: str) -> None:
    for key in keys:
        st.session_state[key] = None


def _pick_more(chunker: bool) -> dict[str, Any]:
    left, right = st.columns(2)
    language = left.text_input("Language", placeholder="The base’s", help="A code such as en, pt or sv.")
    device = right.selectbox("Device", ["auto", "cpu", "cuda", "mps"], disabled=chunker)
    return {
        "language": language.strip().lower() or None,
        "epochs": left.number_input("Epochs", 1, 1000, value=None, placeholder="Automatic"),
        "seed": right.number_input("Seed", 0, 2**31 - 1, value=None, placeholder="0"),
        "device": None if device == "auto" or chunker else device,
    }


def _summary(train: list[Corpus], dev: list[Corpus], settings: AnySettings, device: str) -> None:
    sentences = sum(corpus.gold for corpus in train)
    words = sum(corpus.words * corpus.gold // corpus.size for corpus in train)
    left_out = sum(corpus.size for corpus in train) - sentences
    lines = [
        count(sentences, "gold sentence")
        + (f"; {count(left_out, 'unreviewed one')} left out." if left_out else ".")
    ]
    if not dev and sentences < FEWEST_SENTENCES:
        lines.append(
            f"With fewer than {FEWEST_SENTENCES} there is no dev set, and the last checkpoint is kept."
        )
    elif not dev:
        lines.append("Some are held out as a dev set.")
    caption(" ".join(lines))
    if isinstance(settings, Settings) and sentences < FEW and not _continues(settings):
        notice(
            f"This learns to parse from nothing, which needs thousands of sentences. With {sentences:,}, "
            "a nestnp model as the base, with its own engine, does far better.",
            "warning",
        )
    with st.spinner("Estimating the time"):
        seconds, basis = estimate(*workload(settings, sentences, words, split=not dev), device)
    waiting = sum(job.active for job in list_jobs())
    after = f", after {waiting} other job{'s' * (waiting > 1)}" if waiting else ""
    st.markdown(f":material/schedule: **{in_words(seconds).capitalize()}** {basis}{after}")


def _continues(settings: Settings) -> bool:
    base = find_model(settings.base)
    return bool(base and base.config.engine == settings.engine)


def _commands(name: str, train: list[Corpus], dev: list[Corpus], options: dict[str, Any]) -> None:
    names = [corpus.name for corpus in train]
    caption("The same job, from a terminal:")
    job = command_line("jobs start", names, {"name": name, "dev": [corpus.name for corpus in dev]} | options)
    st.code(job, None, wrap_lines=True)
    files = {corpus: f"{tidy_name(corpus.name)}-{corpus.id}.jsonl" for corpus in train + dev}
    lines = [
        command_line("corpus export", [corpus.name], {"format": "jsonl", "output": file})
        for corpus, file in files.items()
    ]
    options = {"output": name, "dev": [files[corpus] for corpus in dev]} | options
    verb = "train"
    if options["engine"] == "chunker":
        verb, options = "chunk train", options | {"engine": None}
    lines.append(command_line(verb, [files[corpus] for corpus in train], options))
    caption("Or through files, to train on another computer:")
    st.code("\n".join(lines), None, wrap_lines=True)
