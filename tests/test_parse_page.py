"""The Parse page's logic. tests/browser/test_parse.py has the page itself."""

import shutil
import threading
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

import nestnp
from nestnp.core.formats import read_string
from nestnp.pages import access, widgets
from nestnp.pages.parse_request import Request
from nestnp.pages.parse_text import OWNER, Limits, ParsedText, is_tree
from nestnp.pages.parse_tracks import replay, with_rival

TELESCOPE = "I saw the man with the telescope"


@pytest.fixture(scope="module")
def parser(tiny_fast):
    return nestnp.load(tiny_fast, "cpu")


def finish(text):
    text.split(10**6)
    while not text.finished:
        text.parse(7)
    return text


choices = st.tuples(st.integers(0, 998), st.integers(1, 999), st.sampled_from(["NP", "R", "D"]))
modes = st.sampled_from(["text", "lines", "tokens", "tree"])


@given(st.text(max_size=40), modes, st.integers(0, 5000), st.lists(choices, max_size=3))
def test_a_link_holds_the_request(text, mode, sentence, chosen):
    request = Request(text, mode, "", sentence, tuple(chosen))
    query = dict(parse_qsl(urlencode(request.to_query()), keep_blank_values=True))
    assert Request.from_query(query) == request


def test_nonsense_in_a_link_is_a_first_visit():
    assert Request.from_query({"input": "x", "sentence": "-3", "whatif": "0.1.NP_a.b.c"}) == Request()


def test_uploads_and_long_texts_stay_out_of_the_address():
    assert Request("word " * 2000).to_query() == Request("Owls hunt.", file="a.txt").to_query() == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[S [NP the dog] [VP barked]]", True),
        ("( (NP (DT a) (NN fox)) (. .) )", True),
        ("(S (NP-SBJ (PRP It)) (VP (VBD rained)", True),
        ("I saw [NP the man]", True),
        ("(A note on this) follows.", False),
        ("Ask a nurse (NP or PA) first.", False),
        ("[SEP] is a token", False),
    ],
)
def test_trees_are_told_from_text(text, expected):
    assert is_tree(text, "text") == expected
    assert not is_tree(text, "lines")


def test_a_text_is_read_only_as_far_as_needed_and_parses_as_the_library_does(parser):
    story = "The dog saw a cat. Alice took the bus to York. " * 20
    text = ParsedText(story, "text", "", parser, OWNER)
    text.split(3)
    assert (len(text.sentences), text.done, text.finished) == (3, 0, False)
    assert [s.phrases for s in finish(text).sentences] == [s.phrases for s in parser.parse(story)]


def test_what_is_left_out_is_named(parser):
    text = finish(ParsedText("a b c d e\nthe dog", "lines", "", parser, Limits(100, 4)))
    assert [s.text for s in text.sentences] == ["the dog"]
    assert "it has 5 words, and this page replays 4" in text.problems[0]

    trees = finish(ParsedText("(NP (NN ice) (HYPH ))\n(NP (DT a) (NN fox))", "tree", "a.mrg", parser, OWNER))
    assert [s.text for s in trees.sentences] == ["a fox"]
    assert trees.problems[0].startswith("a.mrg, line 1")

    with pytest.raises(nestnp.NestnpError, match="101 characters, and this page takes 100"):
        ParsedText("x" * 101, "text", "", parser, Limits(100, 4))


def test_what_if_marks_exactly_what_changed(parser):
    (own,) = parser.parse(TELESCOPE)
    before = {np.span for np in own.noun_phrases}
    for word in range(1, 7):
        for tag in ("NP", "R", "D"):
            shown = replay(own, parser, [(0, word, tag)])
            after = {np.span for np in shown.sentence.noun_phrases}
            assert shown.sentence.steps[0].pipes[word - 1] == tag
            expected = dict.fromkeys(after - before, "new") | dict.fromkeys(before - after, "lost")
            assert shown.tracks[0].marks == expected
    assert replay(own, parser, [(40, 2, "NP"), (0, 99, "R")]) == replay(own, parser)


def test_typed_nps_are_kept_and_a_rival_is_set_against_them(parser):
    (typed,) = read_string("I [NP saw the] man with [NP the telescope]")
    shown = with_rival(replay(typed, parser), parser)
    assert shown.sentence.np_spans == {(1, 3), (5, 7)}
    assert shown.sentence.steps
    assert [track.title for track in shown.tracks] == ["Your tree", "tiny-fast"]
    assert shown.tracks[0].marks[1, 3] == "differs"


def test_a_student_gets_bundled_models_and_nothing_of_the_workspace(
    tiny_fast, tiny_paper, tmp_path, monkeypatch
):
    shutil.copytree(tiny_fast, tmp_path / "bundled" / "shared")
    shutil.copytree(tiny_paper, tmp_path / "models" / "private")
    monkeypatch.setenv("NESTNP_HOME", str(tmp_path))
    monkeypatch.setattr("nestnp.models.registry.BUNDLED", tmp_path / "bundled")
    monkeypatch.setattr(access, "guarded", threading.Event())
    access.guarded.set()  # a server, and no owner's key

    app = AppTest.from_string("from nestnp.app import main; main()", default_timeout=120)
    app.query_params.update(model="private", compare="private")
    app.run()
    assert not app.exception
    assert app.session_state.parse_result.parser.name == "shared"
    assert app.selectbox(key="compare").options == ["shared"]
    assert [button.label for button in app.button] == ["Parse"]
    for name in ("private", str(tiny_paper)):
        with pytest.raises(nestnp.NestnpError, match="not shared"):
            widgets.get_parser(name)
