"""What a reader or writer has to tell the user, short of an error."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from nestnp.core.sentence import Sentence

OnNotice = Callable[[str], object] | None  # None logs a warning
MOST_LISTED = 50
# Formats with no place to say who made a tree, and those with none to say how complete it is.
NO_MODEL = {"brackets", "iob2"}
NO_EXTENT = {"brackets": ("nothing", "minimal"), "iob2": ("nothing",)}


def notify(on_notice: OnNotice, message: str) -> None:
    (on_notice or logging.getLogger("nestnp").warning)(message)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def report_ignored(files: Sequence[str], place: str, on_notice: OnNotice) -> None:
    if files:
        names = ", ".join(file.removeprefix(place + "/") for file in files[:MOST_LISTED])
        more = f" and {len(files) - MOST_LISTED:,} more" if len(files) > MOST_LISTED else ""
        notify(on_notice, f"{place}: ignored {count(len(files), 'file')}: {names}{more}")


def as_gold(sentences: Iterable[Sentence], on_notice: OnNotice = None) -> Iterator[Sentence]:
    """Passes sentences on, and says so if a model made any of them."""
    models: Counter[str] = Counter()
    for sentence in sentences:
        if sentence.model:
            models[sentence.model] += 1
        yield sentence
    for model, number in models.items():
        notify(on_notice, f"Not gold: the model “{model}” made {count(number, 'tree')} that nobody accepted.")


def with_losses(sentences: Iterable[Sentence], format: str, on_notice: OnNotice) -> Iterator[Sentence]:
    """Passes sentences on, and says so if the format would make them look better than they are."""
    parsed = partial = 0
    for sentence in sentences:
        parsed += bool(sentence.model) and format in NO_MODEL
        partial += sentence.known in NO_EXTENT.get(format, ())
        yield sentence
    for number, what in [(parsed, "unaccepted model output"), (partial, "missing or partial annotation")]:
        if number:
            problem = (
                f"{format} cannot mark {what} ({count(number, 'sentence')}), which would read back as gold."
            )
            notify(on_notice, f"{problem} jsonl, penn, conllu and brat keep the mark.")
