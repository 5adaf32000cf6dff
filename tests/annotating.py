"""An ambiguous sentence, and a model that knows its two readings."""

from dataclasses import replace

from nestnp.core.formats import read_string
from nestnp.core.merge import Constraints


def tree(text, **fields):
    (sentence,) = read_string(text)
    return replace(sentence, **fields)


def spans(sentence):
    return {phrase[:3] for phrase in sentence.phrases}


_MAN, _PP = "(NP (DT the) (NN man))", "(PP (IN with) (NP (DT a) (NN telescope)))"
ATTACHED = tree(f"(S (NP (PRP I)) (VP (VBD saw) (NP {_MAN} {_PP})))", model="scripted", source=None)
DETACHED = tree(f"(S (NP (PRP I)) (VP (VBD saw) {_MAN} {_PP}))", model="scripted", source=None)


class Scripted:
    def __init__(self):
        self.asked = []

    def readings(self, sentence, constraints=None, count=5):
        self.asked.append(wanted := constraints or Constraints())
        return [
            reading
            for reading in (ATTACHED, DETACHED)
            if wanted.np <= reading.np_spans and all(map(wanted.allows_np, reading.np_spans))
        ]

    def reparse(self, sentence, constraints=None):
        return self.readings(sentence, constraints)[0]
