"""From a dependency tree to Penn-like phrases.

Each word grows outward through layers (NP, PP, VP, S and so on), and each dependent joins one of them.
"""

from collections.abc import Sequence
from enum import IntEnum
from itertools import groupby

from nestnp.core.dependencies import Word, normalise
from nestnp.core.dependency_categories import (
    CLAUSAL,
    DETERMINERS,
    NOMINAL_LABELS,
    PARTS,
    POSTMODIFIERS,
    SUBJECTS,
    CategorisedTree,
)
from nestnp.core.sentence import Phrase, Span


class Layer(IntEnum):
    """Innermost first. A coordination follows the layer that it coordinates."""

    BASE = 0
    MODIFIED = 2
    SHARED = 4
    PREPOSITION = 6
    PREDICATE = 8
    AUXILIARY = 10
    CLAUSE = 12
    MARKED = 14


PREMODIFIERS = DETERMINERS | PARTS | {"amod", "compound", "nummod"}
PERIPHERAL = frozenset({"parataxis", "discourse", "vocative", "dislocated", "reparandum"})
CLOSERS = {"(": ")", "[": "]", "{": "}", "«": "»", "»": "«»", "“": "”", "”": "”", "„": "“”", "‘": "’"}
CLOSERS |= {'"': '"', "'": "'"}


def to_phrases(words: Sequence[Word]) -> list[Phrase]:
    """A full tree with one root phrase, outermost first. The heads must be free of cycles."""
    return _Conversion(normalise(words)).phrases()


class _Conversion(CategorisedTree):
    def __init__(self, words: list[Word]) -> None:
        super().__init__(words)
        # Spans count only the words in `order`, so punctuation at a phrase's edge falls outside it.
        self.positions = sorted(self.order)
        self.spans = {word: (rank, rank + 1) for rank, word in enumerate(self.positions)}
        self.built: list[tuple[Span, str]] = []  # innermost first

    def phrases(self) -> list[Phrase]:
        for word in reversed(self.order):
            self._project(word, *self._adjacent_children(word))
        pairs = _paired_marks(self.words)
        phrases = [Phrase(*self._with_marks(span, pairs), label) for span, label in reversed(self.built)]
        whole = 0, len(self.words)
        if phrases and phrases[0].label in ("S", "SBAR", "FRAG"):
            phrases[0] = Phrase(*whole, phrases[0].label)
        elif not phrases or phrases[0].span != whole:
            phrases.insert(0, Phrase(*whole, "FRAG"))
        return phrases

    def _adjacent_children(self, head: int) -> tuple[list[int], list[int]]:
        """Its dependents to the left and right, nearest first. Those beyond a gap move up to its head."""
        children = sorted(self.children[head])
        left, right = [], []
        start, end = self.spans[head]
        for child in reversed(children):
            if self.spans[child][1] == start:
                left.append(child)
                start = self.spans[child][0]
        for child in children:
            if self.spans[child][0] == end:
                right.append(child)
                end = self.spans[child][1]
        for child in set(children).difference(left, right):
            self.words[child].relation = "dep"
            self.children[self.words[head].head].append(child)
        return left, right

    def _project(self, head: int, left: list[int], right: list[int]) -> None:
        label, relation = self.labels[head], self.words[head].relation
        predicate = label == "VP" or bool(self.roles[head] & CLAUSAL)
        joining: list[tuple[int, int]] = []
        for side in (left, right):
            reached = 0
            for child in side:
                layer = self._layer(head, child, predicate)
                if reached == Layer.MODIFIED + 1 and layer < reached:
                    layer = Layer.SHARED
                reached = max(reached, layer)
                joining.append((reached, child))
        layers = {
            layer: [child for _, child in group] for layer, group in groupby(sorted(joining), lambda j: j[0])
        }
        if label == "VP":
            layers.setdefault(Layer.PREDICATE, [])
        elif Layer.BASE in layers or self._is_phrase_alone(head, layers):
            layers.setdefault(Layer.BASE, [])
        reduced = relation == "conj" or (relation == "acl" and "mark" not in self.roles[head])
        if predicate and (not reduced or self.roles[head] & SUBJECTS):
            layers.setdefault(Layer.CLAUSE, [])
        if self._shares_modifiers(head, layers):
            self._flatten(layers.pop(Layer.MODIFIED + 1), layers[Layer.BASE])
        for layer in sorted(layers):
            members = layers[layer]
            # Each auxiliary heads a VP of its own.
            for group in ([m] for m in reversed(members)) if layer == Layer.AUXILIARY else [members]:
                spans = [self.spans[head], *(self.spans[member] for member in group)]
                self.spans[head] = min(spans)[0], max(spans)[1]
                if name := self._label(head, layer, group, predicate):
                    self.built.append((self.spans[head], name))

    def _layer(self, head: int, child: int, predicate: bool) -> int:
        word, label, before = self.words[child], self.labels[head], child < head
        relation = word.relation
        if relation in PARTS:
            return Layer.PREDICATE if label == "VP" else Layer.BASE
        if relation == "conj" and not before:
            return self._coordinated_layer(head, child, predicate) + 1
        if relation == "case" and not before and self.words[head].relation == "poss":
            return Layer.MODIFIED if "conj" in self.roles[head] else Layer.BASE
        if label != "VP" and (relation == "case" or (relation == "mark" and not predicate)):
            return Layer.PREPOSITION
        if label != "VP" and (inner := self._inner_layer(head, child, predicate)) is not None:
            return inner
        if relation in ("mark", "case") and word.upos != "PART":
            return Layer.MARKED if before else Layer.PREDICATE
        if relation in ("aux", "mark") and before:
            return Layer.AUXILIARY
        if before and self.words[head].relation != "root" and self._is_wh_phrase(child):
            return Layer.MARKED
        if relation in SUBJECTS or relation in PERIPHERAL or not predicate:
            return Layer.CLAUSE
        if not before or relation == "cop":
            return Layer.PREDICATE
        follows_verb = any(
            c < child and self.words[c].relation in ("cop", "aux") for c in self.children[head]
        )
        return Layer.PREDICATE if follows_verb else Layer.CLAUSE

    def _inner_layer(self, head: int, child: int, predicate: bool) -> Layer | None:
        """The layer of a dependent that belongs in the head's own NP, ADJP or ADVP."""
        word = self.words[child]
        if word.relation in CLAUSAL or word.relation in ("mark", "expl"):
            return None
        if self.labels[head] in NOMINAL_LABELS:
            if child > head:
                return self._postmodifier_layer(head, child, predicate)
            return Layer.BASE if self._is_premodifier(head, child, predicate) else None
        if word.relation in PERIPHERAL or (predicate and word.relation == "advcl"):
            return None
        if predicate and child < head and word.relation not in PREMODIFIERS:
            return Layer.BASE if child == head - 1 and word.upos != "PART" else None
        return Layer.BASE

    def _is_premodifier(self, head: int, child: int, predicate: bool) -> bool:
        word = self.words[child]
        if word.relation in PREMODIFIERS or self.labels[child] == "NML":
            return True
        for sibling in sorted((c for c in self.children[head] if c < child), reverse=True):
            if self.words[sibling].relation in CLAUSAL:
                break
            if self.words[sibling].relation in ("det", "poss", "case"):
                return True
        if predicate or word.relation in PERIPHERAL or "case" in self.roles[child]:
            return False
        if word.relation != "advmod":
            return True
        # "only women", but not "and also women", "not women" or "finally, women"
        set_off = self.words[child + 1].relation == "punct"
        return word.upos == "ADV" and not set_off and self.words[head].relation != "conj"

    def _postmodifier_layer(self, head: int, child: int, predicate: bool) -> Layer | None:
        word, roles = self.words[child], self.roles[child] - PARTS
        before = self.words[self.positions[self.spans[child][0]] - 1].form
        if self.labels[child] == "QP" or (
            word.relation == "dep" and word.upos == "NUM" and child == head + 1
        ):
            return Layer.BASE
        if word.relation in PREMODIFIERS or (word.relation == "acl" and word.upos == "ADJ"):
            return Layer.MODIFIED if roles or before in (",", "(") else Layer.BASE
        if word.relation in POSTMODIFIERS:
            return Layer.MODIFIED
        if word.relation == "parataxis" and not predicate:
            glosses = before in ("(", "[") or (self.labels[child] == "NP" and not roles & CLAUSAL)
            return Layer.MODIFIED if glosses else None
        return None if predicate or word.relation in PERIPHERAL else Layer.MODIFIED

    def _coordinated_layer(self, head: int, conjunct: int, predicate: bool) -> Layer:
        """Conjuncts share whatever only the first of them has: a preposition, an auxiliary, a subject."""
        roles = self.roles[conjunct]
        if roles & SUBJECTS:
            return Layer.MARKED if "mark" in roles else Layer.CLAUSE
        if self.labels[head] == "VP" or self.labels[conjunct] == "VP" or roles & CLAUSAL:
            if not predicate:
                return Layer.MODIFIED if self.labels[head] == "ADJP" else Layer.CLAUSE
            if "mark" in roles and not self.roles[head] & SUBJECTS:
                return Layer.MARKED
            finite = "aux" in roles or "VerbForm=Fin" in self.words[conjunct].features
            return Layer.AUXILIARY if finite else Layer.PREDICATE
        return Layer.PREPOSITION if roles & {"case", "mark"} else Layer.MODIFIED

    def _is_wh_phrase(self, word: int) -> bool:
        return self.labels[word].startswith("WH") and not self.roles[word] & CLAUSAL

    def _is_phrase_alone(self, head: int, layers: dict[int, list[int]]) -> bool:
        """A single word is a phrase unless it is a function word, or a bare modifier in another phrase."""
        label, word = self.labels[head], self.words[head]
        if label in ("", "NML", "QP") or (word.relation in PREMODIFIERS - {"poss"} and not layers):
            return False
        if label in ("NP", "WHNP"):
            return True
        if word.relation == "conj" or Layer.MODIFIED + 1 in layers:
            return False
        return word.relation != "advmod" or (word.upos != "PART" and self.labels[word.head] == "VP")

    def _shares_modifiers(self, head: int, layers: dict[int, list[int]]) -> bool:
        """True of "Alice and Ben" and "the cats and dogs", which treebanks leave flat."""
        conjuncts = layers.get(Layer.MODIFIED + 1)
        if not conjuncts or Layer.MODIFIED in layers or Layer.BASE not in layers or self.labels[head] != "NP":
            return False
        if any(self.roles[conjunct] or self.words[conjunct].upos != "NOUN" for conjunct in conjuncts):
            return False
        return bool(self.roles[head] & {"det", "poss", "amod"})

    def _flatten(self, conjuncts: list[int], base: list[int]) -> None:
        spans = {self.spans[conjunct] for conjunct in conjuncts}
        self.built = [(span, label) for span, label in self.built if span not in spans]
        base.extend(conjuncts)

    def _label(self, head: int, layer: int, members: list[int], predicate: bool) -> str:
        if layer < Layer.PREPOSITION:
            free_relative = self.labels[head] == "WHNP" and layer > Layer.BASE and "relcl" in self.roles[head]
            return "SBAR" if free_relative else self.labels[head]
        if layer < Layer.PREDICATE:
            return "WHPP" if self.labels[head] == "WHNP" else "PP"
        if layer < Layer.CLAUSE:
            return "VP"
        if layer < Layer.MARKED:
            return "S" if predicate else "FRAG" if self.words[head].relation == "root" else ""
        finite = self.roles[head] & (SUBJECTS | {"aux"}) or "VerbForm=Fin" in self.words[head].features
        return "SBAR" if finite or any(map(self._is_wh_phrase, members)) else "PP"

    def _with_marks(self, span: Span, pairs: list[Span]) -> Span:
        """The span in words, widened over the bracket or quote that pairs with one inside it."""
        first, last = span[0], span[1] - 1
        start, end = self.positions[first], self.positions[last] + 1
        before = self.positions[first - 1] if first else -1
        after = self.positions[last + 1] if last + 1 < len(self.positions) else len(self.words)
        for opener, closer in pairs:
            if start <= opener < end <= closer < after:
                end = closer + 1
            elif before < opener < start <= closer < end:
                start = opener
        return start, end


def _paired_marks(words: Sequence[Word]) -> list[Span]:
    """Where each pair of brackets or quotes opens and closes. Pairs nest."""
    pairs: list[Span] = []
    opened: list[int] = []
    for index, word in enumerate(words):
        if word.relation != "punct" or len(word.form) != 1:
            continue
        if closed := [opener for opener in opened if word.form in CLOSERS[words[opener].form]]:
            pairs.append((closed[-1], index))
            del opened[opened.index(closed[-1]) :]
        elif word.form in CLOSERS:
            opened.append(index)
    return pairs
