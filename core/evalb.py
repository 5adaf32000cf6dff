"""EVALB's bracket matching, on normalised trees."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from nestnp.core.errors import InputError
from nestnp.core.sentence import Sentence, Span

# The Penn tags of punctuation, for gold that has no parts of speech.
PUNCTUATION_TAGS = {
    word: tag
    for tag, words in {",": ",", ".": ". ? !", ":": ": ; -- - ... — – …", "''": "'' `` ` \" “ ” ‘"}.items()
    for word in words.split()
}
# How many values each keyword takes. The last five do not bear on precision or recall.
KEYWORDS = {"LABELED": 1, "DELETE_LABEL": 1, "EQ_LABEL": 2, "EQ_WORD": 2} | dict.fromkeys(
    ["DEBUG", "MAX_ERROR", "CUTOFF_LEN", "DELETE_LABEL_FOR_LENGTH", "QUOTE_LABEL"], 1
)


@dataclass(frozen=True)
class Parameters:
    """What an EVALB parameter file says about scoring."""

    labelled: bool = True
    deleted: frozenset[str] = frozenset()  # phrase labels, and the tags of words
    equal_labels: frozenset[frozenset[str]] = frozenset()
    equal_words: frozenset[frozenset[str]] = frozenset()

    def same_label(self, first: str, second: str) -> bool:
        return first == second or not self.labelled or frozenset((first, second)) in self.equal_labels

    def same_word(self, first: str | None, second: str | None) -> bool:
        return first == second or frozenset((first, second)) in self.equal_words


COLLINS = Parameters(
    deleted=frozenset({"TOP", "-NONE-", ",", ":", "``", "''", "."}),
    equal_labels=frozenset({frozenset({"ADVP", "PRT"})}),
)


def read_parameters(text: str, file: str = "") -> Parameters:
    """Read the text of a `.prm` file."""
    values = defaultdict(list)
    for number, line in enumerate(text.splitlines(), 1):
        keyword, *rest = line.split() or ["#"]
        if keyword.startswith("#"):
            continue
        if keyword not in KEYWORDS:
            problem = f"“{keyword[:40]}” is not an EVALB parameter. Use one of {', '.join(KEYWORDS)}."
            raise InputError(problem, file, number)
        if len(rest) != KEYWORDS[keyword] or (keyword == "LABELED" and rest[0] not in ("0", "1")):
            wanted = "0 or 1" if keyword == "LABELED" else ("one value", "two values")[KEYWORDS[keyword] - 1]
            raise InputError(f"{keyword} takes {wanted}.", file, number)
        values[keyword].append(rest)
    return Parameters(
        labelled=values["LABELED"][-1:] != [["0"]],
        deleted=frozenset(label for (label,) in values["DELETE_LABEL"]),
        equal_labels=frozenset(map(frozenset, values["EQ_LABEL"])),
        equal_words=frozenset(map(frozenset, values["EQ_WORD"])),
    )


def count_brackets(
    gold: Sentence, predicted: Sentence, parameters: Parameters = COLLINS
) -> tuple[int, int, int]:
    """The numbers of matched, gold and predicted brackets.

    The gold's tags alone decide which words are deleted, so both trees are always scored over the same
    words. EVALB itself skips a pair whose tags disagree about that.
    """
    tags = zip(gold.words, gold.tags or [""] * len(gold.words), strict=True)
    kept = ((tag or PUNCTUATION_TAGS.get(word)) not in parameters.deleted for word, tag in tags)
    places = list(accumulate(kept, initial=0))
    wanted, found = (list(_brackets(side, places, parameters)) for side in (gold, predicted))
    unmatched = defaultdict(list)
    for span, label in found:
        unmatched[span].append(label)
    matched = 0
    for span, label in wanted:
        if twin := next((other for other in unmatched[span] if parameters.same_label(label, other)), None):
            unmatched[span].remove(twin)
            matched += 1
    return matched, len(wanted), len(found)


def _brackets(sentence: Sentence, places: list[int], parameters: Parameters) -> Iterator[tuple[Span, str]]:
    for start, end, label, _ in sentence.phrases:
        if places[start] < places[end] and label not in parameters.deleted:
            yield (places[start], places[end]), label
