from dataclasses import replace

import pytest
from hypothesis import given, settings
from strategies import sentences

from nestnp.core.errors import InputError, NestnpError
from nestnp.core.formats import conllu, read_bytes, read_string
from nestnp.core.sentence import Phrase, Sentence

HAT = """\
# newdoc id = hats
# sent_id = hats-7
# text = Bo's hat
1-2	Bo's	_	_	_	_	_	_	_	_
1	Bo	Bo	PROPN	NNP	Number=Sing	3	nmod:poss	3:nmod:poss	Gloss=b=o
2	's	's	PART	POS	_	1	case	1:case	_
3	hat	hat	NOUN	NN	Number=Sing	0	root	0:root	_
3.1	is	be	AUX	VBZ	_	_	_	3:cop	_

"""


def rows(*descriptions):
    """Rows written as `id form upos head relation [misc]`; a tilde stands for a space."""
    lines = []
    for description in descriptions:
        number, form, upos, head, relation, misc = [*description.split(), "_"][:6]
        lines.append(
            "\t".join([number, form.replace("~", " "), "_", upos, "_", "_", head, relation, "_", misc])
        )
    return "\n".join(lines) + "\n\n"


def read(text):
    return list(conllu.read(text.split("\n"), "a.conllu"))


def written(*items):
    return "".join(conllu.write(items))


def test_multiword_tokens_and_empty_nodes_are_not_words():
    (sentence,) = read(HAT)
    assert sentence.words == ("Bo", "'s", "hat")
    assert (sentence.id, sentence.document, sentence.text) == ("hats-7", "hats", "Bo's hat")
    assert sentence.offsets == ((0, 2), (2, 4), (5, 8))
    assert (sentence.tags, sentence.heads, sentence.nouns) == (("PROPN", "PART", "NOUN"), (2, 0, -1), (0, 2))
    assert [(np.text, np.head) for np in sentence.noun_phrases] == [("Bo's hat", "hat"), ("Bo's", "Bo")]


def test_a_contraction_shares_its_characters():
    text = rows(
        "1-2 do _ _ _",
        "1 de ADP 3 case",
        "2 o DET 3 det",
        "3 mar NOUN 0 root SpaceAfter=No",
        "4 ! PUNCT 3 punct",
    )
    (sentence,) = read(text)
    assert sentence.text == "do mar!"
    assert [np.text for np in sentence.noun_phrases] == ["o mar"]
    assert conllu.word_offsets("à", ["a", "a"], 5) == [(5, 6), (5, 6)]


def test_a_text_comment_that_disagrees_with_the_words_is_not_used():
    (sentence,) = read("# text = the old owl\n" + rows("1 the DET 2 det", "2 owl NOUN 0 root"))
    assert sentence.text == "the owl"


def test_a_form_may_hold_a_space():
    (sentence,) = read(rows("1 12~000 NUM 2 nummod", "2 owls NOUN 0 root"))
    assert sentence.words == ("12 000", "owls")
    for copy in sentence, replace(sentence, source=None):
        assert read(written(copy))[0].words == sentence.words


def test_possessive_and_relative_pronouns_are_not_nouns():
    (sentence,) = read(
        "1\tVi\t_\tPRON\tPN\t_\t2\tnsubj\t_\t_\n2\tser\t_\tVERB\tVB\t_\t0\troot\t_\t_\n"
        "3\tdin\t_\tDT\tPS|UTR\t_\t4\tnmod:poss\t_\t_\n4\tkatt\t_\tNOUN\tNN\t_\t2\tdobj\t_\t_\n"
        "5\tsom\t_\tPRON\tHP|-\t_\t6\tnsubj\t_\t_\n6\tsover\t_\tVERB\tVB\t_\t4\tacl:relcl\t_\t_\n"
    )
    assert sentence.nouns == (0, 3)
    assert sentence.tags == ("PRON", "VERB", "PRON", "NOUN", "PRON", "VERB")


def test_penn_tags_serve_where_there_are_no_universal_ones():
    (sentence,) = read("1\tthe\t_\t_\tDT\t_\t2\tdet\t_\t_\n2\towls\t_\t_\tNNS\t_\t0\troot\t_\t_\n")
    assert (sentence.tags, sentence.nouns, sentence.multiword_nps) == (("DT", "NNS"), (1,), {(0, 2)})


def test_words_without_heads_have_no_known_phrases():
    (sentence,) = read(rows("1 the DET _ _", "2 owl NOUN _ _"))
    assert (sentence.known, sentence.phrases, sentence.heads) == ("nothing", (), ())


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (rows("1 a DET 2 det", "2 b NOUN 1 nmod", "3 c NOUN 0 root"), "cycle"),
        (rows("1 a DET 1 det"), "cycle"),
        (rows("1 a DET 0 root", "2 b NOUN 9 nmod"), "Row 2 (line 11) has the head 9"),
        (rows("1 a DET 0 root", "2 b NOUN -1 nmod"), "has the head -1"),
        (rows("1 a DET 0 root", "2 b NOUN _ _"), "has the head _"),
        (rows("1 a DET 0 root", "1 b NOUN 0 root"), "blank line"),
        (rows("1 a DET 0 root", "3 b NOUN 1 nmod"), "where row 2 should"),
        (rows("1 a DET x root"), "'head'"),
        (rows("1-2 ab _ _ _"), "no words"),
        (rows("1-9 ab _ _ _", "1 a DET 0 root"), "multiword token"),
        (rows("1 a DET 0 root NP=1-4"), "NP=1-4 in MISC"),
        (rows("1 a X _ _ NP=1-2", "2 b X _ _ NP=2-3", "3 c X _ _"), "cross"),
        ("1\ta\ta\n\n", "has 3 columns"),
    ],
)
def test_a_bad_sentence_is_reported_and_reading_goes_on(bad, cause):
    first, error, last = read(HAT + bad + HAT)
    assert isinstance(error, InputError)
    assert str(error).startswith("a.conllu, line 10: ")
    assert cause in error.problem
    assert first == last


@pytest.mark.parametrize(
    "data",
    [
        HAT.encode("utf-8-sig"),
        HAT.encode("utf-16"),
        HAT.replace("\n", "\r\n").encode(),
        HAT.rstrip().encode(),
        ("# A header\n\n\n" + HAT).encode(),
        HAT.replace("\t", "    ").encode(),
        HAT.replace("\n", "\t\t\n").encode(),
    ],
)
def test_files_as_people_save_them(data):
    assert list(read_bytes(data, "A.CONLLU")) == list(read_bytes(HAT.encode(), "A.CONLLU"))


def test_writing_adds_to_misc_and_changes_nothing_else():
    (sentence,) = read(HAT)
    assert written(sentence) == HAT.replace("Gloss=b=o", "Gloss=b=o|NP=1-3,1-2")
    (again,) = read(written(sentence))
    assert (again.phrases, again.known) == (sentence.phrases, "tree")
    assert written(again) == written(sentence)


@pytest.mark.parametrize("phrases", [(Phrase(1, 3, "NP"),), ()])
def test_edited_nps_win_over_the_dependencies(phrases):
    (again,) = read(written(replace(read(HAT)[0], phrases=phrases)))
    assert (again.phrases, again.known, again.heads) == (phrases, "nps", (2, 0, -1))


def test_changed_words_replace_the_source():
    changed = replace(read(HAT)[0], words=("Al", "'s", "hat"), text="Al's hat")
    assert read(written(changed))[0].words == changed.words


def test_minimal_nps_and_model_output_stay_what_they_are():
    sentence = Sentence(("an", "owl"), (Phrase(0, 2, "NP"),), known="minimal", model="en")
    (again,) = read(written(sentence))
    assert (again.known, again.model, again.multiword_nps) == ("minimal", "en", {(0, 2)})


def test_text_with_a_line_break_keeps_its_offsets():
    sentence = Sentence(("a", "tall", "tree"), text="a tall\n\ttree")
    assert read(written(sentence))[0].offsets == sentence.offsets


def test_a_word_with_a_tab_is_refused():
    with pytest.raises(NestnpError, match="jsonl"):
        written(Sentence(("a\tb",)))


def test_awkward_words_survive():
    words = ("_", "#", "|", "file(s)", ":)", "\u00ad", "\u200b", "a\u200ab", "🦊", "=SUM(A1)", "\f")
    assert next(read_string(written(Sentence(words)))).words == words


@settings(derandomize=True, max_examples=60, deadline=None)
@given(sentences())
def test_any_sentence_reads_back(sentence):
    (again,) = read(written(sentence))
    assert (again.words, again.np_spans) == (sentence.words, sentence.np_spans)
