"""A run's log of loss and dev scores: one JSON object a line, for pages and commands to follow."""

import json
from pathlib import Path
from typing import NamedTuple

PROGRESS = "progress.jsonl"


class Event(NamedTuple):
    done: float  # the share of the run, from 0 to 1
    epoch: float
    seconds: float  # spent in the loop, over all resumptions
    loss: float | None = None  # for each word
    dev: dict[str, float] | None = None  # F1 by metric
    kept: bool = True  # whether the weights with those scores were the best so far


def log_event(folder: Path, event: Event) -> None:
    with (folder / PROGRESS).open("a", encoding="utf-8") as file:
        file.write("\n" + json.dumps(event._asdict()))


def read_events(folder: Path) -> list[Event]:
    """The events so far, less any line that a kill cut short and any that a resumed run has redone."""
    path = folder / PROGRESS
    events: list[Event] = []
    for line in path.read_text(encoding="utf-8").splitlines() if path.exists() else []:
        try:
            event = Event(**json.loads(line))
        except ValueError:
            continue
        while events and events[-1].done > event.done:
            events.pop()
        events.append(event)
    return events
