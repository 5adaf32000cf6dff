"""Plain text in the workspace: its sentences are stored at once, and parsed afterwards.

Each batch of trees is saved as it is made. So progress is `Corpus.unparsed`, and a parse that was stopped
or killed goes on where it was.
"""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from threading import Event, Lock, Thread

from nestnp.core.batches import batched
from nestnp.core.errors import NestnpError
from nestnp.core.formats.texts import Text
from nestnp.core.sentence import Sentence
from nestnp.core.text import Input, split_text
from nestnp.core.workspace.database import reading
from nestnp.core.workspace.entries import get_entries, save_parses
from nestnp.core.workspace.predictions import Model

BATCH = 64


@dataclass
class Parsing:
    """A parse in the background of this process."""

    thread: Thread | None = None
    stop: Event = field(default_factory=Event)
    error: str = ""

    @property
    def running(self) -> bool:
        return self.thread is not None and self.thread.is_alive()


_parsings: dict[int, Parsing] = {}
_starting = Lock()


def text_sentences(texts: Iterable[Text], language: str, input: Input = "text") -> Iterator[Sentence]:
    for text in texts:
        for sentence in split_text(text.blocks, language, input, text.name):
            yield replace(sentence, document=text.document)


def parse_corpus(model: Model, corpus: int) -> Iterator[int]:
    """Give a tree to each sentence that has none. Yields the size of each saved batch."""
    sql = "SELECT id FROM sentences WHERE corpus = ? AND position >= 0 AND state = 'text' ORDER BY position"
    with reading() as db:
        ids = [id for (id,) in db.execute(sql, (corpus,))]
    for batch in batched(ids, BATCH):
        entries = [entry for entry in get_entries(batch) if entry.state == "text"]  # some may be gone or done
        save_parses(zip(entries, model.stream(entry.sentence for entry in entries), strict=True))
        yield len(batch)


def parsing_of(corpus: int) -> Parsing:
    return _parsings.get(corpus) or Parsing()


def start_parsing(model: Model, corpus: int) -> Parsing:
    """Parse in a thread that outlives its caller, unless one is at it already."""
    with _starting:
        if not parsing_of(corpus).running:
            parsing = Parsing()
            parsing.thread = Thread(target=_work, args=(model, corpus, parsing), daemon=True)
            parsing.thread.start()
            _parsings[corpus] = parsing
        return _parsings[corpus]


def _work(model: Model, corpus: int, parsing: Parsing) -> None:
    try:
        for _ in parse_corpus(model, corpus):
            if parsing.stop.is_set():
                return
    except (NestnpError, OSError) as error:
        parsing.error = str(error)
    except Exception as error:  # nobody else would hear of it
        logging.getLogger("nestnp").exception("Parsing failed")
        parsing.error = f"Parsing failed with {type(error).__name__}. The terminal has the details."
