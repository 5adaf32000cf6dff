import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import sentences

from nestnp.core.chunk_scores import score_chunks
from nestnp.core.chunks import chunks_of, encode, from_iob2, inexpressible_nps, iob2_tags, np_fates
from nestnp.core.errors import NestnpError
from nestnp.core.formats import read_string
from nestnp.core.sentence import Phrase, Sentence

TAGS = st.sampled_from(["O", "B-NP", "I-NP", "B-VP", "I-VP"])
PAPER = (
    "(S (NP (NNP Alice) (CC and) (NNP Ben)) "
    "(VP (VBD took) (NP (NP (DT the) (NN bus)) (PP (TO to) (NP (NNP York))))))"
)


def tree(text):
    (sentence,) = read_string(text)
    return sentence


def row(tags):
    tags = tags.split() if isinstance(tags, str) else tags
    return Sentence(("w",) * len(tags), tuple(from_iob2(tags)), known="minimal")


def shown(sentence):
    words = list(sentence.words)
    for start, end, label, _ in chunks_of(sentence):
        words[start] = f"[{label} {words[start]}"
        words[end - 1] += "]"
    return " ".join(words)


@pytest.mark.parametrize(
    ("penn", "chunks"),
    [
        (PAPER, "[NP Alice and Ben] [VP took] [NP the bus] [PP to] [NP York]"),
        ("(NP (NP (NNP Ben) (POS 's)) (JJ old) (NN dog))", "[NP Ben] [NP 's old dog]"),
        ("(NP (NP (DT a) (NN cat)) (, ,) (CC and) (NP (DT a) (NN dog)))", "[NP a cat] , and [NP a dog]"),
        (
            "(NP (DT a) (ADJP (RB very) (JJ big)) (NML (NN oil) (NN rig)) (NN fire))",
            "[NP a very big oil rig fire]",
        ),
        (
            "(NP (NP (DT a) (NN man)) (ADJP (JJ afraid) (PP (IN of) (NP (NNS owls)))))",
            "[NP a man] [ADJP afraid] [PP of] [NP owls]",
        ),
        ("(NP (DT an) (ADJP (JJ out) (PP (IN of) (NP (NN date)))) (NN map))", "[NP an out of date map]"),
        ("(NP (DT the) (NN wish) (S (VP (TO to) (VP (VB go)))))", "[NP the wish] [VP to go]"),
        ("(NP (`` ``) (QP (RB about) (CD 5)) (NN %) ('' ''))", "`` [NP about 5 %] ''"),
        ("(NP (DT the) (NN file) (-LRB- -LRB-) (NN s) (-RRB- -RRB-) (. .))", "[NP the file ( s )] ."),
        (
            "(VP (VBZ has) (ADVP (RB never)) "
            "(VP (VBN wanted) (S (VP (TO to) (VP (VB go) (ADVP (RB far)))))))",
            "[VP has never wanted to go] [ADVP far]",
        ),
        ("(VP (VBZ is) (RB not) (ADJP (ADVP (RB very)) (JJ old)))", "[VP is] not [ADJP very old]"),
        ("(VP (VP (VBD sat) (PRT (RP down))) (CC and) (VP (VBD ate)))", "[VP sat] [PRT down] and [VP ate]"),
        (
            "(VP (VBD said) (SBAR (IN that) (S (NP (PRP it)) (VP (VBD fell)))))",
            "[VP said] [SBAR that] [NP it] [VP fell]",
        ),
        (
            "(SBARQ (WHNP (WDT which) (NN bus)) (SQ (VBD did) (NP (PRP he)) (VP (VB take))))",
            "[NP which bus] did [NP he] [VP take]",
        ),
    ],
)
def test_a_tree_gives_chunks_in_the_style_of_conll_2000(penn, chunks):
    assert shown(tree(penn)) == chunks


def test_dependencies_give_chunks():
    rows = ["a DET 2 det", "casa NOUN 0 root", "branca ADJ 2 amod", "de ADP 5 case", "Rui PROPN 2 nmod"]
    lines = ["{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_".format(n, *row.split()) for n, row in enumerate(rows, 1)]
    assert shown(tree("\n".join(lines) + "\n\n")) == "[NP a casa branca] [PP de] [NP Rui]"


def test_nps_alone_give_the_minimal_ones():
    nps = (Phrase(0, 5, "NP"), Phrase(3, 5, "NP"))
    assert (
        shown(Sentence(("the", "man", "in", "the", "moon"), nps, known="nps")) == "the man in [NP the moon]"
    )


def test_a_treebank_can_name_its_own_np_label():
    phrases = (Phrase(0, 3, "TP"), Phrase(0, 2, "DP"), Phrase(2, 3, "VP"))
    assert iob2_tags(Sentence(("the", "fox", "ran"), phrases, np_labels=frozenset({"DP"}))) == [
        "B-NP",
        "I-NP",
        "B-VP",
    ]


def test_a_deep_tree_needs_no_recursion():
    phrases = tuple(Phrase(start, 1500, "VP") for start in range(1500))
    assert chunks_of(Sentence(("go",) * 1500, phrases)) == (Phrase(0, 1500, "VP"),)


@given(sentences())
def test_any_tree_gives_flat_chunks_that_their_tags_keep(sentence):
    assert tuple(from_iob2(iob2_tags(sentence))) == chunks_of(sentence)
    assert "missed" not in np_fates(sentence, sentence).values()


@given(st.lists(TAGS, min_size=1, max_size=12))
def test_tags_are_read_as_conlleval_reads_them(tags):
    letters = "".join({"B-NP": "N", "I-NP": "n", "B-VP": "V", "I-VP": "v", "O": " "}[tag] for tag in tags)
    expected = [
        Phrase(*match.span(), match[0][0].upper() + "P") for match in re.finditer("[Nn]n*|[Vv]v*", letters)
    ]
    assert from_iob2(tags) == expected
    assert from_iob2(encode(expected, len(tags))) == expected


def test_end_tags_close_a_chunk():
    assert [chunk.span for chunk in from_iob2(["S-NP", "I-NP", "E-NP", "I-NP"])] == [(0, 1), (1, 3), (3, 4)]


def test_a_flat_row_loses_the_nps_that_nest():
    sentence = tree(PAPER)
    assert [sentence.text_of(span) for span in inexpressible_nps(sentence)] == [
        "Alice",
        "Ben",
        "the bus to York",
    ]
    fates = np_fates(sentence, row("B-NP O B-NP B-VP B-NP I-NP B-PP B-NP"))
    assert {sentence.text_of(span): fate for span, fate in fates.items()} == {
        **dict.fromkeys(["Alice", "Ben", "the bus", "York"], "found"),
        "Alice and Ben": "missed",
        "the bus to York": "inexpressible",
    }


def test_scores_count_span_and_type():
    scores = score_chunks([(row("B-NP I-NP B-VP B-PP B-NP O"), row("B-NP B-NP B-VP B-SBAR B-NP O"))])
    assert scores.overall == pytest.approx((40, 50, 400 / 9, 4, 5, 2))
    assert scores.by_type["NP"] == pytest.approx((100 / 3, 50, 40, 2, 3, 1))
    assert scores.by_type["SBAR"] == (0, 0, 0, 0, 1, 0)
    assert (scores.accuracy, scores.words, scores.nps_only) == (pytest.approx(400 / 6), 6, False)


def test_gold_with_nps_alone_does_not_judge_other_chunks():
    scores = score_chunks([(row("B-NP O"), row("B-NP B-VP"))])
    assert (scores.overall.f1, scores.accuracy, scores.nps_only, list(scores.by_type)) == (
        100,
        100,
        True,
        ["NP"],
    )


def test_scores_are_never_misaligned_or_of_nothing():
    with pytest.raises(NestnpError, match="Sentence 2 has 1 words"):
        score_chunks([(row("O"), row("O")), (row("O"), row("O O"))])
    with pytest.raises(NestnpError, match="no annotated sentence"):
        score_chunks([(Sentence(("w",), known="nothing"), row("O"))])
