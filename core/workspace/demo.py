"""The demo treebank, so that every page has something to show on the first visit."""

from contextlib import suppress
from pathlib import Path

from nestnp.core.formats import read_corpus
from nestnp.core.sentence import Sentence
from nestnp.core.workspace.corpora import NameTaken, add_corpus
from nestnp.core.workspace.database import reading, transaction

NAME = "Demo"
CREDIT = "Model-labelled: a language model wrote these sentences and trees for nestnp. MIT licence."
FOLDER = Path(__file__).parent / "data" / "demo"


def demo_sentences() -> list[Sentence]:
    return list(read_corpus(FOLDER))


def ensure_demo() -> None:
    """Add the demo, once: someone who deletes it does not get it back unasked."""
    with reading() as db:
        if db.execute("SELECT 1 FROM settings WHERE key = 'demo'").fetchone():
            return
    sentences = demo_sentences()
    with transaction() as db, suppress(NameTaken):
        if db.execute("INSERT OR IGNORE INTO settings VALUES ('demo', 'added')").rowcount:
            add_corpus(NAME, sentences, credit=CREDIT)
