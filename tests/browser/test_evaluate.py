"""The Evaluate page, on uploaded predictions. test_walk_builder.py scores models."""

import csv
import io
import re

from playwright.sync_api import expect

from nestnp.core.formats import write
from nestnp.core.sentence import Phrase, Sentence
from nestnp.core.workspace.corpora import add_corpus

MARKUP = "the <b> tag & *T*-1 ![x](y) $5 or $6"
HARD = [
    "=SUM(A1) rose today",
    "the | key",
    "the [SEP] token and <s> tag",
    "The file(s) (all new) vanished :)",
    "🦊 the old barn",
    "She didn’t see Dr. Lee’s “new” lab.",
]


def sentence(text, *nps, **more):
    words = text.split()
    return Sentence(words, [Phrase(0, len(words), "S"), *(Phrase(*span, "NP") for span in nps)], **more)


def upload(page, name, sentences):
    data = "".join(write(sentences, "jsonl")).encode()
    expect(page.locator("input[type=file]")).to_have_count(1)  # the last attempt's form has gone
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def click_row(page, row):
    page.get_by_test_id("stDataFrame").last.click(position={"x": 200, "y": 50 + 30 * row})


def test_predictions_are_checked_scored_and_shown_literally(tab, workspace, server_models):
    gold = [sentence(text, (0, 2), genre="<i>a</i>") for text in HARD]
    predicted = [sentence(text, (1, 3)) for text in HARD]
    gold.append(sentence(MARKUP, (0, 2), (3, 5), (3, 7), genre="*b*", document="![d](y)"))
    predicted.append(sentence(MARKUP, (0, 2), (3, 5), (0, 5), (0, 6)))
    page = tab.open("evaluate", corpus=add_corpus("Hard *inputs*", gold).id, model="tiny-fast")

    page.get_by_role("button", name="Upload predictions").click()
    upload(page, "short.jsonl", predicted[:-1])
    message = page.locator(".nestnp-notice.error")
    expect(message).to_contain_text(
        "Sentence 7 is in the gold but not in the predictions: “the <b> tag & *T*-1"
    )
    upload(page, "other.jsonl", [predicted[0], sentence("the *bar* key"), *predicted[2:]])
    expect(message).to_contain_text(re.compile(r"Sentence 2 differs.*“\|” in the gold and “\*bar\*” in the"))
    upload(page, "*mine*.jsonl", predicted)
    expect(page.locator('[data-metric="multiword"]')).to_contain_text("21.05")  # 2 right, of 9 and 10

    # The worst sentence is open, at its first wrong step.
    player, note = page.locator(".card.stage"), page.locator(".card.stage .note")
    expect(note).to_contain_text("Step 2 is the first wrong one. “the <b> tag & *T*-1” cuts across the NP")
    expect(player.locator(".counter")).to_contain_text("Step 2 of")
    expect(player.locator(".word .form")).to_have_text(MARKUP.split())
    expect(player.get_by_text("File: *mine*.jsonl")).to_be_visible()
    expect(page.get_by_text("*b* · ![d](y)")).to_be_visible()
    expect(page.get_by_text("1 missing NP, 2 crossing NPs")).to_be_visible()
    with page.expect_download() as saved:
        page.get_by_role("button", name="CSV", exact=False).first.click()
    rows = csv.DictReader(io.StringIO(saved.value.path().read_text("utf-8-sig")))
    assert [row["Sentence"] for row in rows] == [MARKUP, f"'{HARD[0]}", *HARD[1:]]

    # A click opens another at its own step, and the address brings it back.
    click_row(page, 3)
    expect(player.locator(".word .form")).to_have_text(HARD[2].split())
    expect(player.locator(".counter")).to_contain_text("Step 1 of")
    page.reload()
    expect(player.locator(".word .form")).to_have_text(HARD[2].split())
    page.get_by_role("tab", name="Charts").click()
    expect(page.locator(".vega-embed")).to_have_count(9)
    expect(page.get_by_text("These predictions have no confidences")).to_be_visible()
    tab.settle()
