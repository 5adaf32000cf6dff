"""The Parse page in a browser, with the bundled model."""

import csv
import io
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.usefixtures("en")  # converted here, so that no page waits for that

TELESCOPE = "I saw the man with the telescope"


def enter(page, text, words=None):
    """Type a text, and wait until the player has its first sentence's words."""
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name="Parse", exact=True).click()
    if words is not None:
        expect(page.locator(".word .form")).to_have_text(words)


def read_as(page, mode):
    page.get_by_label("Read as").click()
    page.get_by_role("option", name=mode).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def nps(page):
    return set(page.locator(".node.np").evaluate_all("nodes => nodes.map(node => node.dataset.span)"))


def download(tab, menu, name):
    tab.settle()
    tab.page.get_by_role("button", name=menu).first.click()
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name=name).click()
    tab.page.keyboard.press("Escape")
    return started.value.path().read_text(encoding="utf-8-sig")


def test_a_first_visit_replays_the_papers_sentence_without_the_server(tab, en):
    (parsed,) = en.parse("Alice and Ben took the bus to York")
    page, calls = tab.page, []
    page.on("websocket", lambda socket: socket.on("framesent", calls.append))
    tab.open()
    expect(page.locator(".word .form")).to_have_text(list(parsed.words))
    assert nps(page) == {f"{np.start}-{np.end}" for np in parsed.noun_phrases}
    expect(page.get_by_test_id("stDataFrame").locator("canvas").first).to_be_visible()
    place = page.locator(".word .form").last.bounding_box()

    assert calls
    calls.clear()
    page.on("request", lambda request: "/static/" in request.url or calls.append(request.url))
    page.keyboard.press("Home")
    for number, step in enumerate(parsed.steps, 1):
        expect(page.locator(".counter")).to_have_text(f"Step {number} of {len(parsed.steps)}")
        expect(page.locator(".pipe .name")).to_have_text(list(step.pipes))
        expect(page.locator(".pipe .probability")).to_have_count(len(step.pipes))
        assert page.locator(".word .form").last.bounding_box() == place
        page.keyboard.press("ArrowRight")
    press(page, "Replay")
    expect(page).to_have_url(re.compile(r"step=[2-9]"))
    page.get_by_role("slider", name="Step").fill(str(len(parsed.steps)))
    page.locator('.passage mark[data-span="4-6"]').hover()
    expect(page.locator(".node.lit")).to_have_attribute("data-span", "4-6")
    page.locator('.node[data-span="0-3"]').hover()
    expect(page.locator(".passage .lit")).to_have_text("Alice and Ben")
    assert calls == []

    table, second_row = page.get_by_test_id("stDataFrame"), {"x": 300, "y": 33 * 2.5}
    table.hover(position=second_row)
    for _ in range(20):  # the grid ignores a click just after a scroll
        table.click(position=second_row, delay=300)
        if table.locator("td[aria-selected=true]").count():
            break
    expect(page.locator(".passage .lit")).to_have_text("Alice")
    expect(page.get_by_role("button", name="Download as CSV")).to_be_hidden()
    page.get_by_role("tab", name="Steps").click()
    first = ["1", " | ".join(parsed.words), " ".join(parsed.steps[0].pipes)]
    expect(page.locator(".nestnp-steps tbody tr").first.locator("td")).to_have_text(first)
    page.get_by_role("tab", name="Tree").click()
    expect(page.get_by_alt_text("The tree of")).to_be_visible()


def test_a_teacher_flips_the_attachment_and_links_to_it(tab, en):
    (parsed,) = en.parse(TELESCOPE)
    at = next(n for n, step in enumerate(parsed.steps, 1) if {(2, 4), (4, 7)} <= set(step.segments))
    attached = (2, 7) in parsed.np_spans
    page = tab.open(text=TELESCOPE, step=at)
    expect(page.locator(".counter")).to_contain_text(f"Step {at} of")
    press(page, "Present")
    expect(page.locator(".stage:fullscreen")).to_be_visible()

    page.locator(f'.pipe[data-pipe="{2 if attached else 4}"]').click()
    page.get_by_role("menuitemradio", name="another phrase" if attached else "noun phrase").click()
    change = f"{'Lost' if attached else 'New'}: “the man with the telescope”"
    expect(page.locator(".stage:fullscreen .note")).to_contain_text(change)
    press(page, "Exit")
    brackets = download(tab, "Download NPs", "Brackets")
    assert ("[NP [NP the man] with [NP the telescope]]" in brackets) != attached

    expect(page).to_have_url(re.compile("whatif="))
    press(page, "Back to the model’s parse")
    expect(page.locator(".note")).to_be_hidden()
    page.go_back()
    expect(page.locator(".note")).to_contain_text(change)


def test_two_models_a_typed_tree_and_flat_chunks(tab, server_models):
    tree = "[S [WHNP which dog] [VP saw [NP [NP the man] [PP with [NP a hat]]]]]"
    page = tab.open(text=tree, compare="tiny-paper", step=1)
    ours, theirs = page.locator(".trees > section").first, page.locator(".trees > section").last
    expect(ours.locator(".pipe .name")).to_have_text(["R", "D", "D", "NP", "D", "D", "NP"])
    expect(theirs.locator(".read code")).to_have_text("which | dog | saw | the | man | with | a | hat")
    press(page, "Forward")
    expect(ours.locator(".pipe .name")).to_have_text(["D", "D", "D", "R"])
    expect(theirs.locator(".pipe")).not_to_have_count(7)

    press(page, "Finished tree")
    expect(ours.locator('.node.np[data-span="0-2"]')).to_have_count(0)
    page.get_by_text("WHNP, NML").click()
    expect(ours.locator('.node.np[data-span="0-2"]')).to_have_count(1)
    page.get_by_text("Flat chunks", exact=True).click()
    expect(ours.locator(".row .cell")).to_have_text([re.compile(r"^(O|[BI]-\w+)$")] * 8)
    expect(ours.locator(".node:has(.badge.flat)")).to_have_attribute("data-span", "3-8")


def test_an_upload_is_parsed_to_its_end(tab):
    story = "\r\n".join(f"The café sold {number} cakes." for number in range(2, 27))
    page = tab.open()
    page.get_by_role("button", name="Upload").first.click()
    upload = {"name": "story.txt", "mimeType": "text/plain", "buffer": story.encode("utf-16")}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.locator(".sentence.current")).to_have_text("The café sold 2 cakes.")
    page.get_by_title("Open sentence 3", exact=True).click()
    expect(page.locator(".word .form")).to_have_text(["The", "café", "sold", "4", "cakes", "."])
    rows = list(csv.DictReader(io.StringIO(download(tab, "Download NPs", "CSV: a row"))))
    assert {row["sentence"] for row in rows} == {str(number) for number in range(1, 26)}


def test_hard_text(tab):
    page = tab.open(text="the | key", step=1)
    expect(page.locator(".word .form")).to_have_text(["the", "|", "key"])
    expect(page.locator(".pipe")).to_have_count(2)

    enter(page, "a tall\n\ttree", ["a", "tall", "tree"])
    assert page.locator(".sentence").text_content() == "a tall\n\ttree"

    for nothing in ("", "   "):
        enter(page, "Owls", ["Owls"])
        enter(page, nothing)
        expect(page.get_by_text("Type or paste a sentence above")).to_be_visible()
    enter(page, "?!", ["?", "!"])

    read_as(page, "A sentence a line")
    enter(page, "Owls hunt.\n\nMice hide.", ["Owls", "hunt", "."])
    assert re.findall(r'"id": ?"(\d)"', download(tab, "Download NPs", "JSON")) == ["1", "3"]

    read_as(page, "Words split by spaces")
    enter(page, "the [SEP] token and <s> tag", ["the", "[SEP]", "token", "and", "<s>", "tag"])
    enter(page, "the \u00ad red \u200b kite", ["the", "U+00AD", "red", "U+200B", "kite"])
    press(page, "First step")
    expect(page.locator(".pipe")).to_have_count(4)

    markup = "the <b> tag & *T*-1 ![x](y) $5 or $6"
    enter(page, f"{markup}\f", markup.split())
    expect(page.locator(".sentence")).to_have_text(markup)
    page.get_by_role("tab", name="Steps").click()
    expect(page.locator(".nestnp-steps td").nth(1)).to_have_text(" | ".join(markup.split()))
    assert "![x](y)" in ElementTree.fromstring(download(tab, "Export figure", "SVG")).itertext()

    read_as(page, "Running text")
    enter(page, "[NP =SUM(A1)] rose 🦊 [NP the old barn]")
    expect(page.locator(".passage mark")).to_have_text(["=SUM(A1)", "the old barn"])
    formula, barn = csv.DictReader(io.StringIO(download(tab, "Download NPs", "CSV: a row")))
    assert (formula["text"], barn["char_start"], barn["char_end"]) == ("'=SUM(A1)", "16", "28")


def test_hard_text_that_depends_on_the_model(tab):
    page = tab.open()

    def nps_of(text, last):
        enter(page, text)
        expect(page.locator(".sentence")).to_have_text([text])
        expect(page.locator(".word .form").last).to_have_text(last)
        return nps(page)

    assert nps_of("She didn’t see Dr. Lee’s “new” lab.", ".") == nps_of(
        "She didn't see Dr. Lee's \"new\" lab.", "."
    )
    normal = nps_of("The mayor of the city resigned", "resigned")
    assert nps_of("THE MAYOR OF THE CITY RESIGNED", "RESIGNED") == normal
    assert nps_of("the mayor of the city resigned", "resigned") == normal
    nps_of("the data unit (DU) failed", "failed")
    found = page.locator(".passage mark").all_text_contents()
    assert [np for np in found if np.count("(") != np.count(")")] == []
    nps_of("The file(s) (all new) vanished :)", re.compile(r"\)$"))


def test_a_long_sentence_keeps_every_word_and_stays_readable(new_tab, server):
    page = new_tab(server, color_scheme="dark").open(text="the cat and " * 200 + "the dog")
    words, tree = page.locator(".word .form"), page.locator(".tree")
    expect(words).to_have_count(602)
    expect(page.locator('.node[data-span="0-602"]')).to_have_count(1)
    assert words.first.bounding_box()["height"] >= 14
    page.locator(".overview").click()
    assert tree.evaluate("tree => tree.scrollLeft") > 5000

    press(page, "Fold or unfold")
    expect(page.locator(".word.folded").first).to_be_attached()
    press(page, "Fit")
    expect(page.locator(".overview")).to_be_hidden()
