import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nestnp.core.conversion import to_phrases
from nestnp.core.dependencies import UNIVERSAL_TAGS, Word
from nestnp.core.sentence import Sentence


def parse(description):
    """Words written as form/UPOS/head/relation[/features[/XPOS]]."""
    words = []
    for item in description.split():
        form, upos, head, relation, features, xpos = [*item.split("/"), "", ""][:6]
        words.append(Word(form, upos, xpos, features, int(head) - 1, relation))
    return words


def tree(description):
    words = parse(description)
    phrases = to_phrases(words)
    return " ".join(
        "".join(f"[{p.label} " for p in phrases if p.start == index)
        + word.form
        + "]" * sum(p.end == index + 1 for p in phrases)
        for index, word in enumerate(words)
    )


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (
            "She/PRON/2/nsubj took/VERB/0/root the/DET/4/det bus/NOUN/2/obj to/ADP/6/case York/PROPN/4/nmod "
            "./PUNCT/2/punct",
            "[S [NP She] [VP took [NP [NP the bus] [PP to [NP York]]]] .]",
        ),
        (
            "a/DET/2/det map/NOUN/0/root of/ADP/4/case Peru/PROPN/2/nmod and/CCONJ/7/cc a/DET/7/det "
            "pen/NOUN/2/conj",
            "[NP [NP [NP a map] [PP of [NP Peru]]] and [NP a pen]]",
        ),
        (
            "the/DET/2/det cats/NOUN/0/root and/CCONJ/4/cc dogs/NOUN/2/conj of/ADP/6/case Rome/PROPN/2/nmod",
            "[NP [NP the cats and dogs] [PP of [NP Rome]]]",
        ),
        (
            "Bo/PROPN/5/nsubj is/AUX/5/cop not/PART/5/advmod a/DET/5/det cook/NOUN/0/root today/NOUN/5/obl",
            "[S [NP Bo] [VP is not [NP a cook] [NP today]]]",
        ),
        (
            "the/DET/2/det fox/NOUN/4/nmod:poss 's/PART/2/case den/NOUN/0/root",
            "[NP [NP the fox 's] den]",
        ),
        (
            "her/PRON/4/nmod:poss/Poss=Yes ice/NOUN/3/compound cream/NOUN/4/compound van/NOUN/0/root",
            "[NP her [NML ice cream] van]",
        ),
        (
            "owls/NOUN/0/root that/PRON/4/nsubj/PronType=Rel can/AUX/4/aux swim/VERB/1/acl:relcl",
            "[NP [NP owls] [SBAR [WHNP that] [S [VP can [VP swim]]]]]",
        ),
        (
            "Owls/NOUN/2/nsubj hunt/VERB/0/root and/CCONJ/4/cc sleep/VERB/2/conj",
            "[S [NP Owls] [VP [VP hunt] and [VP sleep]]]",
        ),
        (
            "in/ADP/2/case Oslo/PROPN/0/root or/CCONJ/5/cc at/ADP/5/case sea/NOUN/2/conj",
            "[PP [PP in [NP Oslo]] or [PP at [NP sea]]]",
        ),
        (
            "uma/DET/2/det casa/NOUN/0/root velha/ADJ/2/amod de/ADP/5/case Ana/PROPN/2/nmod "
            "Reis/PROPN/5/flat:name",
            "[NP [NP uma casa velha] [PP de [NP Ana Reis]]]",
        ),
        (
            "And/CCONJ/3/cc the/DET/3/det unit/NOUN/0/root (/PUNCT/5/punct DU/PROPN/3/appos )/PUNCT/5/punct "
            "./PUNCT/3/punct",
            "[FRAG And [NP [NP the unit] ( [NP DU] )] .]",
        ),
        (
            "A/DET/2/det man/NOUN/3/nsubj came/VERB/0/root from/ADP/5/case Hull/PROPN/2/nmod",
            "[S [NP A man] [VP came [PP from [NP Hull]]]]",
        ),
        ("!/PUNCT/0/root !/PUNCT/1/punct", "[FRAG ! !]"),
    ],
)
def test_layers(words, expected):
    assert tree(words) == expected


@pytest.mark.parametrize(
    ("v1", "v2", "expected"),
    [
        (
            "Eva/PROPN/3/nsubj Ek/PROPN/1/name köper/VERB/0/root inte/ADV/3/neg te/NOUN/3/dobj "
            ",/PUNCT/5/punct mjölk/NOUN/5/conj och/CONJ/5/cc bröd/NOUN/5/conj i/ADP/11/case Ås/PROPN/3/nmod",
            "Eva/PROPN/3/nsubj Ek/PROPN/1/flat:name köper/VERB/0/root inte/PART/3/advmod te/NOUN/3/obj "
            ",/PUNCT/7/punct mjölk/NOUN/5/conj och/CCONJ/9/cc bröd/NOUN/5/conj i/ADP/11/case Ås/PROPN/3/obl",
            "[S [NP Eva Ek] [VP köper inte [NP [NP te] , [NP mjölk] och [NP bröd]] [PP i [NP Ås]]]]",
        ),
        (
            "Stäng/VERB/0/root på/ADP/6/case grund/NOUN/2/mwe av/ADP/2/mwe hård/ADJ/6/amod vind/NOUN/1/nmod",
            "Stäng/VERB/0/root på/ADP/3/case grund/NOUN/1/obl av/ADP/6/case hård/ADJ/6/amod vind/NOUN/3/nmod",
            "[S [VP Stäng [PP på [NP [NP grund] [PP av [NP hård vind]]]]]]",
        ),
        (
            "Ring/VERB/0/root i/ADP/1/advmod första/ADJ/2/mwe hand/NOUN/2/mwe",
            "Ring/VERB/0/root i/ADP/4/case första/ADJ/4/amod hand/NOUN/1/obl",
            "[S [VP Ring [PP i [NP första hand]]]]",
        ),
        (
            "min/DT/2/nmod:poss//PS katt/NOUN/0/root som/PRON/4/nsubjpass//HP|- matas/VERB/2/acl:relcl",
            "min/PRON/2/nmod:poss/Poss=Yes katt/NOUN/0/root som/PRON/4/nsubj:pass/PronType=Rel "
            "matas/VERB/2/acl:relcl",
            "[NP [NP min katt] [SBAR [WHNP som] [S [VP matas]]]]",
        ),
        (
            "Det/PRON/5/nsubj är/VERB/5/cop en/DET/4/det kopp/NOUN/5/det te/NOUN/0/root",
            "Det/PRON/5/nsubj är/AUX/5/cop en/DET/4/det kopp/NOUN/5/nmod te/NOUN/0/root",
            "[S [NP Det] [VP är [NP [NML en kopp] te]]]",
        ),
    ],
)
def test_both_versions_give_one_tree(v1, v2, expected):
    assert tree(v1) == tree(v2) == expected


RELATIONS = (
    "nsubj obj obl nmod nmod:poss amod det case mark cop aux conj cc punct flat fixed mwe compound nummod "
    "acl acl:relcl appos advmod advcl parataxis dep"
)


@st.composite
def dependency_trees(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 12)))))
    words = {}
    for place, index in enumerate(order):
        words[index] = Word(
            form=draw(st.sampled_from('ww()"')),
            upos=draw(st.sampled_from(["NOUN", "ADP", "VERB", "PUNCT", *sorted(UNIVERSAL_TAGS)])),
            features=draw(st.sampled_from(["", "PronType=Rel"])),
            head=draw(st.sampled_from([*order[:place], -1])),
            relation=draw(st.sampled_from(RELATIONS.split())),
        )
    return [words[index] for index in sorted(words)]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(dependency_trees())
def test_any_tree_gives_nested_phrases_under_one_root(words):
    sentence = Sentence(tuple(word.form for word in words), tuple(to_phrases(words)))  # refuses crossing
    assert sentence.phrases[0].span == (0, len(words))


def test_a_very_deep_tree_needs_no_recursion():
    words = [Word("box", "NOUN", head=index - 1, relation="nmod") for index in range(3000)]
    assert {(start, 3000) for start in range(3000)} <= {phrase.span for phrase in to_phrases(words)}
