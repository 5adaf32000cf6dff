"""Running text to sentences of words, with offsets. spaCy's rules find both."""

import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from nestnp.core.contractions import split_contractions
from nestnp.core.errors import InputError, NestnpError
from nestnp.core.limits import check_length
from nestnp.core.sentence import Sentence, Span

if TYPE_CHECKING:
    from spacy.language import Language

# Running text; a sentence on each line; or a sentence on each line, with spaces between its words.
Input = Literal["text", "lines", "tokens"]
Word = tuple[str, Span]

BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r|\u2029")
OPENERS = frozenset("\"'([{")
STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')
# Those of scholarly writing, after which spaCy would end the sentence.
ABBREVIATIONS = "Fig. Figs. Eq. Eqs. Ref. Vol. vol. al. approx. ca. cf. pp.".split()  # noqa: SIM905
# spaCy never ends a sentence after these, but before one of the words below their full stop does.
MAY_END = re.compile(r"[A-Z]\.|[ap]\.m\.|([A-Z]\.){2,}|(Inc|Ltd|Co|Corp|Jr|al)\.")
STARTS = re.compile(
    r"The|This|That|These|Those|There|Then|He|She|It|We|You|They|His|Her|Its|Our|Their|But|However|In|When"
)
BYTE_ORDER_MARK = "\ufeff"  # files that were joined with `cat` have one at each seam
CHUNK = 20_000  # characters that are split at once
MOST_WORDS_REMEMBERED = 100_000
_spacy_lock = threading.Lock()


def split_text(
    text: str | Iterable[str], language: str = "en", input: Input = "text", file: str = ""
) -> Iterator[Sentence]:
    """Sentences with no annotation. `text` may come in pieces of any size.

    A sentence's id is its line's number, or its own number in running text.
    """
    if input not in ("text", "lines", "tokens"):
        raise NestnpError(f"The input must be text, lines or tokens, not “{input}”.")
    pieces = [text] if isinstance(text, str) else text
    if input == "text":
        for number, (chunk, words, start, line) in enumerate(_running(pieces, language, file), 1):
            yield _sentence(chunk, words, start, number, language, file, line)
        return
    start = 0
    for number, row in enumerate(_lines(pieces), 1):
        if words := _line_words(row, language, input):
            yield _sentence(row, words, start, number, language if input == "lines" else None, file, number)
        start += len(row)


def _line_words(row: str, language: str, input: Input) -> list[Word]:
    row = re.sub(f"^{BYTE_ORDER_MARK}", " ", row)
    if not row.strip():
        return []
    if input == "tokens":
        return [(match[0], match.span()) for match in re.finditer(r"\S+", row, re.ASCII)]
    return [word for sentence in _split(row, language) for word in sentence]


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    """With their line ends as they are, so that offsets hold."""
    rest = ""
    for piece in pieces:
        *lines, rest = re.split(r"(?<=\n)|(?<=\r)(?=[^\n])", rest + piece)
        yield from lines
    yield rest


def check_language(language: str) -> None:
    _pipeline(language)


@lru_cache(maxsize=8)
def _pipeline(language: str) -> "Language":
    import spacy

    try:
        pipeline = spacy.blank(language)
    except ImportError as error:
        raise NestnpError(f"There is no tokeniser for “{language}”. Use a code such as en, or xx.") from error
    pipeline.add_pipe("sentencizer")
    for word in ABBREVIATIONS:
        pipeline.tokenizer.add_special_case(word, [{"ORTH": word}])  # type: ignore[union-attr]
    if language == "en":  # far more often the pronoun than an initial
        pipeline.tokenizer.add_special_case("I.", [{"ORTH": "I"}, {"ORTH": "."}])  # type: ignore[union-attr]
    # By itself spaCy would leave half of a pair in a word: "file(s" and ")".
    brackets = [*(pipeline.Defaults.infixes or ()), r"[()\[\]{}]"]
    pipeline.tokenizer.infix_finditer = spacy.util.compile_infix_regex(brackets).finditer  # type: ignore[union-attr]
    return pipeline


def _split(text: str, language: str) -> list[list[Word]]:
    """The words of each sentence. Quotes are split as straight ones, so their style changes nothing."""
    plain = re.sub(r"[\ud800-\udfff]", "?", text.translate(STRAIGHT).replace(BYTE_ORDER_MARK, " "))
    plain = re.sub(r"\S{200,}", lambda match: "x" * len(match[0]), plain)  # spaCy is quadratic in a word
    with _spacy_lock:
        pipeline = _pipeline(language)
        if len(pipeline.vocab.strings) > MOST_WORDS_REMEMBERED:  # spaCy keeps every word that it has seen
            _pipeline.cache_clear()
        document = pipeline.get_pipe("sentencizer")(pipeline.tokenizer(plain))
        tokens = [
            (token.idx, token.idx + len(token), token.is_sent_start, token.is_space) for token in document
        ]
    sentences: list[list[Word]] = []
    begins, previous = True, 0
    for start, end, sentence_start, space in tokens:
        begins = begins or bool(sentence_start)
        if space:
            continue
        if BLANK_LINE.search(text, previous, start) or not sentences:
            sentences.append([])
        elif begins and not _goes_on(text, start, previous, sentences[-1]):
            sentences.append(_take_openers(plain, sentences[-1], start))
        elif language == "en" and _ends_with_abbreviation(sentences[-1], text[start:end]):
            sentences.append([])
        sentences[-1].append((text[start:end], (start, end)))
        begins, previous = False, end
    return [words for words in sentences if words]


def _goes_on(text: str, start: int, previous: int, words: Sequence[Word]) -> bool:
    """True at "she" in `"Why?" she asked`, and at "4" in "(see sect. 4)"."""
    brackets = [word for word, _ in words[-12:] if word in "()"]
    if brackets[-1:] == ["("] and not text[start].isupper():
        return True
    return text[start].islower() and start > previous and words[-1][0].translate(STRAIGHT) in "\"')]"


def _ends_with_abbreviation(words: Sequence[Word], following: str) -> bool:
    """True at "He" in "left at 5 p.m. He ran", but not after the "A." that numbers an item."""
    return bool(len(words) > 1 and MAY_END.fullmatch(words[-1][0]) and STARTS.fullmatch(following))


def _take_openers(text: str, words: list[Word], start: int) -> list[Word]:
    """spaCy leaves an opening quote or bracket on the sentence before."""
    count = 0
    while count < len(words) and (word := words[-1 - count][1])[1] == start and text[word[0]] in OPENERS:
        count, start = count + 1, word[0]
    if not count or not text[start - 1].isspace():
        return []
    taken, words[-count:] = words[-count:], []
    return taken


def _running(pieces: Iterable[str], language: str, file: str) -> Iterator[tuple[str, list[Word], int, int]]:
    """Each sentence's chunk of text and words in it, where the chunk starts, and the sentence's line."""
    chunk, start, line = "", 0, 1
    parts = (piece[at : at + CHUNK] for piece in pieces for at in range(0, len(piece), CHUNK))
    unread = 0
    for part in _then_end(parts):
        chunk, unread = chunk + (part or ""), unread + len(part or "")
        if part is not None and unread < CHUNK:
            continue
        sentences = _split(chunk, language)
        # The last sentences may go on in the next part, so they are split again with it.
        finished = sentences if part is None else sentences[:-2]
        edges = [0, *(words[0][1][0] for words in sentences), len(chunk)]
        for words, (before, at) in zip(finished, pairwise(edges), strict=False):
            line += chunk.count("\n", before, at)
            yield chunk, words, start, line
        cut = edges[len(finished) + 1]
        line += chunk.count("\n", edges[len(finished)], cut)
        for words in sentences[len(finished) :]:
            _check(words, file, line)
        chunk, start, unread = chunk[cut:], start + cut, 0


def _then_end(parts: Iterable[str]) -> Iterator[str | None]:
    yield from parts
    yield None


def _check(words: Sequence[Word], file: str, line: int) -> None:
    try:
        check_length(len(words))
    except NestnpError as error:
        raise InputError(str(error), file, line) from error


def _sentence(
    text: str, words: list[Word], start: int, number: int, language: str | None, file: str, line: int
) -> Sentence:
    words = split_contractions(words) if language == "pt" else words
    _check(words, file, line)
    first, last = words[0][1][0], words[-1][1][1]
    return Sentence(
        words=tuple(word for word, _ in words),
        text=text[first:last],
        offsets=tuple((left - first, right - first) for _, (left, right) in words),
        id=str(number),
        start=start + first,
        known="nothing",
        nouns_known=False,
    )
