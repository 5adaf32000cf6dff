"""Dependency trees, and the rewriting that makes UD v1 and v2 say the same thing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from nestnp.core.sentence import NOUN_TAGS

UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)
V1_RELATIONS = {
    "auxpass": "aux",
    "csubjpass": "csubj",
    "dobj": "obj",
    "foreign": "flat",
    "mwe": "fixed",
    "name": "flat",
    "neg": "advmod",
    "nsubjpass": "nsubj",
    "remnant": "conj",
}
# Early treebanks have no PronType or Poss feature. There the Penn and Swedish tags tell.
WH_TAGS = frozenset({"WP", "WP$", "WDT", "WRB", "HP", "HS", "HD", "HA"})
POSSESSIVE_TAGS = frozenset({"PRP$", "WP$", "PS", "HS"})
# For files that have Penn tags alone, by the tag's first two letters.
PENN_CLASSES = {
    "NN": "NOUN", "PR": "PRON", "WP": "PRON", "EX": "PRON", "VB": "VERB", "MD": "AUX", "JJ": "ADJ",
    "RB": "ADV", "WR": "ADV", "DT": "DET", "WD": "DET", "CD": "NUM", "IN": "ADP", "TO": "PART",
    "CC": "CCONJ", "UH": "INTJ", "$": "SYM",
}  # fmt: skip


@dataclass(slots=True)
class Word:
    form: str
    upos: str = ""
    xpos: str = ""
    features: str = ""
    head: int = -1  # a word's index; -1 for the root
    relation: str = ""

    @property
    def is_wh(self) -> bool:
        """Relative or interrogative."""
        if "PronType=" not in self.features:
            return self.xpos.partition("|")[0] in WH_TAGS
        kinds = self.features.partition("PronType=")[2].partition("|")[0]
        return "Rel" in kinds or "Int" in kinds

    @property
    def is_possessive(self) -> bool:
        return "Poss=Yes" in self.features or self.xpos.partition("|")[0] in POSSESSIVE_TAGS

    @property
    def is_noun(self) -> bool:
        if self.upos == "PRON":
            return not (self.is_wh or self.is_possessive or self.relation.endswith(":poss"))
        return (self.upos or self.xpos) in NOUN_TAGS

    @property
    def tag(self) -> str:
        """The universal tag as UD v2 has it, or else the treebank's own."""
        if self.upos == "CONJ":
            return "CCONJ"
        if self.upos == "VERB" and self.relation.startswith(("aux", "cop")):
            return "AUX"
        if self.upos and self.upos not in UNIVERSAL_TAGS and self.is_possessive:
            return "PRON"
        return self.upos or self.xpos


def top_down(heads: Sequence[int]) -> list[int]:
    """The words, each after its head. Words in a cycle, or under one, are missing."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads):
        children[head].append(word)
    order = children[-1]
    for word in order:
        order.extend(children[word])
    return order


def normalise(source: Sequence[Word]) -> list[Word]:
    """A copy with v2's tags, one root, and plain relations (the subtypes `poss`, `prt` and `relcl` remain).

    Punctuation and conjunctions, which the versions attach differently, all become childless `punct`.
    The later words of a name or fixed expression hand their dependents to its head.
    """
    words = [_renamed(word) for word in source]
    root, *other_roots = (index for index, word in enumerate(words) if word.head < 0)
    words[root].relation = "root"
    for index in other_roots:
        words[index].head, words[index].relation = root, "parataxis"
    for index in top_down([word.head for word in words])[1:]:
        word = words[index]
        head = words[word.head]
        if head.relation in ("punct", "flat", "fixed"):
            if head.relation == "punct" and word.relation in ("flat", "fixed"):
                word.relation = "punct"
            word.head = head.head
    for index in sorted({word.head for word in words if word.relation == "fixed"}):
        _unfold_prepositional(words, index)
    return words


def _renamed(word: Word) -> Word:
    tag = word.tag if word.upos else PENN_CLASSES.get(word.xpos[:2], "X")
    relation, _, subtype = word.relation.lower().partition(":")
    if tag == "ADV" and (relation == "neg" or "Polarity=Neg" in word.features):
        tag = "PART"
    relation = V1_RELATIONS.get(relation, relation)
    if subtype in ("poss", "prt") or (subtype == "relcl" and relation == "acl"):
        relation = subtype
    elif subtype == "desc":  # a title before a name
        relation = "compound"
    elif relation == "goeswith":
        relation = "fixed"
    if tag == "PUNCT" or relation == "cc" or (tag == "CCONJ" and relation == "advmod"):
        relation = "punct"
    return replace(word, upos=tag, relation=relation)


def _unfold_prepositional(words: list[Word], first: int) -> None:
    """Give "in fact" and "on behalf of" their syntax back: some releases call them fixed, others do not."""
    opener = words[first]
    rest = [index for index, word in enumerate(words) if word.head == first and word.relation == "fixed"]
    noun = next((index for index in rest if words[index].upos == "NOUN"), None)
    if opener.upos != "ADP" or noun is None or rest[0] < first:
        return
    if any(word.head == first and word.relation == "nummod" for word in words):
        return
    after = [index for index in rest if index > noun]
    if opener.relation == "case" and after and opener.head > after[-1]:
        complement = words[opener.head]
        words[noun].head, words[noun].relation = complement.head, complement.relation
        for word in words:
            if word.head == opener.head and (word.relation in ("nsubj", "cop", "aux", "mark")):
                word.head = noun
        for index in after:
            words[index].head, words[index].relation = opener.head, "case"
        complement.head, complement.relation = noun, "nmod"
    elif opener.relation not in ("case", "mark") and not after:
        words[noun].head = opener.head
        words[noun].relation = "obl" if opener.relation in ("advmod", "prt") else opener.relation
    else:
        return
    for word in words:
        if word.head == first:
            word.head = noun
    for index in rest[: rest.index(noun)]:
        words[index].relation = "amod"
    opener.head, opener.relation = noun, "case"
