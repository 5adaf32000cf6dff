"""Learn: a lesson in four parts on one sentence, each with something to try."""

from dataclasses import replace

import streamlit as st

from nestnp.core.diff import diff
from nestnp.core.exercise_examples import lesson_sentence, practice_set
from nestnp.core.exercises import Attempt
from nestnp.core.metrics import items, right_subtrees, score_sentence
from nestnp.core.oracle import oracle_steps
from nestnp.core.sentence import Phrase, Sentence, Span
from nestnp.pages.learn_widgets import Cell, board, go, picture, table
from nestnp.pages.player import Track, diff_view, player, tree_data
from nestnp.pages.widgets import caption, choose, friendly_errors, get_parser, notice

MODEL = "en-paper"
CLASH = "✕"
FALSE_NPS = ((6, 8), (3, 8))  # "to York" and "took the bus to York", to choose as errors


def show() -> None:
    parts = {
        "1": ("Why IOB2 is not enough", _flat_tags),
        "2": ("The five tags", _five_tags),
        "3": ("The loop", _loop),
        "4": ("Three metrics", _metrics),
    }
    part = choose(
        "Part", {number: f"{number} · {title}" for number, (title, _) in parts.items()}, "part", "1"
    )
    with friendly_errors():  # without its model, the lesson still goes on
        parts[part][1](lesson_sentence())
    if (following := str(int(part) + 1)) in parts:
        st.button(f"Next: {parts[following][0].lower()}", on_click=go, kwargs={"part": following})
    else:
        st.button("On to the exercises", type="primary", on_click=go, kwargs={"view": "exercises"})


def _flat_tags(sentence: Sentence) -> None:
    prose, tree = st.columns(2, gap="large", vertical_alignment="center")
    prose.markdown("""
        ### Noun phrases nest, but tags do not
        A noun phrase (NP) is a noun with the words that belong to it. *The bus* is one and *York* is
        another, and both sit inside a third: *the bus to York*.

        A **flat chunker** marks NPs with one IOB2 tag a word: `B-NP` begins an NP, `I-NP` is inside it,
        and `O` is outside.""")
    with tree:
        picture(sentence, "lesson_tree")
    spans = [np.span for np in sentence.noun_phrases]
    chosen = st.pills(
        "**Your turn.** Try to mark all six NPs that way.",
        spans,
        default=[(0, 3), (4, 6)],
        selection_mode="multi",
        format_func=sentence.text_of,
    )
    rows = {span: _iob2(span, len(sentence.words)) for span in spans if span in chosen}
    columns = [[row[word] for row in rows.values() if row[word]] for word in range(len(sentence.words))]
    merged = [CLASH if len(tags) > 1 else tags[0] if tags else "O" for tags in columns]
    lines = [*((sentence.text_of(span), row) for span, row in rows.items()), ("One tag a word", merged)]
    cells: list[list[Cell]] = [
        [title, *((tag, "clash" if tag == CLASH else tag) for tag in tags)] for title, tags in lines
    ]
    table("iob2", ["", *sentence.words], cells)
    if CLASH in merged:
        word = sentence.words[merged.index(CLASH)]
        notice(f"“{word}” is in more than one NP, but gets only one tag. IOB2 has to drop an NP.", "warning")
    else:
        notice(f"That fits, but it marks only {len(chosen)} of the {len(spans)} NPs. Add another.")


def _iob2(span: Span, length: int) -> list[str]:
    return [
        "B-NP" if word == span[0] else "I-NP" if span[0] < word < span[1] else "" for word in range(length)
    ]


def _five_tags(sentence: Sentence) -> None:
    prose, tree = st.columns(2, gap="large", vertical_alignment="center")
    prose.markdown("""
        ### Tag the gaps too
        Put a **pipe** between each pair of words. A run of removed pipes makes one phrase.

        | On | Tag | Means |
        |---|---|---|
        | a word | `N` | a noun or pronoun |
        | a word | `O` | any other word |
        | a pipe | `NP` | remove it: the new phrase is an NP |
        | a pipe | `R` | remove it: the new phrase is of another kind |
        | a pipe | `D` | do not remove it yet |""")
    step = oracle_steps(sentence)[0]
    first = replace(sentence, phrases=tuple(Phrase(*span, tag) for span, tag in step.merges()), nouns=())
    pipes = [{"word": word, "tag": tag} for word, tag in enumerate(step.pipes, 1)]
    with tree:
        picture(first, "lesson_step", pipes=pipes, under=tree_data(sentence)["under"])
        caption("The first step: three runs of removed pipes make three phrases.")
    attempt = st.session_state.setdefault("lesson_attempt", Attempt(practice_set().exercises[1].answer))

    def play(number: int, move: str) -> None:
        if number == len(attempt.moves):
            attempt.play(move)

    board(attempt, "lesson", "Your turn: build both NPs of this sentence, then join what is left.", play)


def _loop(sentence: Sentence) -> None:
    st.markdown(f"""
        ### Tag, merge, repeat
        Each step removes some pipes, and the next one tags those that are left. A phrase made in one step
        can be part of a larger one in the next, so NPs nest to any depth. Press **Play**: these are the real
        decisions of `{MODEL}`, which has BERT read the sentence and its pipes again at every step.""")
    text = st.text_input("Or try a sentence of your own", sentence.text, max_chars=200, width=640)
    parser = get_parser(MODEL)
    parsed, *_ = parser.parse(text, input="lines") or parser.parse(sentence.text)
    player(Track(parsed, parser=parser), key="lesson_player", step=0, address=True)


def _metrics(gold: Sentence) -> None:
    st.markdown("""
        ### One mistake, three scores
        The metrics compare two sets of **items**: the nouns, and the NPs of two words or more. Play the
        model: switch its items on and off. Which costs more to miss, *the bus* or *the bus to York*?""")
    wanted, _ = items(gold, gold)
    options = [*sorted(wanted, key=lambda span: (span[1] - span[0], span)), *FALSE_NPS]
    chosen = st.pills(
        "The model’s items",
        options,
        default=sorted(wanted - {(4, 6)}),
        selection_mode="multi",
        format_func=gold.text_of,
    )
    found = frozenset(chosen)
    phrases = tuple(Phrase(*span, "NP") for span in found if span[1] - span[0] > 1)
    predicted = Sentence(gold.words, phrases, tuple(start for start, end in found if end - start == 1))
    scores, whole = score_sentence(gold, predicted), right_subtrees(wanted, found)
    spoilt = ", ".join(f"“{gold.text_of(span)}”" for span in sorted(wanted & found - whole))
    ruled_out = f", which rules out {spoilt}" if spoilt else ""

    def formula(right: int) -> str:
        return f"F1 = 2 × {right} right ÷ ({len(wanted)} gold + {len(found)} predicted)."

    explanations = {
        "sequence": f"Each item counts by itself. {formula(len(wanted & found))}",
        "subtree": f"An item is right only if all inside it is{ruled_out}. {formula(len(whole))}",
        "tree": "All or nothing: one missing or extra item makes the sentence wrong.",
    }
    figures, trees = st.columns([2, 3])
    with figures:
        for name, explanation in explanations.items():
            value, why = st.container(border=True).columns([1, 4], vertical_alignment="center")
            value.metric(name, f"{getattr(scores, name).f1:.0f}%")
            with why:
                caption(explanation)
        caption(
            "Nouns are easy, and they lift these scores. The headline metric, multiword, leaves them out: "
            f"here it is {scores.multiword.score.f1:.0f}%."
        )
    nps = tuple(Phrase(*span, "NP") for span in gold.multiword_nps)
    with trees:
        marks, note = diff(gold, predicted).marks, "The answer, and your items"
        diff_view(replace(gold, phrases=nps), predicted, marks, key="lesson_diff", note=note)
