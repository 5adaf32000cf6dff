"""Drafts, the model's help, and splitting and joining."""

from dataclasses import replace

import pytest
from annotating import ATTACHED, DETACHED, Scripted, spans, tree
from hypothesis import given
from hypothesis import strategies as st

import nestnp
from nestnp.core import formats
from nestnp.core.annotation import reshape
from nestnp.core.annotation.actions import Action, Seen
from nestnp.core.annotation.agreement import Pairing, agreement
from nestnp.core.annotation.assist import doubt, graft, next_reading, prepare
from nestnp.core.annotation.draft import accept, open_draft, set_phrases, set_word
from nestnp.core.annotation.edits import edit
from nestnp.core.errors import NestnpError
from nestnp.core.formats.penn import to_string
from nestnp.core.sentence import Phrase, Sentence, Step, crosses
from nestnp.core.workspace.demo import demo_sentences

TRACED = (
    "(S (NP-SBJ-1 (DT The) (JJ well) (HYPH -) (VBN known) (NN bridge)) (VP (VBD was) "
    "(VP (VBN closed) (NP (-NONE- *-1)) (PP-TMP (IN on) (NP (NNP Monday))))) (. .))"
)
CONLLU = """# sent_id = a
# text = Bo's hat fell off
1-2	Bo's	_	_	_	_	_	_	_	_
1	Bo	Bo	PROPN	NNP	Number=Sing	3	nmod:poss	3:nmod:poss	_
2	's	's	PART	POS	_	1	case	1:case	_
3	hat	hat	NOUN	NN	Number=Sing	4	nsubj	4:nsubj	_
4	fell	fall	VERB	VBD	Tense=Past	0	root	0:root	_
5	off	off	ADP	RP	_	4	compound:prt	4:compound:prt	_
"""
DEMO = demo_sentences()


@pytest.fixture(scope="module")
def parser(tiny_fast):
    return nestnp.load(tiny_fast, "cpu")


def act(draft, kind, model=None, **fields):
    return edit(draft, Action(kind=kind, entry=1, author="Ada", token="1", **fields), lambda: model)


def written(sentence, format):
    return "".join(formats.write([sentence], format))


def read_back(sentence, format):
    (again,) = formats.read_string(written(sentence, format), format)
    return again


def test_the_model_parses_around_a_correction():
    model = Scripted()
    draft, summary = act(open_draft(ATTACHED), "phrases", model, chains=[(2, 7, ())])
    assert summary == "Removed NP “the man with a telescope”"
    assert model.asked[-1].not_np == {(2, 7)}
    assert draft.sentence.np_spans == DETACHED.np_spans
    assert not draft.is_gold


@given(st.data())
def test_corrections_stay_whatever_the_model_says(parser, data):
    scope = data.draw(st.sampled_from(["nps", "tree"]))
    draft = open_draft(parser.reparse(data.draw(st.sampled_from(DEMO[:3]))))
    length, wanted = len(draft.sentence.words), {}
    for _ in range(3):
        start = data.draw(st.integers(0, length - 1))
        span = start, data.draw(st.integers(start + 1, length))
        labels = data.draw(st.sampled_from([(), ("NP",), ("ADJP",), ("NP", "QP")]))
        wanted = {old: chain for old, chain in wanted.items() if not (labels and crosses(old, span))}
        wanted[span] = labels
        draft, _ = act(draft, "phrases", parser, chains=[(*span, labels)], scope=scope)
        for span, chain in wanted.items():
            assert tuple(p.label for p in draft.sentence.phrases if p.span == span) == chain


@pytest.mark.parametrize(("confidence", "added"), [(0.4, False), (0.6, True)])
def test_a_reparse_adds_only_likely_nps(confidence, added):
    class Unsure:
        def reparse(self, sentence, constraints):
            return replace(ATTACHED, phrases=[p._replace(confidence=confidence) for p in ATTACHED.phrases])

    draft, _ = act(open_draft(DETACHED), "phrases", Unsure(), chains=[(0, 1, ())])
    assert draft.sentence.multiword_nps == (ATTACHED if added else DETACHED).multiword_nps


def test_accepting_nps_leaves_the_rest_unknown():
    gold = act(open_draft(ATTACHED), "accept")[0].sentence
    assert (gold.known, gold.model, gold.tags) == ("nps", "", ())
    assert {phrase.label for phrase in gold.phrases} == {"NP"}
    assert gold.nouns == ATTACHED.nouns
    whole = act(open_draft(ATTACHED), "accept", scope="tree")[0].sentence
    assert whole == replace(ATTACHED, model="")


def test_accept_takes_what_was_on_the_screen():
    seen = Seen(chains=[(2, 4, ["NP"])], nouns=[3], tags=[""] * 7)
    gold = act(open_draft(ATTACHED), "accept", seen=seen)[0].sentence
    assert (gold.np_spans, gold.nouns) == ({(2, 4)}, (3,))


def test_a_gold_tree_is_neither_reparsed_nor_cut_down_to_its_nps():
    model = Scripted()
    draft, _ = act(open_draft(tree(TRACED)), "phrases", model, chains=[(8, 9, ())])
    assert draft.is_gold and not model.asked
    assert accept(draft, "nps").sentence.known == "tree"


def test_the_model_completes_gold_nps_to_a_whole_tree():
    nps = act(open_draft(DETACHED), "accept")[0]
    draft = prepare(nps, "tree", Scripted)
    assert not draft.is_gold
    assert spans(draft.sentence) == spans(DETACHED)


def test_chunks_stay_chunks_until_they_nest():
    chunks = Sentence(("a", "cup", "of", "tea"), (Phrase(0, 2, "NP"), Phrase(2, 3, "PP")), known="minimal")
    assert accept(open_draft(chunks), "nps").sentence == chunks
    nested = accept(set_phrases(open_draft(chunks), {(0, 4): ["NP"]}), "nps").sentence
    assert (nested.known, spans(nested)) == ("nps", {(0, 4, "NP"), (0, 2, "NP")})


def test_readings_go_round_and_respect_pins():
    draft, name = act(open_draft(ATTACHED), "reading", Scripted(), number=1)
    assert (draft.sentence.np_spans, name) == (DETACHED.np_spans, "Reading 2 of 2")
    assert act(draft, "reading", Scripted(), number=1)[1] == "Reading 1 of 2"
    pinned = set_phrases(draft, {(2, 7): []})
    assert next_reading(pinned, 1, "nps", Scripted) == (pinned, "The model has no other reading")
    with pytest.raises(NestnpError, match="Choose one"):
        act(draft, "reading")


def test_a_reading_of_a_gold_tree_changes_only_its_nps_and_needs_accepting():
    gold = replace(DETACHED, model="", tags=("PRP", "VBD", "DT", "NNS", "IN", "DT", "NNS"))
    draft, _ = act(open_draft(gold), "reading", Scripted(), number=1)
    assert not draft.is_gold
    assert draft.sentence.tags == gold.tags
    assert spans(draft.sentence) == spans(gold) | {(2, 7, "NP")}


@given(st.sampled_from(DEMO), st.data())
def test_grafting_gives_exactly_the_other_nps(sentence, data):
    start = data.draw(st.integers(0, len(sentence.words) - 2))
    other = set_phrases(open_draft(sentence), {(start, start + 2): ["NP"]}).sentence
    assert graft(sentence, other).np_spans == other.np_spans
    assert graft(other, sentence).np_spans == sentence.np_spans


def test_nouns_and_tags_never_disagree():
    draft = set_word(open_draft(tree(TRACED)), 1, True)
    assert read_back(draft.sentence, "penn").nouns == (1, 4, 8)
    assert set_word(draft, 4, True, "VB").sentence.nouns == (1, 8)
    with pytest.raises(NestnpError, match="is an NP by itself"):
        set_word(draft, 8, False)
    that = open_draft(tree("(S (NP (DT That)) (VP (VBZ helps)))"))
    assert set_phrases(that, {(0, 1): []}).sentence.nouns == ()


def test_bad_edits_say_why():
    with pytest.raises(NestnpError, match="function tag"):
        set_phrases(open_draft(ATTACHED), {(2, 4): ["NP-OBJ"]})
    with pytest.raises(NestnpError, match="no longer in the sentence"):
        act(open_draft(ATTACHED), "phrases", chains=[(5, 8, ["NP"])])
    with pytest.raises(NestnpError, match="cannot be empty"):
        reshape.reword(ATTACHED, (0, 1), [" "])


def test_export_keeps_the_function_tags_and_traces_that_were_not_touched():
    added = set_phrases(open_draft(tree(TRACED)), {(1, 4): ["ADJP"]}).sentence
    assert TRACED.replace("(JJ well)", "(ADJP (JJ well)").replace("known)", "known))") in to_string(added)
    joined = set_word(open_draft(reshape.reword(tree(TRACED), (1, 4), ["well-known"])), 1, False, "JJ")
    assert TRACED.replace("well) (HYPH -) (VBN known", "well-known") in to_string(joined.sentence)
    first, second = reshape.split(tree(TRACED), 5)
    assert "(NP-SBJ-1 (DT The)" in to_string(first)
    for sentence in (second, reshape.join(first, second)):
        assert "(VBN closed) (NP (-NONE- *-1)) (PP-TMP (IN on)" in to_string(sentence)


@given(st.sampled_from(DEMO), st.data())
def test_reshaped_trees_read_back_with_every_trace(sentence, data):
    word = data.draw(st.integers(1, len(sentence.words) - 1))
    first, second = reshape.split(sentence, word)
    joined = reshape.join(first, second)
    assert (joined.words, joined.text, joined.offsets) == (sentence.words, sentence.text, sentence.offsets)
    assert joined.np_spans == {span for span in sentence.np_spans if not span[0] < word < span[1]}
    merged = reshape.reword(sentence, (word - 1, word + 1), ["(x"])
    parted = reshape.reword(sentence, (word, word + 1), ["a", "b"])
    traces = to_string(sentence).count("-NONE-")
    for parts in ([first, second], [joined], [merged], [parted]):
        assert sum(to_string(part).count("-NONE-") for part in parts) == traces
        for part in parts:
            again = read_back(part, "penn")
            assert (again.words, again.np_spans) == (part.words, part.np_spans)


def test_offsets_follow_the_text():
    sentence = Sentence(("🦊", "cannot", "hide", "."), text="🦊 cannot\n\thide.", start=10, known="nothing")
    parted = reshape.reword(sentence, (1, 2), ["can", "not"])
    assert parted.offsets == ((0, 1), (2, 5), (5, 8), (10, 14), (14, 15))
    assert reshape.reword(parted, (1, 3), ["cannot"]) == sentence
    assert [(half.text, half.start) for half in reshape.split(sentence, 2)] == [
        ("🦊 cannot", 10),
        ("hide.", 20),
    ]


@pytest.mark.parametrize("word", range(1, 5))
def test_conllu_columns_survive_splitting_and_joining(word):
    (sentence,) = formats.read_string(CONLLU)
    halves = reshape.split(sentence, word)
    merged = reshape.reword(sentence, (word - 1, word + 1), ["x"])
    parted = reshape.reword(sentence, (word, word + 1), ["a", "b"])
    for part in (*halves, reshape.join(*halves), merged, parted):
        again = read_back(part, "conllu")
        assert (again.words, again.heads, again.np_spans) == (part.words, part.heads, part.np_spans)
        assert again.heads.count(-1) == 1
        assert ("fall\tVERB\tVBD\tTense=Past" in written(part, "conllu")) == ("fell" in part.words)


def test_joining_gold_with_a_models_tree_is_not_gold():
    gold = open_draft(replace(DETACHED, model=""))
    draft = reshape.join_drafts(gold, open_draft(ATTACHED))
    assert not draft.is_gold and draft.constraints.np == DETACHED.np_spans
    assert reshape.join(gold.sentence, ATTACHED).model
    with pytest.raises(NestnpError, match="another document"):
        reshape.join(ATTACHED, replace(ATTACHED, document="other"))


def test_doubt_counts_unsure_nps_and_phrases_that_may_be_nps():
    step = Step(((0, 1), (1, 3)), ("R",), [(0.3, 0.6, 0.1)])
    parsed = Sentence(("a", "b", "c"), (Phrase(0, 3, "VP"), Phrase(1, 3, "NP", 0.75)), steps=(step,))
    assert doubt(parsed) == pytest.approx(0.25 + 0.3)


def test_agreement():
    pairs = [(ATTACHED, DETACHED), (DETACHED, replace(DETACHED, nouns=(0, 3))), (ATTACHED, ATTACHED)]
    # Multiword: 7 shared, of 8 and 7. Nouns: 8 shared, of 9 and 8.
    assert agreement(pairs) == pytest.approx((3, 1400 / 15, 1600 / 17, 100 / 3))
    assert agreement([pair[::-1] for pair in pairs]) == agreement(pairs)


def test_repeated_sentences_pair_by_id_before_order():
    own = [replace(ATTACHED, id=id) for id in "123"]
    pairing = Pairing([replace(DETACHED, id="other"), replace(DETACHED, id="1", document="b"), tree(TRACED)])
    assert {place: other.id for place, other in pairing.pair(own).items()} == {0: "1", 1: "other"}
    assert [sentence.words[0] for sentence in pairing.unpaired()] == ["The"]


def test_a_model_that_fails_does_not_cost_the_edit():
    def broken():
        raise NestnpError("The model is damaged.")

    action = Action(kind="phrases", chains=[(2, 7, ())], entry=1, author="Ada", token="1")
    draft, summary = edit(open_draft(ATTACHED), action, broken)
    assert draft.sentence.np_spans == DETACHED.np_spans
    assert summary.endswith("Not re-parsed: The model is damaged.")
