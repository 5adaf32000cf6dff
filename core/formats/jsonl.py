"""One JSON record for each sentence. Nothing is lost."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

from nestnp.core import limits
from nestnp.core.errors import InputError, InvalidSentence
from nestnp.core.formats.json_items import json_items
from nestnp.core.formats.notices import count
from nestnp.core.formats.tree_blocks import is_comment
from nestnp.core.sentence import TAGS, Phrase, Sentence, Source, Span, Step

# Keys that are left out when they have these values.
OPTIONAL = {
    "tags": (),
    "heads": (),
    "document": "",
    "genre": "",
    "start": 0,
    "model": "",
    "nouns_known": True,
}


def to_record(sentence: Sentence, steps: bool = True) -> dict[str, Any]:
    record: dict[str, Any] = {
        "id": sentence.id,
        "text": sentence.text,
        "words": list(sentence.words),
        "offsets": [list(span) for span in sentence.offsets],
        "nouns": list(sentence.nouns),
        "phrases": [_phrase_record(phrase) for phrase in sentence.phrases],
    }
    for key, default in OPTIONAL.items():
        if (value := getattr(sentence, key)) != default:
            record[key] = list(value) if isinstance(value, tuple) else value
    if sentence.np_labels != {"NP"}:
        record["np_labels"] = sorted(sentence.np_labels)
    if sentence.source:
        record["source"] = sentence.source._asdict()
    if sentence.known != "tree" or _is_nps_only(record):
        record["known"] = sentence.known
    if steps:
        record["steps"] = [_step_record(step) for step in sentence.steps]
    return record


def _phrase_record(phrase: Phrase) -> dict[str, Any]:
    start, end, label, confidence = phrase
    record = {"start": start, "end": end, "label": label}
    return record if confidence is None else record | {"confidence": float(confidence)}


def _step_record(step: Step) -> dict[str, Any]:
    record: dict[str, Any] = {"segments": [list(span) for span in step.segments], "pipes": list(step.pipes)}
    if step.probabilities is not None:
        record["probabilities"] = [
            dict(zip(TAGS, map(float, row), strict=True)) for row in step.probabilities
        ]
    if step.probabilities is not None or step.forced:
        record["forced"] = step.forced
    return record


def from_record(record: dict[str, Any]) -> Sentence:
    """The sentence of a well-formed record. `read` checks the records of files first."""
    fields: dict[str, Any] = {key: record[key] for key in OPTIONAL if key in record}
    implied = "nothing" if "phrases" not in record else "nps" if _is_nps_only(record) else "tree"
    fields["heads"] = tuple(record.get("heads", ()))
    fields["known"] = record.get("known", implied)
    fields.setdefault("nouns_known", "nouns" in record)
    return Sentence(
        words=record["words"],
        phrases=tuple(
            Phrase(p["start"], p["end"], p["label"], p.get("confidence")) for p in record.get("phrases", ())
        ),
        nouns=record.get("nouns", ()),
        text=record.get("text", ""),
        offsets=tuple(map(tuple, record.get("offsets", ()))),
        id=str(record.get("id", 1)),
        steps=tuple(map(_step, record.get("steps", ()))),
        np_labels=frozenset(record.get("np_labels", ["NP"])),
        source=Source(**record["source"]) if "source" in record else None,
        **fields,
    )


def _is_nps_only(record: dict[str, Any]) -> bool:
    """A record that lists NPs, with no root over them, is taken to say nothing of other phrases."""
    whole = (0, len(record["words"]))
    nps = all(p["label"] == "NP" and (p["start"], p["end"]) != whole for p in record["phrases"])
    return nps and whole[1] > 1 and not record.get("steps")


def _step(record: dict[str, Any]) -> Step:
    rows = record.get("probabilities")
    probabilities = None if rows is None else tuple(tuple(row[tag] for tag in TAGS) for row in rows)
    return Step(
        tuple(map(tuple, record["segments"])),
        tuple(record["pipes"]),
        probabilities,
        record.get("forced", False),
    )


def read(lines: Iterable[str], file: str) -> Iterator[Sentence | InputError | str]:
    from nestnp.core.formats.records import checked

    stale = 0
    for number, (line, text) in enumerate(_records(lines, file), 1):
        try:
            sentence = from_record({"id": number} | checked(text, "jsonl"))
            _check(sentence)
        except InvalidSentence as error:
            yield InputError(str(error), file, line)
            continue
        if sentence.steps and not _steps_fit(sentence):
            sentence, stale = replace(sentence, steps=()), stale + 1
        yield sentence
    if stale:
        problem = f"left out the steps of {count(stale, 'sentence')}, which build other phrases."
        yield f"{file or 'The input'}: {problem}"


def _records(lines: Iterable[str], file: str) -> Iterator[tuple[int, str]]:
    """Each record and its line. Records may also be indented over many lines, or stand in a list."""
    rows = enumerate(lines, 1)
    rest = ((number, line) for number, line in rows if line.strip() and not is_comment(line))
    for number, first in rest:
        if first.lstrip().startswith("[") or first.rstrip().endswith(("{", ",")):
            whole = chain([""] * (number - 1), [first], (line for _, line in rows))
            yield from ((item.line, item.text) for item in json_items(whole, file))
        else:
            yield from chain([(number, first)], rest)


def _check(sentence: Sentence) -> None:
    limits.check_length(length := len(sentence.words))
    limits.check_phrases(sentence.phrases)
    if any(a[0] > b[0] or a[1] > b[1] for a, b in pairwise(sentence.offsets)):
        raise InvalidSentence("The words’ offsets are not in reading order.")
    if not all(-1 <= head < length for head in sentence.heads):
        raise InvalidSentence(f"A head must be a word’s index from 0 to {length - 1}, or -1.")


def _steps_fit(sentence: Sentence) -> bool:
    segments = [(word, word + 1) for word in range(len(sentence.words))]
    built: set[Span] = set()
    for step in sentence.steps:
        rows = step.pipes if step.probabilities is None else step.probabilities
        if list(step.segments) != segments or not len(rows) == len(step.pipes) == len(segments) - 1:
            return False
        built.update(span for span, _ in step.merges())
        kept = [start for (start, _), tag in zip(segments[1:], step.pipes, strict=True) if tag == "D"]
        segments = list(pairwise([0, *kept, len(sentence.words)]))
    return built == sentence.merges.keys()


def write(sentences: Iterable[Sentence], steps: bool = False) -> Iterator[str]:
    for sentence in sentences:
        yield json.dumps(to_record(sentence, steps), ensure_ascii=False) + "\n"
