from dataclasses import replace
from urllib.parse import urlsplit
from uuid import uuid4

from annotating import ATTACHED, DETACHED, spans, tree
from browser.editor_tab import Editor
from playwright.sync_api import expect

from nestnp.core import formats
from nestnp.core.sentence import Sentence
from nestnp.core.workspace import history
from nestnp.core.workspace.corpora import add_corpus
from nestnp.core.workspace.entries import gold_sentences, list_entries

GOLD = replace(ATTACHED, model="")
RIGHT, SELECT = "ArrowRight", "Shift+ArrowRight"


def new_corpus(*sentences):
    return add_corpus(f"Annotate {uuid4()}", sentences).id


def plain(text):
    return Sentence(tuple(text.split()), known="nothing", nouns_known=False)


def test_by_keyboard_alone(tab, workspace):
    hostile = "<b> *T*-1 ![x](y) $5"
    corpus = new_corpus(plain("the well - known 🦊 cannot swim Owls hunt"), plain(hostile))
    editor = Editor(tab, name=None, corpus=corpus, model="No model")
    editor.press(RIGHT, SELECT, SELECT, "j")
    editor.answer("Ada")  # the first edit waits for a name
    editor.press("Home", SELECT, "n", "r", RIGHT, "Enter")
    assert editor.nps() == {(0, 3)}
    editor.press("ArrowLeft", RIGHT, RIGHT, "o", RIGHT, "w")
    editor.answer("can not")
    editor.press("/")
    editor.answer("ow")
    editor.press("n", "b")
    expect(editor.place).to_have_text("1 of 3")

    editor.press("Home", RIGHT, RIGHT, SELECT, "n")
    expect(editor.prompt).to_contain_text("“🦊 can” crosses the NP “the well-known 🦊”")
    editor.press("Escape", "End", "Shift+ArrowLeft", "Shift+ArrowLeft", "l")
    editor.answer("vp")
    editor.press("f", "c")
    editor.answer(hostile)
    expect(editor.page.locator(".comments")).to_contain_text(hostile)
    assert not list(gold_sentences(corpus))
    editor.accept()
    expect(editor.place).to_have_text("2 of 3")
    assert editor.nps() == {(0, 1)}
    editor.press("s")
    expect(editor.page.locator(".running")).to_contain_text(hostile)
    expect(editor.page.locator(".tally")).to_contain_text("1 accepted · 1 skipped · 1 flagged")
    (gold,) = gold_sentences(corpus)
    assert gold.words == ("the", "well-known", "🦊", "can", "not", "swim")
    assert (spans(gold), gold.nouns, gold.known) == ({(0, 3, "NP"), (3, 6, "VP")}, (2,), "nps")


def test_by_mouse_with_a_model(tab, workspace, server_models):
    corpus = new_corpus(plain("Alice and Ben took the bus to York"), plain("The old fox slept ."))
    editor = Editor(tab, corpus=corpus, model="tiny-fast")
    page, first = editor.page, editor.nps()
    page.get_by_role("button", name="Next reading").click()
    expect(editor.prompt).to_contain_text("Reading 2 of")
    assert editor.nps() != first
    page.get_by_role("button", name="Undo").click()
    assert editor.nps() == first

    editor.drag(2, 5)
    editor.saved()
    expect(editor.prompt).to_contain_text("so they were removed")
    assert (2, 5) in editor.nps()
    page.locator('.handle[data-edge="end"]').drag_to(editor.word(5))
    editor.saved()
    editor.node(2, 6).hover()
    editor.node(2, 6).locator(".remove").click()
    editor.saved()
    shown = editor.nps()
    assert not shown & {(2, 5), (2, 6)}
    page.get_by_role("button", name="Accept", exact=True).click()
    expect(editor.place).to_have_text("2 of 2")
    assert [gold.np_spans for gold in gold_sentences(corpus)] == [shown]


def test_ten_quick_edits_outlast_another_page_a_reload_and_a_restart(
    start_app, new_tab, tmp_path, monkeypatch
):
    monkeypatch.setenv("NESTNP_HOME", str(tmp_path))
    corpus = new_corpus(tree(f"(S {' '.join(f'(NN w{n})' for n in range(12))})"))
    ten = {(word, word + 1) for word in range(10)}
    with start_app(tmp_path) as url:
        editor = Editor(tab := new_tab(url), corpus=corpus)
        editor.page.evaluate(
            """async () => {
                const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key }));
                for (let n = 0; n < 10; n++) {
                    await new Promise((done) => setTimeout(done, 30));
                    ["n", "ArrowRight"].forEach(press);
                }
                await new Promise((done) => setTimeout(done, 30));
                document.querySelector('a[href$="/corpus"]').click();
            }"""
        )
        expect(editor.page.get_by_role("heading", name="Corpus")).to_be_visible()
        tab.settle()
        editor.page.reload()
        tab.settle()
        assert [gold.np_spans for gold in gold_sentences(corpus)] == [ten]
    with start_app(tmp_path, port=urlsplit(url).port):
        editor = Editor(tab, name=None, corpus=corpus)
        assert editor.nps() == ten
        editor.press("Control+z", "u", "u", "y")
        assert editor.nps() == ten - {(8, 9), (9, 10)}
        editor.saved()
    (entry,) = list_entries(corpus)
    assert len(entry.gold.np_spans) == 8
    assert [line.author for line in history.lines(entry.id)[1:]] == ["Ada"] * 14


def test_two_tabs_and_a_second_annotator(tab, new_tab, server, workspace):
    corpus = new_corpus(GOLD, replace(GOLD, id="2"))
    first, second = Editor(tab, corpus=corpus), Editor(new_tab(server), "Bo", corpus=corpus)
    first.press("n")
    first.saved()
    second.press("End", "ArrowUp", "x")
    expect(second.page.get_by_role("alert")).to_contain_text("Conflict: Bo edited an older version")
    assert second.nps() == GOLD.np_spans - {(0, 1)}
    second.press("d", "d", "n", "k")
    expect(second.page.locator(".other")).to_be_hidden()
    assert next(gold_sentences(corpus)).np_spans == {(2, 7), (2, 4)}

    page = second.page
    theirs = "".join(formats.write([replace(DETACHED, model="", id="2")], "jsonl")).encode()
    page.get_by_role("button", name="Agreement").click()
    file = {"name": "Cy.jsonl", "mimeType": "application/json", "buffer": theirs}
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("80.0")
    page.get_by_role("button", name="Adjudicate").click()
    expect(page.locator(".other")).to_contain_text("The version by Cy")
    second.press("v")
    expect(page.locator(".other")).to_contain_text("the same now")
    second.accept()
    expect(second.prompt).to_contain_text("That was the last one")
    assert list(gold_sentences(corpus))[1].np_spans == DETACHED.np_spans
