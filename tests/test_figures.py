import shutil
import subprocess
from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from strategies import sentences

from nestnp.core import canvas, latex
from nestnp.core.drawing import MAX_LEVELS, TreeDrawing, tree_figure, tree_svg
from nestnp.core.errors import NestnpError
from nestnp.core.exercise_examples import lesson_sentence, practice_set
from nestnp.core.figures import diff_figure, handout, step_figure
from nestnp.core.oracle import with_steps
from nestnp.core.sentence import Phrase, Sentence

BUS = lesson_sentence()
MARKUP = (
    "the",
    "<b>",
    "tag",
    "&",
    "*T*-1",
    "![x](y)",
    "$5",
    "<svg ",
    "]]>",
    "--",
    "a,b=c",
    "\\input{x}",
    "#%^_~",
)
LETTERS = ("Åsa’s", "“coração”", "över", "você")


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def only_page(pdf):
    (page,) = pypdfium2.PdfDocument(pdf)
    return page


def flat_np(words):
    return Sentence(words, (Phrase(0, len(words), "NP"),))


def chain(levels):
    return Sentence(
        ("cat",) * (levels + 1), tuple(Phrase(start, levels + 1, "NP") for start in range(levels))
    )


def test_a_tree_shows_its_labels_and_words_in_reading_order():
    shown = texts(tree_svg(replace(BUS, tags=(), nouns=())))
    assert " ".join(shown) == "S NP Alice and Ben VP took NP NP the bus PP to NP N York"


@given(sentences(), st.data())
def test_any_forest_keeps_every_word_and_phrase_and_no_words_overlap(sentence, data):
    kept = [phrase for phrase in sentence.phrases if data.draw(st.booleans())]
    drawing = TreeDrawing(replace(sentence, phrases=kept), tags=False)
    assert sorted(texts(drawing.figure.svg())) == sorted([*sentence.words, *(p.label for p in kept)])
    edge = 0
    for word, (left, right) in zip(sentence.words, drawing.columns, strict=True):
        assert left == pytest.approx(edge) and right - left > canvas.text_width(word, 17)
        edge = right


@given(st.lists(st.text(min_size=1), min_size=2, max_size=4))
def test_any_text_gives_valid_svg(words):
    assert len(texts(tree_svg(flat_np(words)))) == len(words) + 1
    assert "Step 1" in texts(handout(flat_np(words)).svg())


@given(sentences())
def test_no_edge_runs_through_a_label(sentence):
    tree = tree_figure(sentence).element.elements
    slanted = [(e["y1"], e["y2"]) for e in tree if e.elementname == "line" and abs(e["x1"] - e["x2"]) > 0.2]
    tops = [float(e["transform"].split()[1].rstrip(")")) for e in tree if e.elementname == "g"]
    assert not [top for top in tops for start, end in slanted if start < top + 0.2 < end]


def test_markup_stays_text_and_invisible_words_are_spelt_out():
    shown = texts(tree_svg(flat_np((*MARKUP, "\f", "a\x00b", "\u200b"))))
    assert shown == ["NP", *MARKUP, "<U+000C>", "a<U+0000>b", "<U+200B>"]


def test_a_very_deep_tree_keeps_its_words_and_says_what_is_left_out():
    shown = texts(tree_svg(chain(600)))
    assert (shown.count("cat"), shown.count("NP")) == (601, MAX_LEVELS)
    assert "left out" in shown[0]
    assert "left out" not in tree_svg(chain(MAX_LEVELS))


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_png_has_its_own_background_with_ink_on_it(theme):
    figure, palette = tree_figure(BUS, theme), canvas.PALETTES[theme]
    image = Image.open(BytesIO(figure.png())).convert("RGB")
    colours = ["#" + bytes(colour).hex() for _, colour in sorted(image.getcolors(1 << 24), reverse=True)]
    assert image.size == (figure.size[0] * 3, figure.size[1] * 3)
    assert colours[0] == palette.paper and {palette.np, palette.ink} <= set(colours[:6])


def test_a_huge_png_is_scaled_down(monkeypatch):
    monkeypatch.setattr(canvas, "PNG_PIXELS", 10_000)
    width, height = Image.open(BytesIO(tree_figure(BUS).png())).size
    assert width * height == pytest.approx(10_000, rel=0.03)


def test_pdf_holds_swedish_and_portuguese_letters_and_curly_quotes_as_text():
    assert only_page(tree_figure(flat_np(LETTERS)).pdf()).get_textpage().get_text_range().split() == [
        "NP",
        *LETTERS,
    ]


def test_an_emoji_does_not_break_the_pdf():
    figure = tree_figure(flat_np(("🦊", "barn")))
    assert only_page(figure.pdf()).get_size() == pytest.approx(figure.size, abs=1)


def test_a_step_shows_its_tags_and_only_what_is_built_so_far():
    title, *shown = texts(step_figure(BUS, 2).svg())
    tree, pipes, words = shown[:-11], shown[-11:-8], shown[-8:]
    assert title == "Step 2 of 4"
    assert " ".join(tree) == "NP Alice and Ben took NP NP the bus PP to York"
    assert (pipes, "".join(words)) == (["D", "D", "NP"], "NONOONON")


def test_a_models_step_shows_the_probability_of_each_tag_and_whether_it_was_forced():
    sentence = with_steps(flat_np(("old", "barn")))
    step = sentence.steps[0]._replace(probabilities=[(0.3, 0.1, 0.6)], forced=True)
    assert {"Step 1 of 1 (forced)", "30%"} <= set(
        texts(step_figure(replace(sentence, steps=(step,)), 1).svg())
    )


@pytest.mark.parametrize("number", [0, 5])
def test_a_step_that_does_not_exist_is_refused(number):
    with pytest.raises(NestnpError, match="has 4"):
        step_figure(BUS, number)


@pytest.mark.parametrize("sentence", [BUS, practice_set().exercises[-1].answer, chain(30), Sentence(("Hi",))])
def test_a_handout_has_every_step_within_one_a4_page(sentence):
    page = only_page(handout(sentence).pdf())
    text = page.get_textpage()
    assert sorted(page.get_size()) == [595, 842]
    assert text.get_text_bounded().count("Step") == len(with_steps(sentence).steps)
    for left, _, right, _ in map(text.get_rect, range(text.count_rects())):
        assert left > 30 and right < page.get_width() - 30


def test_a_diff_marks_each_np_in_words_on_the_tree_that_has_it():
    gold = Sentence(BUS.words, (Phrase(0, 3, "NP"), Phrase(4, 6, "NP")))
    predicted = Sentence(BUS.words, (Phrase(2, 4, "NP"), Phrase(4, 6, "NP"), Phrase(6, 8, "NP")))
    assert " ".join(texts(diff_figure(gold, predicted).svg())) == (
        "Gold missing NP Alice and Ben took NP the bus to York "
        "Predicted Alice and crossing NP Ben took NP the bus extra NP to York"
    )
    two_readings = texts(diff_figure(replace(gold, model="en"), predicted).svg())
    assert two_readings.count("only here") == 3 and "missing" not in two_readings


def test_latex_nests_as_the_tree_does():
    sentence = Sentence(("to", "R&D"), (Phrase(0, 2, "PP"), Phrase(1, 2, "NP")))
    source = " ".join(latex.tree_latex(sentence).split())
    assert r"[{PP}, other [{to}, word] [{NP}, np [{R\&D}, word] ] ] \end{forest}" in source


def has_forest():
    return (
        shutil.which("kpsewhich") and subprocess.run(["kpsewhich", "forest.sty"], capture_output=True).stdout
    )


@pytest.mark.skipif(not has_forest(), reason="needs pdflatex with the forest package")
def test_latex_compiles_and_prints_any_words_as_they_are(tmp_path):
    awkward = ("|", "[SEP]", "<s>", "file(s)", ":)", "=SUM(A1)", '"', "n’t")
    spelt_out = {"\f": "<U+000C>", "\xad": "<U+00AD>", "\u200b": "<U+200B>", "🦊": "<U+1F98A>"}
    literal = (*MARKUP[:7], *MARKUP[8:], *LETTERS, *awkward, "α")
    words = (*literal, *spelt_out)
    forest = Sentence(words, (Phrase(0, 3, "NP"), Phrase(1, 2, "A,]")), tags=("PRP$",) * len(words))
    (tmp_path / "tree.tex").write_text(latex.tree_latex(forest), encoding="utf-8")
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "tree"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    printed = only_page(tmp_path / "tree.pdf").get_textpage().get_text_range().split()
    assert {*literal, "A,]", "PRP$", *spelt_out.values()} <= set(printed)


@pytest.mark.parametrize(
    "sentence", [chain(41), flat_np(("a",) * 151), flat_np(("a" * 1001,)), flat_np(("я" * 201,))]
)
def test_a_tree_too_large_for_tex_is_refused(sentence):
    with pytest.raises(NestnpError, match="too large for LaTeX"):
        latex.tree_latex(sentence)
