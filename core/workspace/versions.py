"""Other people's versions of a corpus's sentences, to measure agreement and to adjudicate."""

from collections.abc import Iterable
from typing import NamedTuple

from nestnp.core.annotation.agreement import Agreement, Pairing, agree, agreement
from nestnp.core.errors import NestnpError
from nestnp.core.sentence import Sentence
from nestnp.core.workspace.codec import decode, encode
from nestnp.core.workspace.database import reading, transaction
from nestnp.core.workspace.entries import Entry, get_entries, list_entries, state_of

IN_CORPUS = "versions CROSS JOIN sentences s ON s.id = sentence WHERE corpus = ? AND position >= 0"


class Imported(NamedTuple):
    paired: int
    unreviewed: int  # model output or plain text, which is nobody's version
    unpaired: list[Sentence]  # no sentence of the corpus has their words


class Comparison(NamedTuple):
    author: str
    sentences: int
    open: int  # those that wait for a decision
    agreement: Agreement


def import_versions(corpus: int, author: str, sentences: Iterable[Sentence]) -> Imported:
    """Keep these as the author's versions. The corpus's own trees do not change."""
    if not 0 < len(author := author.strip()) <= 100:
        raise NestnpError("Give the annotator a name of 1 to 100 characters.")
    given = list(sentences)
    gold = [sentence for sentence in given if state_of(sentence) == "gold"]
    if not gold:
        raise NestnpError("The file has no accepted trees. Ask for an export of the gold sentences.")
    pairing = Pairing(gold)
    entries = [entry for entry in list_entries(corpus) if pairing.has(entry.sentence)]
    pairs = [(entries[n], other) for n, other in pairing.pair([entry.sentence for entry in entries]).items()]
    if not pairs:
        raise NestnpError(
            "None of the file's sentences is in this corpus. Choose the corpus that it came from."
        )
    rows = [
        (entry.id, author, 0 if own and agree(own, other) else None, encode(other), own and encode(own))
        for entry, other in pairs
        for own in [entry.gold]
    ]
    with transaction() as db:  # a tree that is sent again stays settled
        db.executemany(
            """INSERT INTO versions VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (sentence, author)
            DO UPDATE SET (settled, tree, own) = (?3, ?4, ?5) WHERE tree != ?4""",
            rows,
        )
    return Imported(len(pairs), len(given) - len(gold), list(pairing.unpaired()))


def open_versions(entry: Entry) -> dict[str, Sentence]:
    """The versions that wait for a decision, by author."""
    sql = "SELECT author, tree FROM versions WHERE sentence = ? AND settled IS NULL ORDER BY author"
    with reading() as db:
        found = {author: decode(tree) for author, tree in db.execute(sql, (entry.id,))}
    return {author: tree for author, tree in found.items() if tree.words == entry.sentence.words}


def settle(entry: int, change: int) -> None:
    with transaction() as db:
        db.execute("UPDATE versions SET settled = ? WHERE sentence = ? AND settled IS NULL", (change, entry))


def reopen(entry: int, change: int) -> None:
    with transaction() as db:
        db.execute("UPDATE versions SET settled = NULL WHERE sentence = ? AND settled = ?", (entry, change))


def authors(corpus: int) -> list[str]:
    with reading() as db:
        return [
            name for (name,) in db.execute(f"SELECT DISTINCT author FROM {IN_CORPUS} ORDER BY 1", (corpus,))
        ]


def compare(corpus: int, author: str) -> Comparison:
    """Agreement with the corpus's gold as it stood at the import, so that adjudicating does not raise it.
    A sentence that had none then counts once it is accepted."""
    with reading() as db:
        sql = f"SELECT sentence, settled, tree, own FROM {IN_CORPUS} AND author = ?"
        rows = db.execute(sql, (corpus, author)).fetchall()
    later = {entry.id: entry.gold for entry in get_entries([row[0] for row in rows if not row[3]])}
    pairs = [(decode(own) if own else later.get(id), decode(tree)) for id, _, tree, own in rows]
    both = [(mine, theirs) for mine, theirs in pairs if mine and mine.words == theirs.words]
    return Comparison(author, len(rows), sum(row[1] is None for row in rows), agreement(both))


def remove_versions(corpus: int, author: str) -> None:
    sql = "DELETE FROM versions WHERE author = ? AND sentence IN (SELECT id FROM sentences WHERE corpus = ?)"
    with transaction() as db:
        db.execute(sql, (author, corpus))
