"""Worked examples, for the Corpus page and the benchmark."""

from typing import NamedTuple


class Example(NamedTuple):
    title: str
    pattern: str
    meaning: str


EXAMPLES = (
    Example("Stacked PPs", "NP < (PP < (NP < PP))", "An NP with a PP whose own NP has a PP."),
    Example(
        "Relative clause", "NP < NP < (SBAR < WHNP|WHPP)", "An NP with an NP and a wh-clause as children."
    ),
    Example(
        "Coordination", "NP < (NP $.. (CC $. NP))", "An NP in which whole NPs are joined by a conjunction."
    ),
    Example("Apposition", 'NP < (NP $. ("," $. NP)) !< CC', "Two NPs around a comma, with no conjunction."),
    Example("Possessive", "NP <1 (NP <-1 POS)", "An NP whose first child is an NP that ends in ’s."),
    Example("Compound", "NP < (/^NN/ $. /^NN/) !<< NP", "Two nouns in a row, in an NP with no NP inside."),
    Example("PP after object", "VP < (NP $. PP)", "A PP that is attached to the verb and not to its object."),
)
# These need annotation that the normalised tree lacks.
SOURCE_EXAMPLES = (
    Example("Nested subject", "NP-SBJ << NP", "A subject with an NP inside it. Needs function tags."),
    Example("Trace", "NP < (SBAR << *T*)", "An NP whose clause has a gap. Needs a treebank with traces."),
    Example(
        "Plural head", "NP{Number=Plur} < PP", "An NP with a plural head and a PP. Needs CoNLL-U features."
    ),
)
SYNTAX = (
    ("NP < PP", "An NP with a PP child. With `>`, a PP parent."),
    ("NP << PP", "An NP with a PP anywhere inside. With `>>`, anywhere above."),
    ("NP <1 DT", "Its first child is a DT. `<-1` is the last and `<:` the only one."),
    ("NP $ PP", "It has a PP sister. With `$.` the next one, with `$..` any later one."),
    ("NP . PP", "A PP follows at once. With `..`, anywhere later; `,` and `,,` look back."),
    ("NP !< PP", "It has no PP child."),
    ("NP < DT < PP", "Both hold of the NP. Brackets nest: `NP < (PP < NP)`."),
    ("NP < PP|SBAR", "Either label. `[< PP | < SBAR]` is either relation."),
    ("NP-SBJ", "Subjects only. `NP` matches every NP, whatever its function tags."),
    ('NP << "of"', 'A word. `i@"of"` ignores case, `/^NN/` is a regular expression, `*` any node.'),
    ("NP{lemma=dog}", "A feature of its head, from CoNLL-U: also `upos`, `deprel`, `Number`…"),
)
