"""A linguist imports a treebank, finds deeply nested NPs, corrects some, and exports a table and a figure."""

import csv
from xml.etree import ElementTree

from browser.editor_tab import Editor
from playwright.sync_api import expect

# In the last two, "on Monday" and "with a key" hang on a noun but belong to the verb.
TREEBANK = """
(S (NP-SBJ (NNS Owls)) (VP (VBP hunt) (NP (JJ small) (NNS mice))))
(S (NP-SBJ (PRP We)) (VP (VBD fixed) (NP (NP (DT the) (NN roof)) (PP (IN of)
   (NP (NP (DT the) (NN barn)) (PP-TMP (IN on) (NP (NNP Monday))))))))
(S (NP-SBJ (-NONE- *)) (VP (VB Open) (NP (NP (DT the) (NN door)) (PP-DIR (TO to)
   (NP (NP (DT the) (NN cellar)) (PP-MNR (IN with) (NP (DT a) (NN key))))))))
"""


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.path().read_text("utf-8-sig")


def test_walk(tab, tmp_path):
    (path := tmp_path / "Farm notes.mrg").write_text(TREEBANK)
    page = tab.open("corpus")
    page.get_by_role("button", name="Add a corpus").click()
    page.get_by_label("Or a file or folder").first.fill(str(path))
    page.keyboard.press("Enter")
    expect(page.get_by_placeholder("Farm notes")).to_be_visible()
    page.get_by_role("button", name="Add the treebank").click()
    expect(page.get_by_text("3 sentences ·")).to_be_visible()

    page.get_by_role("tab", name="Search").click()
    page.get_by_label("Pattern").fill("NP << (NP << NP)")
    page.keyboard.press("Enter")
    expect(page.get_by_text("2 hits in 2 sentences")).to_be_visible()
    tab.settle()
    search = page.url
    page.get_by_role("button", name="Make exercises").click()
    page.wait_for_url("**/learn?*")
    tab.settle()
    page.goto(search)
    tab.settle()
    page.get_by_test_id("stMain").get_by_role("button", name="Annotate").click()

    editor = Editor(tab)
    expect(editor.place).to_have_text("2 of 3")
    editor.node(5, 9).click()  # by mouse: remove one NP, and shorten the PP and the NP around it
    page.get_by_role("button", name="Remove", exact=True).click()
    for start in (4, 2):
        editor.node(start, 9).click()
        page.locator('.handle[data-edge="end"]').drag_to(editor.word(6))
    editor.accept()
    expect(editor.place).to_have_text("3 of 3")
    editor.press("End", "ArrowUp", "ArrowUp", "ArrowUp", "x")  # and the same by keyboard
    for _ in range(2):
        editor.press("ArrowUp", "r", *["ArrowLeft"] * 3, "Enter", "End", "ArrowUp", "ArrowUp")
    editor.saved()

    page.get_by_role("button", name="Export figure").click()
    figure = ElementTree.fromstring(download(page, "SVG"))
    assert {"cellar", "key", "NP"} <= set(figure.itertext())
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Export gold").click()
    page.get_by_role("radio", name="csv").click()
    expect(page.get_by_text("a row for each NP")).to_be_visible()
    tab.settle()
    rows = list(csv.DictReader(download(page, "Download 3 sentences").splitlines()))
    depths = {row["text"]: int(row["depth"]) for row in rows}
    assert depths["the roof of the barn"] == depths["the door to the cellar"] == depths["a key"] == 1
    assert max(depths.values()) == 2
    page.get_by_role("radio", name="penn").click()
    expect(page.get_by_text("function tags and traces")).to_be_visible()
    tab.settle()
    trees = download(page, "Download 3 sentences")
    assert "(NP-SBJ (-NONE- *))" in trees and "(NN barn)))) (PP-TMP (IN on)" in trees

    page.keyboard.press("Escape")  # each page's address differs, and must not hold up the next
    page.get_by_test_id("stMain").get_by_role("button", name="Parse", exact=True).click()
    expect(page.get_by_role("textbox").first).to_have_value("Open the door to the cellar with a key")
    tab.settle()
