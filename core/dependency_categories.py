"""The kind of phrase that each word of a dependency tree heads."""

from nestnp.core.dependencies import Word, top_down

NOMINAL_TAGS = frozenset({"NOUN", "PROPN", "PRON", "NUM", "SYM", "DET", "X"})
NOMINAL_LABELS = frozenset({"NP", "NML", "WHNP"})
ARGUMENTS = frozenset({"nsubj", "obj", "iobj", "appos", "poss", "vocative"})
SUBJECTS = frozenset({"nsubj", "csubj"})
CLAUSAL = SUBJECTS | {"cop", "aux"}  # a word with one of these is a predicate
DETERMINERS = frozenset({"det", "poss"})
PARTS = frozenset({"flat", "fixed"})
POSTMODIFIERS = frozenset({"nmod", "acl", "relcl", "appos"})
FUNCTION_WORDS = PARTS | {"case", "mark", "aux", "cop", "det"}
MODIFIER_LABELS = {"ADJ": "ADJP", "ADV": "ADVP", "ADP": "PP", "INTJ": "INTJ"}


class CategorisedTree:
    """A normalised dependency tree without its punctuation and conjunctions."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.order = [w for w in top_down([word.head for word in words]) if words[w].relation != "punct"]
        self.children: dict[int, list[int]] = {word: [] for word in (-1, *self.order)}
        for word in sorted(self.order):
            self.children[words[word].head].append(word)
        # The relations of each word's dependents.
        self.roles = {word: {words[c].relation for c in self.children[word]} for word in self.order}
        # The label of each word's own phrase, before any preposition or copula; "" for a function word.
        self.labels: dict[int, str] = {}
        for word in self.order:
            self.labels[word] = self._category(word)

    def _category(self, index: int) -> str:
        word, roles = self.words[index], self.roles[index]
        tag, relation = word.upos, word.relation
        under = self.labels.get(word.head, "")
        marked = bool(roles & {"case", "mark"})
        if relation in FUNCTION_WORDS and not (relation == "det" and roles - PARTS):
            return ""
        if tag == "PUNCT":
            return "FRAG"
        if under in ("NML", "QP") and relation == "conj" and not marked:
            return under
        if not marked and not roles & CLAUSAL and (label := self._modifier_category(index)):
            return label
        if word.is_possessive and relation in DETERMINERS and tag not in ("NOUN", "PROPN"):
            return "NML"
        if tag in ("PRON", "DET") and word.is_wh:
            return "WHNP"
        counted = tag == "ADP" and "nummod" in roles  # Portuguese "dez por cento"
        if tag in NOMINAL_TAGS or (roles & DETERMINERS and relation != "amod") or counted:
            wh = any(
                self.words[c].is_wh and self.words[c].relation in DETERMINERS for c in self.children[index]
            )
            return "WHNP" if wh else "NP"
        if tag in ("VERB", "AUX"):
            return "VP"
        if tag == "ADJ" and not roles & CLAUSAL:
            governed = relation in ("nmod", "obl") and "case" in roles and len(roles) > 1
            if relation in ARGUMENTS or governed:
                return "NP"
        if relation == "prt":
            return "PRT"
        return "WHADVP" if tag == "ADV" and word.is_wh else MODIFIER_LABELS.get(tag, "ADVP")

    def _modifier_category(self, index: int) -> str:
        """Numbers, compounds and participles that modify a noun from inside its NP are not NPs or clauses."""
        word = self.words[index]
        if word.relation == "nummod" and (
            index < word.head or not self.roles[index] & (POSTMODIFIERS | DETERMINERS)
        ):
            return "QP"
        if index > word.head:
            return ""
        if word.upos in NOMINAL_TAGS and word.relation in ("compound", "amod", "det"):
            return "QP" if word.upos == "NUM" else "NML"
        if word.upos in NOMINAL_TAGS and self._is_measure(index):
            return "NML"
        return "ADJP" if word.upos == "VERB" and word.relation in ("amod", "compound", "acl") else ""

    def _is_measure(self, index: int) -> bool:
        """True of a bare nominal before a noun, as in "en kopp kaffe", unless it modifies a clause."""
        word = self.words[index]
        if word.relation not in ("nmod", "obl") or self.labels[word.head] not in NOMINAL_LABELS:
            return False
        if not self.roles[word.head] & CLAUSAL:
            return True
        later = {self.words[c].relation for c in self.children[word.head] if index < c < word.head}
        return word.relation == "nmod" and later <= {"amod", "compound"}
