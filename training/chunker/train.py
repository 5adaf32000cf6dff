"""A whole run: from gold sentences to a chunker's folder."""

import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from nestnp.core.atomic import atomic
from nestnp.core.chunks import chunks_of
from nestnp.core.errors import NestnpError
from nestnp.core.sentence import Sentence
from nestnp.core.text import check_language
from nestnp.models import config as parser
from nestnp.models.chunker.card import card_markdown
from nestnp.models.chunker.chunker import Chunker, load_chunker, read_tokens
from nestnp.models.chunker.config import CONFIG, WEIGHTS, ChunkerConfig, ChunkerSettings
from nestnp.models.chunker.labeller import Labeller
from nestnp.models.chunker.storage import to_bytes
from nestnp.models.seen import write_seen
from nestnp.training.chunker.tasks import check_types, chunk_task, pos_task
from nestnp.training.progress import PROGRESS, Event

POS_EPOCHS = 8  # at most
DEV_SCORINGS = 5  # in a run


def train_chunker(
    sentences: Iterable[Sentence],
    output: str | Path,
    settings: ChunkerSettings | None = None,
    *,
    dev: Iterable[Sentence] = (),
    data: Sequence[str] = (),
    on_progress: Callable[[Event], object] = lambda event: None,
) -> Chunker:
    """Train a chunker into the folder `output`. `data` names the corpora on its card."""
    folder, settings = Path(output), settings or ChunkerSettings()
    check_folder(folder)
    check_language(settings.language)
    held_out = [sentence for sentence in dev if sentence.known != "nothing"]
    unseen = {sentence.words for sentence in held_out}
    train = [
        sentence for sentence in sentences if sentence.known != "nothing" and sentence.words not in unseen
    ]
    if not train:
        raise NestnpError("There is no annotated sentence to train on, apart from those in the dev set.")
    chunker = fit(train, settings, held_out, on_progress)
    card = parser.Card(
        data=tuple(data),
        sentences=len(train),
        settings=settings.model_dump(exclude={"language", "description", "licence"}, exclude_none=True),
        scores=chunker.config.card.scores,
        licence=settings.licence or "that of the training data",
    )
    config = chunker.config.model_copy(update={"card": card})
    check_folder(folder)  # another run may have finished there meanwhile
    folder.mkdir(parents=True, exist_ok=True)
    files = {
        WEIGHTS: to_bytes({"chunks": chunker.chunks} | ({"pos": chunker.pos} if chunker.pos else {})),
        parser.CARD: card_markdown(folder.resolve().name, config).encode(),
        CONFIG: config.model_dump_json(indent=2).encode() + b"\n",
    }
    write_seen(folder, train)
    for name, content in files.items():
        with atomic(folder / name) as draft:
            draft.write_bytes(content)
    return load_chunker(folder)


def check_folder(folder: Path) -> None:
    if (folder / CONFIG).exists() or (folder / parser.CONFIG).exists():
        raise NestnpError(
            f"{folder} already holds a model, which is never overwritten. Choose a new --output."
        )
    if folder.exists() and any(path.name != PROGRESS and path.name[0] != "." for path in folder.iterdir()):
        raise NestnpError(f"{folder} is not empty. Choose a new --output.")


def fit(
    sentences: Sequence[Sentence],
    settings: ChunkerSettings,
    dev: Sequence[Sentence] = (),
    on_progress: Callable[[Event], object] = lambda event: None,
) -> Chunker:
    """Train in memory. If some of the gold marks NPs alone, only NP chunks are learnt."""
    started = time.monotonic()
    nps_only = any(sentence.known == "nps" for sentence in sentences)
    chunks = [[c for c in chunks_of(sentence) if c.label == "NP" or not nps_only] for sentence in sentences]
    types = tuple(sorted({chunk.label for each in chunks for chunk in each}))
    check_types(types)
    pos_epochs = min(POS_EPOCHS, settings.epochs)

    def report(passes: int, loss: float | None = None, scores: dict[str, float] | None = None) -> None:
        done, epoch = passes / (pos_epochs + settings.epochs), max(0, passes - pos_epochs)
        on_progress(Event(done, epoch, time.monotonic() - started, loss, scores))

    pos = _fit_pos(sentences, settings, pos_epochs, report)
    perceptron = chunk_task(read_tokens(sentences, pos), chunks, settings)
    config = ChunkerConfig(language=settings.language, description=settings.description, types=types)
    scores: dict[str, float] = {}
    for epoch in range(1, settings.epochs + 1):
        loss, scores = perceptron.epoch(), {}
        if epoch == settings.epochs or (dev and epoch % max(1, settings.epochs // DEV_SCORINGS) == 0):
            chunker = Chunker(perceptron.averaged().pruned(settings.most_weights), pos, config, "chunker")
            scores = {"chunks": chunker.evaluate(dev).overall.f1} if dev else {}
        report(pos_epochs + epoch, loss, scores or None)
    chunker.config = config.model_copy(update={"card": parser.Card(scores=scores)})
    return chunker


def _fit_pos(
    sentences: Sequence[Sentence], settings: ChunkerSettings, epochs: int, report: Callable[[int], None]
) -> Labeller | None:
    if not (perceptron := pos_task(sentences, settings.seed)):
        return None
    for epoch in range(1, epochs + 1):
        perceptron.epoch()
        report(epoch)
    return perceptron.averaged().pruned(settings.most_weights)
