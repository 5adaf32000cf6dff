import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk import ParentedTree, tgrep
from strategies import sentences

from nestnp.core.formats import read_string
from nestnp.core.search import PatternError, count, engine, names, search
from nestnp.core.search.examples import EXAMPLES, SOURCE_EXAMPLES
from nestnp.core.search.matches import concordance, frequencies
from nestnp.core.search.names import TooSlow
from nestnp.core.sentence import Phrase, Sentence
from nestnp.core.workspace.demo import demo_sentences

pytestmark = pytest.mark.filterwarnings("ignore::pyparsing.PyparsingDeprecationWarning")

OPERATORS = [
    "<",
    ">",
    "<,",
    ">,",
    "<1",
    ">1",
    "<2",
    ">2",
    "<3",
    "<'",
    ">'",
    "<-",
    ">-",
    "<-1",
    ">-1",
    "<-2",
    ">-2",
    "<:",
    ">:",
    "<<",
    ">>",
    "<<,",
    ">>,",
    "<<'",
    ">>'",
    "<<:",
    ">>:",
    ".",
    ",",
    "..",
    ",,",
    "$",
    "%",
    "$.",
    "$,",
    "$..",
    "$,,",
    "%.",
    "%,,",
]
TREE = """(S (NP-SBJ-1 (NP (PRP$ Her) (NN dog)) (SBAR (WHNP-2 (-NONE- 0)) (S (NP-SBJ (PRP I))
    (VP (VBD fed) (NP (-NONE- *T*-2)))))) (VP (VBD slept) (NP-TMP=3 (JJ last) (NN week))) (. .))"""
CONLLU = """# sent_id = a
# speaker = Bo
1\tOwls\towl\tNOUN\tNNS\tNumber=Plur\t4\tnsubj\t_\t_
2\tin\tin\tADP\tIN\t_\t3\tcase\t_\t_
3\tYork\tYork\tPROPN\tNNP\tNumber=Sing|PronType=Int,Rel\t1\tnmod\t_\t_
4\tslept\tsleep\tVERB\tVBD\tTense=Past\t0\troot\t_\tSpaceAfter=No
"""


def found(pattern, text=TREE):
    return [match.text or match.label for match in search(pattern, read_string(text))]


def nltk_matches(pattern, corpus):
    """NLTK cannot go up from a word, and confuses equal subtrees: so each word gets a numbered child."""

    def tree(sentence, node):
        if isinstance(node, int):
            return ParentedTree(sentence.tags[node], [ParentedTree(sentence.words[node], [f"§{node}"])])
        return ParentedTree(node.phrase.label, [tree(sentence, child) for child in node.children])

    trees = [tree(sentence, sentence.nodes[1]) for sentence in corpus]
    return [
        (number, int(node.leaves()[0][1:]), int(node.leaves()[-1][1:]) + 1, node.label())
        for number, nodes in enumerate(tgrep.tgrep_nodes(pattern, trees, search_leaves=False))
        for node in nodes
    ]


def our_matches(pattern, corpus):
    numbers = {id(sentence): number for number, sentence in enumerate(corpus)}
    return [(numbers[id(match.sentence)], *match[1:]) for match in search(pattern, corpus)]


@pytest.fixture(scope="module")
def demo():
    return demo_sentences()


@pytest.fixture(scope="module")
def plain(demo):
    return [Sentence(s.words, s.phrases, s.nouns, s.tags) for s in demo]


@pytest.mark.parametrize("operator", OPERATORS)
def test_every_relation_agrees_with_nltk(operator, plain):
    corpus, total = plain[::6], 0
    for left, right in [("/^[^§]/", "/^[^§]/"), ("/^[^§]/", "/^N/"), ("/^[NPa-z]/", "/^[a-zDV]/")]:
        expected = nltk_matches(f"{left} {operator} {right}", corpus)
        assert our_matches(f"{left} {operator} {right}", corpus) == expected
        total += len(expected)
    assert total


NAMES = st.sampled_from(["NP", "PP", "NN", "NP|VP", "/^[^§]/", "/P$/", '"fox"', 'i@"YORK"', "i@/^the/"])


@st.composite
def patterns(draw, depth=2):
    def link():
        target = f"({draw(patterns(depth - 1))})" if depth and draw(st.booleans()) else draw(NAMES)
        return f"{draw(st.sampled_from(['', '', '!']))}{draw(st.sampled_from(OPERATORS))} {target}"

    shape = draw(st.sampled_from(["{}", "{}", "{} {}", "{} & {}", "{} | {}", "![{} | {}]", "[{} | {}] {}"]))
    return f"{draw(NAMES)} " + shape.format(*(link() for _ in range(shape.count("{}"))))


@settings(max_examples=100)
@given(patterns(), st.lists(sentences(max_words=7), min_size=1, max_size=3))
def test_any_pattern_agrees_with_nltk(pattern, corpus):
    assert our_matches(pattern, corpus) == nltk_matches(pattern, corpus)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_worked_examples_agree_with_nltk_and_match_the_demo(example, demo, plain):
    expected = [match[:3] for match in nltk_matches(example.pattern, plain)]
    assert [match[:3] for match in our_matches(example.pattern, demo)] == expected != []


def test_the_examples_of_source_annotation_match(demo):
    assert all(count(example.pattern, [*demo, *read_string(CONLLU)]) for example in SOURCE_EXAMPLES)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("NP", ["Her dog I fed", "Her dog", "I", "last week"]),
        ("NP-SBJ", ["Her dog I fed", "I"]),
        ("NP-1", ["Her dog I fed"]),
        ("NP-SB", []),
        ('"NP-TMP=3"', ["last week"]),
        ("/-TMP/", ["last week"]),
        ("/^NP$/ !<< NP", ["Her dog", "I", "last week"]),
        ("i@np-tmp", ["last week"]),
        ("VP <: VBD", ["fed"]),  # the trace is not in the way
        ("VP < (NP < -NONE-)", ["fed"]),
        ("*T*", ["*T*-2"]),
        ("NP-SBJ << /\\*T\\*/", ["Her dog I fed"]),
        ("NP < PRP$", ["Her dog"]),
        ("NP < PRP$ < NN", ["Her dog"]),
        ("JJ $ NN", ["last"]),
        ("JJ$NN", ["last"]),
        ("her", []),
        ('i@"her" . dog', ["Her"]),
        ("“dog”", ["dog"]),
        ("NP <1 !NP|PRP", ["Her dog", "last week"]),
        ("* < week | < dog | < I", ["dog", "I", "week"]),
        ("JJ; PRP # either", ["I", "last"]),
        ("@ NOUN NN|PRP; NP <: @NOUN", ["I"]),
        ("S=s < (VP << (NN >> =s)) !> *", ["Her dog I fed slept last week ."]),
        ("S << NN=a << NN=b : =a .. =b", ["Her dog I fed slept last week ."]),
        ("NP < *=a < (* != =a)", ["Her dog I fed", "Her dog", "last week"]),
        ("NP << *=a : =a < dog", ["Her dog I fed", "Her dog"]),  # not only the first node that fits
        ("NP !< (*=a $. (* $, =a))", ["I"]),
        ("NP [< JJ=a | < PRP] : =a < last", ["last week"]),
        ("NP=a", ["Her dog I fed", "Her dog", "I", "last week"]),
    ],
)
def test_patterns(pattern, expected):
    assert found(pattern) == expected
    assert count(pattern, read_string(TREE)) == len(expected)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("{lemma=sleep}", ["slept"]),
        ("{lemma=/^[oY]/}{Number=Sing}", ["York"]),
        ("NP{Number=Plur}", ["Owls in York", "Owls"]),
        ("NP{deprel=nmod}{governor=Owls}", ["York"]),
        ("{PronType=Rel}", ["York"]),
        ("{SpaceAfter=No}{upos=VERB}", ["slept"]),
        ("PP{speaker=Bo}", ["in York"]),
        ("PP{speaker=Al}", []),
    ],
)
def test_features(pattern, expected):
    assert found(pattern, CONLLU) == expected
    assert count(pattern, read_string(CONLLU)) == len(expected)


def test_a_trace_without_brackets_and_markup_do_not_shift_spans():
    text = "(S (CODE <x>) (NP-SBJ -NONE- *-1) (VP (VB go) (NP-DIR (NN home))))"
    assert found("NP-DIR", text) == found("NP !< -NONE-", text) == ["home"]
    assert found("NP-SBJ < -NONE-", text) == ["NP-SBJ"]


def test_partial_trees_and_bare_words():
    corpus = [
        Sentence(("a", "b", "c"), (Phrase(0, 2, "NP"),), known="nps"),
        Sentence(("c",), known="nothing"),
    ]
    assert [match[1:] for match in search("NP $. c", corpus)] == [(0, 2, "NP")]
    assert (count("c", corpus), count("c . c", corpus), count("NP", [])) == (2, 0, 0)


@pytest.mark.parametrize(
    ("pattern", "position", "message"),
    [
        ("", 0, "missing"),
        ("NP <", 4, "missing"),
        ("NP < (PP < NP", 5, "never closed"),
        ("NP < PP)", 7, "no opening"),
        ("NP <<< PP", 3, "not a relation"),
        ("NP <0 PP", 3, "not a relation"),
        ("NP PP", 3, "relation"),
        ("NP < ,", 5, "double quotes"),
        ('NP < "dog', 5, "never closed"),
        ("NP < /a(b/", 9, "regular expression"),
        ("/((a{999}){999}){999}/", 1, "too many"),
        ("NP < @X", 5, "macro"),
        ("NP !< PP=p < =p", 13, "No node"),
        ("{lemma}", 6, "value"),
        ("(" * 60 + "NP" + ")" * 60, 50, "nested"),
        ("NP" + " < NP" * 2000, 5000, "5,000"),
    ],
)
def test_errors_point_at_the_fault(pattern, position, message):
    with pytest.raises(PatternError, match=message) as caught:
        search(pattern, [])
    assert caught.value.position == position


def test_an_error_shows_a_caret():
    with pytest.raises(PatternError) as caught:
        search("NP < PP)", [])
    assert str(caught.value).endswith("\nNP < PP)\n       ^")


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"()[]{}<>$.,:;!|&=@/\"\\*#' ", "NP", "=a", "i@", "1", "@ "]), max_size=9))
def test_any_text_is_a_pattern_or_a_pattern_error(pieces):
    try:
        assert count("".join(pieces), read_string(TREE)) >= 0
    except PatternError as error:
        assert 0 <= error.position <= len("".join(pieces))


def test_a_slow_regular_expression_is_given_up(monkeypatch):
    monkeypatch.setattr(names, "EXPRESSION_SECONDS", 0.05)
    with pytest.raises(TooSlow, match="takes too long"):
        count("/^(a|aa)+$/", [Sentence(("a" * 80 + "!",))])


def test_an_explosive_pattern_stops_at_the_limit(demo):
    macros = "@ a0 *; " + "".join(f"@ a{n + 1} @a{n} $ @a{n} $ @a{n}; " for n in range(40))
    with pytest.raises(TooSlow, match=r"limit of 0\.2 seconds"):
        count(macros + "@a40", demo, time_limit=0.2)


def test_slow_reading_does_not_count_toward_the_limit(demo, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])

    def slowly():
        for sentence in demo * 20:
            clock[0] += 100
            yield sentence

    assert count("NP", slowly(), time_limit=1) == 20 * count("NP", demo)


def test_working_in_pieces_changes_nothing(demo, monkeypatch):
    patterns = ["* .. *", "S << NN=a << NN=b : =a .. =b"]
    whole = [our_matches(pattern, demo[:9]) for pattern in patterns]
    monkeypatch.setattr(engine, "MAX_PAIRS", 1500)
    assert [our_matches(pattern, demo[:9]) for pattern in patterns] == whole
    with pytest.raises(TooSlow, match="too many ways"):
        count("S << *=a << *=b : =a .. =b", demo)


def test_concordance_and_frequencies():
    (row,) = concordance(search("NP-TMP", read_string(TREE)))
    assert row[2:] == ("1", "NP-TMP=3", "Her dog I fed slept", "last week", ".", "week", 5, 7, "")
    assert frequencies(["b", "The", "", "the", "a"]) == [("the", 2), ("a", 1), ("b", 1)]
