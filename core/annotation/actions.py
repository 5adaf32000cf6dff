"""What an annotator can do to a sentence, as the editor reports it."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from nestnp.core.annotation.draft import Scope
from nestnp.core.sentence import Span

Label = Annotated[str, StringConstraints(min_length=1, max_length=100)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Chain = tuple[int, int, tuple[Label, ...]]  # a span and its labels, outermost first


class Seen(BaseModel, frozen=True):
    """A tree as the screen showed it."""

    chains: tuple[Chain, ...]
    nouns: tuple[int, ...]
    tags: tuple[str, ...]


class Action(BaseModel, frozen=True):
    kind: Literal[
        "phrases",  # give spans these `chains` of labels
        "word",  # mark the word `number` as a `noun` or not, or give it the part of speech `text`
        "reword",  # put `words` in the place of `span`
        "split",  # start a new sentence at the word `number`
        "join",  # with the next sentence
        "reading",  # go `number` places on in the model's readings
        "restore",  # go back to the change `number`
        "adopt",  # take the NPs and nouns of the annotator `text`
        "accept",  # the tree as it was `seen`, even if the model has parsed it again since
        "undo",
        "redo",
        "skip",
        "flag",
        "unflag",
        "comment",  # `text`
        "dismiss",  # the conflicting change `number`
    ]
    entry: int
    author: Name
    token: str  # unique, so that an action that arrives twice is done once
    after: str = ""  # the token of the sentence's last change, as the annotator saw it
    scope: Scope = "nps"
    reparse: bool = True
    chains: tuple[Chain, ...] = ()
    seen: Seen | None = None
    span: Span = (0, 0)
    words: tuple[str, ...] = ()
    number: int = 0
    noun: bool = False
    text: str = Field(default="", max_length=10_000)
