"""Damaged files give sentences or an InputError, and damage to one tree spoils no other."""

import random
import re
from contextlib import suppress

import pytest
from format_samples import BRAT, BRAT_TEXT, PENN, SAMPLES, packed, quiet

from nestnp.core.errors import InputError, NestnpError
from nestnp.core.formats import OUTPUT_FORMATS, export, read_bytes, read_string, read_uploads

ROUNDS = 300
PIECES = [
    *'()[]{}\t\n\r ",:*#_-.019\0é',
    "\n\n",
    "NP",
    "-NONE-",
    "9" * 5000,
    "null",
    "\u2028",
    "-1",
    "\\ud800",
    "1-2",
]


def damaged(text, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice([0, 0, 1, 1, 4, 30])
        text = text[:start] + rng.choice(["", text[start:end] * 2, *rng.sample(PIECES, 3)]) + text[end:]
    return text


def use(sentences, rng):
    """What was read can be listed and written."""
    with suppress(InputError):
        found = list(sentences)
        assert all(np.text is not None for sentence in found for np in sentence.noun_phrases)
        with suppress(NestnpError):
            export(found, rng.choice(OUTPUT_FORMATS), "a", on_notice=quiet)


@pytest.mark.parametrize("format", [*SAMPLES, "steps"])
def test_damaged_text(format):
    rng = random.Random(format)
    text = SAMPLES.get(format) or export(read_string(PENN), "jsonl", "a", steps=True).data.decode()
    for _ in range(ROUNDS):
        named = rng.choice([None, format if format in SAMPLES else None, rng.choice(list(SAMPLES))])
        use(read_bytes(damaged(text, rng).encode(), "a", named, on_invalid=quiet, on_notice=quiet), rng)


def test_damaged_brat():
    rng = random.Random(0)
    note = 'T7\tSentence 27 36\tOwls hunt\n#2\tAnnotatorNotes T7\tnestnp {"id": "2", "known": "minimal"}\n'
    for _ in range(ROUNDS):
        files = {"a.ann": BRAT + rng.choice(["", note]), "a.txt": BRAT_TEXT}
        name = rng.choice(["a.ann", "a.ann", "a.txt"])
        files[name] = damaged(files[name], rng)
        uploads = [(name, text.encode()) for name, text in files.items()]
        use(read_uploads(uploads, on_invalid=quiet, on_notice=quiet), rng)


@pytest.mark.parametrize("kind", ["zip", "tar", "tar.gz", "tar.xz"])
def test_damaged_archives(kind):
    rng = random.Random(kind)
    whole = packed({"a.mrg": PENN.encode()}, kind)
    for _ in range(ROUNDS // 3):
        data = bytearray(whole)
        data[rng.randrange(min(len(data), 600))] = rng.randrange(256)
        use(read_bytes(bytes(data), "a", on_notice=quiet), rng)


@pytest.mark.parametrize(
    "tree",
    [
        "( (S (NP (DT the) (NN w{}))\n     (VP (VBD ran) (NP (NN home)))))\n",
        "(ROOT\n  (S\n    (NP (DT the) (NN w{}))\n    (VP (VBD ran))))\n\n",
        "(S (NP (DT the) (NN w{})) (VP (VBD ran)))\n",
        "[S [NP the w{}] [VP ran [NP home]]]\n",
        "[S\n  [NP the w{}]\n  [VP ran]\n]\n",
        "[NP the w{}] ran [NP home] .\n",
        "so [NP the w{}] ran\n",
    ],
)
def test_one_bracket_more_or_less_is_reported_and_costs_one_tree(tree):
    trees = [tree.format(number) for number in range(5)]
    clean = [(s.words, s.phrases) for s in read_string("".join(trees))]
    for match in re.finditer(r"[][()]", trees[2]):
        for change in ("", match[0] * 2):
            bad = trees[2][: match.start()] + change + trees[2][match.end() :]
            errors = []
            found = read_string("".join([*trees[:2], bad, *trees[3:]]), on_invalid=errors.append)
            assert [(s.words, s.phrases) for s in found] == clean[:2] + clean[3:], bad
            assert errors, bad


def test_two_faults_never_cancel_out():
    for text in ("[NP a] b [NP c d\n[NP e] f] g\n", "(S (NP (NN a))\n(S (NP (NN b))))\n"):
        errors = []
        assert (list(read_string(text, on_invalid=errors.append)), len(errors)) == ([], 2)
