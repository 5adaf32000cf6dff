"""The shapes of JSON records, and a check whose message names the field."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from nestnp.core import limits
from nestnp.core.errors import InvalidSentence
from nestnp.core.sentence import Known, Tag

Probability = Annotated[float, Field(ge=0, le=1.001)]
Count = Annotated[int, Field(ge=0, lt=1 << 53)]


def _label(label: str) -> str:
    return "NP" if label.strip().upper() == "NP" else label


class PhraseRecord(TypedDict):
    start: Count
    end: Count
    label: Annotated[str, AfterValidator(_label)]
    confidence: NotRequired[Probability | None]


class Probabilities(TypedDict):
    NP: Probability
    R: Probability
    D: Probability


class StepRecord(TypedDict):
    segments: list[tuple[int, int]]
    pipes: list[Tag]
    probabilities: NotRequired[list[Probabilities] | None]
    forced: NotRequired[bool]


class SourceRecord(TypedDict):
    format: str
    text: str


class SentenceRecord(TypedDict):
    words: list[str]
    id: NotRequired[str | int]
    text: NotRequired[str]
    offsets: NotRequired[list[tuple[Count, Count]]]
    nouns: NotRequired[list[Count]]
    phrases: NotRequired[list[PhraseRecord]]
    steps: NotRequired[list[StepRecord]]
    tags: NotRequired[list[str]]
    heads: NotRequired[list[int]]
    document: NotRequired[str]
    genre: NotRequired[str]
    start: NotRequired[Count]
    model: NotRequired[str]
    known: NotRequired[Known]
    nouns_known: NotRequired[bool]
    np_labels: NotRequired[list[str]]
    source: NotRequired[SourceRecord]


class OntoNotesRecord(TypedDict):
    text: str
    morphology: dict[str, list[tuple[Count, Count]]]
    syntax: dict[str, list[tuple[Count, Count]]]


ADAPTERS: dict[str, TypeAdapter[Any]] = {
    "jsonl": TypeAdapter(SentenceRecord),
    "ontonotes": TypeAdapter(OntoNotesRecord),
}


def checked(text: str, format: Literal["jsonl", "ontonotes"]) -> dict[str, Any]:
    if len(text) > limits.MAX_RECORD_CHARACTERS:
        raise InvalidSentence(f"This record is longer than {limits.MAX_RECORD_CHARACTERS:,} characters.")
    try:
        return ADAPTERS[format].validate_json(text, strict=True)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        place = ".".join(map(str, first["loc"]))[:80]
        if first["type"] == "missing":
            raise InvalidSentence(f"The record has no “{place}”. Add it.") from None
        problem = first["msg"].replace("line 1 column", "column")
        raise InvalidSentence(f"In “{place}”: {problem}." if place else f"{problem}.") from None
