"""A model builder scores a model, finds its costliest kind of error, fine-tunes, and tests the gain."""

import re
from itertools import product

from playwright.sync_api import expect

from nestnp.core.formats import read_string
from nestnp.core.workspace.corpora import add_corpus

# The tiny model has only seen "with" attached to a noun. In this corpus it belongs to the verb.
TREE = (
    "(S (NP (PRP We)) (VP (VBD saw) (NP (DT a) (NN {})) (PP (IN with) (NP (DT a) (JJ long) (NN {})))) (. .))"
)
NOUNS = ["fox", "barn", "kite", "cat", "dog", "river", "book", "key", "door", "shed", "goose"]
TRAINING = 600_000  # milliseconds, for the job and again for converting its model


def test_the_model_builders_walk(tab, workspace, server_models):
    trees = "\n".join(TREE.format(*nouns) for nouns in product(NOUNS, repeat=2))
    corpus = add_corpus("Instruments", read_string(trees))
    page = tab.open("evaluate", corpus=corpus.id, model="tiny-fast")
    headline, note = page.locator('[data-metric="multiword"] strong'), page.locator(".card.stage .note")
    assert float(headline.inner_text()) < 90
    expect(note).to_contain_text(re.compile(r"is the first wrong one\..* The model gave .* NP \d+%"))

    page.get_by_role("tab", name="Errors").click()
    expect(page.get_by_text(re.compile(r"PP attachment costs \d+\.\d\d points"))).to_be_visible()
    expect(note).to_contain_text("makes this error")
    page.get_by_role("button", name="Repair this step").click()
    expect(note).to_contain_text("After 1 repair")

    page.get_by_role("link", name="Fine-tune this model").click()
    page.get_by_label("Model name").fill("instruments")
    page.get_by_role("button", name="Start training").click()
    page.get_by_role("link", name="Compare with tiny-fast").click(timeout=TRAINING)

    # The comparison is on the sentences that training held out.
    expect(page.get_by_text("Left out 109 of the 121 sentences")).to_be_visible(timeout=TRAINING)
    verdict = (
        r"instruments scores [\d.]+ points above tiny-fast in multiword F1\. The difference is significant"
    )
    expect(page.get_by_text(re.compile(verdict))).to_be_visible()
    expect(page.get_by_text(re.compile(r"instruments fixes [1-9]\d* wrong NPs"))).to_be_visible()
    expect(page.locator(".card.stage .tree")).to_have_count(2)
    tab.settle()
