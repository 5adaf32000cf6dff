import pytest
from hypothesis import given
from hypothesis import strategies as st

from nestnp import NestnpError
from nestnp.core import limits, text
from nestnp.core.text import split_text

PIECES = [
    "the",
    "Fox",
    "Dr.",
    "can't",
    "well-known",
    "🦊",
    "(",
    ")",
    "“",
    '"',
    ".",
    "?",
    " ",
    " ",
    " ",
    "\n",
    "\r\n",
    "\t",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


def words(*arguments, **options):
    return [" ".join(sentence.words) for sentence in split_text(*arguments, **options)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("the | key", ["the | key"]),
        ("a tall\n\ttree", ["a tall tree"]),
        ("She didn’t see Dr. Lee’s “new” lab.", ["She did n’t see Dr. Lee ’s “ new ” lab ."]),
        ("The file(s) (all new) vanished :)", ["The file ( s ) ( all new ) vanished :)"]),
        ('He left. "Why?" she asked.', ["He left .", '" Why ? " she asked .']),
        ("A Heading\n\nThe text begins.", ["A Heading", "The text begins ."]),
        (
            "As Lee et al. show in Fig. 2 (see sect. 4), it works. Yes.",
            ["As Lee et al. show in Fig. 2 ( see sect . 4 ) , it works .", "Yes ."],
        ),
        ("We left at 5 p.m. He stayed.", ["We left at 5 p.m.", "He stayed ."]),
        ("It is in the U.S. They know the U.S. Army.", ["It is in the U.S.", "They know the U.S. Army ."]),
        ("A. The fox met Mr. He and J. Lee.", ["A. The fox met Mr. He and J. Lee ."]),
        ("So did I. Ben left.", ["So did I .", "Ben left ."]),
        ("", []),
        (" \n ", []),
        ("?!", ["? !"]),
    ],
)
def test_running_text(typed, expected):
    assert words(typed) == expected


def test_offsets_are_code_points_of_the_original():
    assert next(split_text("🦊 the old barn")).offsets == ((0, 1), (2, 5), (6, 9), (10, 14))
    assert next(split_text("a tall\n\ttree")).offsets == ((0, 1), (2, 6), (8, 12))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_lines_id_is_its_number(end):
    assert [s.id for s in split_text(f"Owls hunt.{end}{end}Mice hide. Cats too.", input="lines")] == [
        "1",
        "3",
    ]


def test_tokens_are_split_on_ascii_space_only():
    (sentence,) = split_text("the \u00ad red \u200b 12\u00a0000 didn't", input="tokens")
    assert sentence.words == ("the", "\u00ad", "red", "\u200b", "12\u00a0000", "didn't")


def test_portuguese_contractions_are_split_as_in_the_treebank():
    (sentence,) = split_text("Do rio à casa na serra.", "pt")
    assert sentence.words == ("De", "o", "rio", "a", "a", "casa", "em", "a", "serra", ".")
    assert sentence.text_of((0, 3)) == "Do rio"


@given(TEXTS, st.sampled_from(["text", "lines", "tokens"]))
def test_no_character_is_lost_and_offsets_hold(typed, input):
    sentences = list(split_text(typed, input=input))
    assert "".join(word for s in sentences for word in s.words) == "".join(typed.split())
    for s in sentences:
        assert [typed[s.start + start : s.start + end] for start, end in s.offsets] == list(s.words)


@given(TEXTS, st.integers(1, 30), st.sampled_from(["text", "lines"]))
def test_the_pieces_that_a_file_arrives_in_change_nothing(typed, size, input):
    whole = list(split_text(typed, input=input))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "CHUNK", size)
        assert (
            list(split_text([typed[at : at + size] for at in range(0, len(typed), size)], input=input))
            == whole
        )


@pytest.mark.parametrize("input", ["text", "lines", "tokens"])
def test_an_endless_sentence_is_refused_with_its_line(input):
    with pytest.raises(NestnpError, match=r"notes.txt, line 3: .* limit"):
        words("Fine.\n\n" + "word " * (limits.MAX_WORDS + 1), input=input, file="notes.txt")


@pytest.mark.parametrize("input", ["text", "lines", "tokens"])
def test_a_byte_order_mark_between_joined_files_is_no_part_of_a_word(input):
    joined = "\ufeffOwls hunt .\n\ufeff\n\ufeffMice hide .\n"
    assert words(joined, input=input) == ["Owls hunt .", "Mice hide ."]
    assert [sentence.start for sentence in split_text(joined, input=input)] == [1, 16]
