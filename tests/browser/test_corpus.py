import csv
import re

from playwright.sync_api import expect

from nestnp.core.workspace.corpora import get_corpus
from nestnp.core.workspace.entries import list_entries

MARKUP = "(NP (NN <b>) (NN *T*-1) (NN ![x]-LRB-y-RRB-) (NN $5))\n"
FAULTY = "(NP (NN ice) (HYPH ) (NN cap))\n"
ENDLESS = "*=a .. (*=b .. (*=c .. =a .. =b .. =c))"


def test_import_browse_search_stop_and_chart(tab, workspace, tiny_path):
    page = tab.open("corpus", panel="add")
    long = "(S " + "(NN word) " * 60 + ")\n"
    trees = MARKUP + tiny_path.read_text() + FAULTY + long * 300
    upload = {"name": "corpus page.mrg", "mimeType": "text/plain", "buffer": trees.encode()}
    page.locator(".st-key-treebank_files input[type=file]").set_input_files(upload)
    expect(page.get_by_placeholder("corpus page")).to_be_visible()
    page.get_by_role("button", name="Add the treebank").click()
    expect(page.get_by_text("Nothing was added: 1 sentence")).to_be_visible()
    page.get_by_role("button", name=re.compile(r"Add the other \d+ sentences")).click()
    expect(page.get_by_text("Skipped corpus page.mrg, line")).to_be_visible()
    words = page.locator(".word .form")
    expect(words).to_have_text(["<b>", "*T*-1", "![x](y)", "$5"])

    entries = list(list_entries(get_corpus("corpus page").id))
    page.get_by_test_id("stPagination").get_by_role("button").last.click()
    expect(words).to_have_text(list(entries[6].sentence.words))
    expect(page).to_have_url(re.compile(rf"entry={entries[6].id}\b"))

    def search(pattern):
        page.get_by_label("Pattern").fill(pattern)
        page.get_by_label("Pattern").press("Enter")

    page.get_by_role("tab", name="Search").click()
    search("NP < (PP")
    expect(page.get_by_role("alert")).to_contain_text("never closed")
    search(ENDLESS)
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_text("The search was stopped. Change")).to_be_visible()
    search("NP < (NNP < Alice) < CC . took")
    expect(page.get_by_text("1 hit in 1 sentence")).to_be_visible()
    tab.settle()
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").get_by_role("button", name="CSV").click()
    (row,) = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert (row["match"], row["right"]) == ("Alice and Ben", "took the bus to York")

    page.get_by_role("tab", name="Charts").click()
    chart = page.get_by_test_id("stVegaLiteChart").nth(2)
    expect(chart.locator("canvas, svg.marks")).to_be_visible()
    tab.settle()
    chart.click(position={"x": 250, "y": 100})
    expect(page.get_by_text(re.compile(r"NPs? of shape .* in \d+ sentence"))).to_be_visible()
