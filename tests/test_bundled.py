"""What depends on the bundled models' accuracy. Their encoders are downloaded on first use."""

import pytest

import nestnp
from nestnp.models.registry import BUNDLED, get_model
from nestnp.training.settings import choose_settings


def nps(parser, text):
    (sentence,) = parser.parse(text)
    return [np.text for np in sentence.noun_phrases]


def test_the_papers_sentence(en):
    (sentence,) = en.parse("Alice and Ben took the bus to York")
    assert {(0, 3), (4, 6)} <= sentence.multiword_nps
    assert {"Alice", "Ben", "York"} <= {np.text for np in sentence.noun_phrases}


def test_nps_nest(en):
    found = nps(en, "The roof of the old barn leaked.")
    assert found == ["The roof of the old barn", "The roof", "the old barn"]


def test_offsets_count_code_points(en):
    (sentence,) = en.parse("🦊 the old barn")
    assert (2, 14) in [np.offsets for np in sentence.noun_phrases]


def test_curly_quotes_change_nothing(en):
    (curly,) = en.parse("She didn’t see Dr. Lee’s “new” lab.")
    (straight,) = en.parse("She didn't see Dr. Lee's \"new\" lab.")
    assert curly.phrases == straight.phrases


@pytest.mark.parametrize("change", [str.upper, str.lower])
def test_letter_case_changes_no_np(en, change):
    text = "The mayor of the city resigned"
    assert nps(en, change(text)) == [change(np) for np in ("The mayor of the city", "The mayor", "the city")]


def test_no_np_holds_one_parenthesis(en):
    found = nps(en, "the data unit (DU) failed")
    assert "the data unit" in found
    assert all(np.count("(") == np.count(")") for np in found)


def test_the_encoders_special_tokens_are_ordinary_words(en):
    (row,) = en.runtime.subwords.pack([["the", "</s>", "token", "and", "<s>", "<mask>"]]).ids.tolist()
    assert (row.count(row[0]), row.count(row[-1])) == (1, 1)


@pytest.mark.parametrize(
    ("model", "text", "expected"),
    [
        (
            "en-paper",
            "The roof of the old barn leaked.",
            ["The roof of the old barn", "The roof", "the old barn"],
        ),
        ("sv", "Taket på den gamla ladan läcker.", ["Taket på den gamla ladan", "Taket", "den gamla ladan"]),
        ("pt", "O telhado da casa velha caiu.", ["O telhado da casa velha", "O telhado", "a casa velha"]),
    ],
)
def test_each_model_takes_raw_text_in_its_language(model, text, expected):
    assert nps(nestnp.load(model, "cpu"), text) == expected


@pytest.mark.parametrize("name", ["en", "en-paper", "sv", "pt"])
def test_each_model_is_small_and_was_made_by_its_recipe(name):
    card, recipe = get_model(name).config.card, choose_settings(name).model_dump()
    assert sum(path.stat().st_size for path in (BUNDLED / name).iterdir()) <= 8 << 20
    assert card.settings.items() <= recipe.items()
    assert card.base == recipe["base"]
    assert card.licence.startswith("CC BY-SA" if name in ("sv", "pt") else "CC BY ")
