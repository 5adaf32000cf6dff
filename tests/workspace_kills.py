"""Kills a writer again and again, and checks the workspace each time. `test_workspace_faults` runs this.

It is a program of its own so that it can fork, which is a hundred times quicker than starting Python.
"""

import json
import os
import random
import signal
import sys
import time
from dataclasses import replace
from functools import partial
from itertools import count

from nestnp.core.batches import batched
from nestnp.core.formats import read_corpus
from nestnp.core.workspace import corpora
from nestnp.core.workspace.database import reading
from nestnp.core.workspace.entries import list_entries, save_gold

TREES = list(read_corpus(sys.argv[1]))[:6]
corpora.batched = partial(batched, size=2)  # an import takes several transactions, as a large one does


def write_for_ever(pipe, edited, round):
    """Acknowledges each import and edit once it has returned."""
    for number in count():
        name = f"{round}.{number}"
        os.write(pipe, f"{json.dumps(['begun', name])}\n".encode())
        if (round + number) % 2:
            corpora.add_corpus(name, TREES)
            os.write(pipe, f"{json.dumps(['added', name])}\n".encode())
        else:
            entry = next(list_entries(edited))
            revision = save_gold(entry, replace(entry.sentence, id=f"edit {entry.revision + 1}")).revision
            os.write(pipe, f"{json.dumps(['edited', revision])}\n".encode())


def kill_a_writer(edited, round, delay):
    read, write = os.pipe()
    if not (child := os.fork()):
        try:
            write_for_ever(write, edited, round)
        finally:
            os._exit(1)
    os.close(write)
    with os.fdopen(read) as lines:
        first = [lines.readline() for _ in range(1 + round % 3 * 2)]
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        return [json.loads(line) for line in [*first, *lines]]


def check(events, edited):
    stored = {corpus.name: corpus for corpus in corpora.list_corpora()}
    assert {name for kind, name in events if kind == "added"} <= set(stored)
    assert {corpus.size for corpus in stored.values()} == {len(TREES)}
    assert [entry.sentence for entry in list_entries([*stored.values()][-1].id)][1:] == TREES[1:]
    entry = next(list_entries(edited))
    acknowledged = max((number for kind, number in events if kind == "edited"), default=0)
    assert entry.revision >= acknowledged
    assert entry.revision == 0 or entry.sentence.id == f"edit {entry.revision}"
    with reading() as db:
        return db.execute("SELECT count(*) FROM corpora WHERE name IS NULL").fetchone()[0]


def main(kills):
    chance, events, unfinished = random.Random(0), [], 0
    edited = corpora.add_corpus("edited", TREES).id
    for round in range(kills):
        events += kill_a_writer(edited, round, chance.uniform(0, 0.012))
        unfinished += check(events, edited) > 0
    corpora.sweep()
    assert check(events, edited) == 0
    with reading() as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("SELECT count(*) FROM trees").fetchone() == (
            len(TREES) * len(corpora.list_corpora()),
        )
    kinds = [kind for kind, _ in events]
    print(
        json.dumps({"unfinished": unfinished, "added": kinds.count("added"), "edited": kinds.count("edited")})
    )


if __name__ == "__main__":
    main(int(sys.argv[2]))
