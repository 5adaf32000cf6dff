"""The same two sentences in every format that we read."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

WORDS = [("José", "took", "the", "bus", "to", "York", "."), ("Owls", "hunt")]
NPS = [{(0, 1), (2, 6), (2, 4), (5, 6)}, {(0, 1)}]

PENN = """( (S (NP-SBJ (NNP José))
     (VP (VBD took)
         (NP (NP (DT the) (NN bus))
             (PP (TO to) (NP (NNP York)))))
     (. .)))
( (S (NP-SBJ-1 (NNS Owls)) (VP (VBP hunt) (NP (-NONE- *-1)))))
"""
BRACKETS = "[NP José] took [NP [NP the bus] to [NP York]] .\n[NP Owls] hunt\n"
CONLLU = """# sent_id = 1
1 José José PROPN NNP _ 2 nsubj _ _
2 took take VERB VBD _ 0 root _ _
3 the the DET DT _ 4 det _ _
4 bus bus NOUN NN _ 2 obj _ _
5 to to ADP TO _ 6 case _ _
6 York York PROPN NNP _ 4 nmod _ _
7 . . PUNCT . _ 2 punct _ _

1 Owls owl NOUN NNS _ 2 nsubj _ _
2 hunt hunt VERB VBP _ 0 root _ _

""".replace(" ", "\t").replace("#\tsent_id\t=\t", "# sent_id = ")
CONLL2012 = """#begin document (nw/trip/00/trip_0001); part 000
nw/trip/00/trip_0001  0  0  José  NNP  (TOP(S(NP*)  -  -  -  -  (PERSON)  (1)
nw/trip/00/trip_0001  0  1  took  VBD  (VP*  take  01  -  -  *  -
nw/trip/00/trip_0001  0  2  the  DT  (NP(NP*  -  -  -  -  *  -
nw/trip/00/trip_0001  0  3  bus  NN  *)  -  -  -  -  *  -
nw/trip/00/trip_0001  0  4  to  TO  (PP*  -  -  -  -  *  -
nw/trip/00/trip_0001  0  5  York  NNP  (NP*))))  -  -  -  -  (GPE)  -
nw/trip/00/trip_0001  0  6  /.  .  *))  -  -  -  -  *  -

nw/trip/00/trip_0001  0  0  Owls  NNS  (TOP(S(NP*)  -  -  -  -  *  -
nw/trip/00/trip_0001  0  1  hunt  VBP  (VP*)))  hunt  01  -  -  *  -

#end document
"""
ITEMS = [
    {
        "text": "José took the bus to York.",
        "morphology": {
            **{"NNP": [[0, 5], [21, 25]], "VBD": [[5, 10]], "DT": [[10, 14]], "NN": [[14, 18]]},
            **{"TO": [[18, 21]], ".": [[25, 26]]},
        },
        "syntax": {"NP-SBJ": [[0, 5]], "NP-1": [[10, 25]], "NP": [[10, 18], [21, 25]], "VP": [[5, 25]]},
    },
    {"text": "Owls hunt", "morphology": {"NNS": [[0, 5]], "VBP": [[5, 9]]}, "syntax": {"NP": [[0, 5]]}},
]
ONTONOTES = json.dumps({"TRAINING": ITEMS[:1], "TESTING": ITEMS[1:]}, indent=1, ensure_ascii=False) + "\n"
IOB2 = """José NNP B-NP
took VBD B-VP
the DT B-NP
bus NN I-NP
to TO B-PP
York NNP B-NP
. . O

Owls NNS B-NP
hunt VBP B-VP
"""
JSONL = "".join(
    json.dumps(
        {"words": words, "phrases": [{"start": s, "end": e, "label": "NP"} for s, e in sorted(nps)]},
        ensure_ascii=False,
    )
    + "\n"
    for words, nps in zip(WORDS, NPS, strict=True)
)
BRAT_TEXT = "José took the bus to York.\nOwls hunt\n"
BRAT = """T1\tNP 0 4\tJosé
T2\tNP 10 25\tthe bus to York
T3\tNP 10 17\tthe bus
T4\tNP 21 25\tYork
T5\tNP 27 31\tOwls
T6\tPlace 21 25\tYork
R1\tCoreference Arg1:T5 Arg2:T1
A1\tDefinite T3
#1\tAnnotatorNotes T2\tor does “to York” belong to the verb?
"""
SAMPLES = {
    "penn": PENN,
    "brackets": BRACKETS,
    "conllu": CONLLU,
    "conll2012": CONLL2012,
    "ontonotes": ONTONOTES,
    "iob2": IOB2,
    "jsonl": JSONL,
}


def quiet(message):
    pass


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            if isinstance(data, str):
                entry.type, entry.linkname, data = tarfile.SYMTYPE, data, b""
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def packed(files, kind):
    compress = {"tar": bytes, "tar.gz": gzip.compress, "tar.bz2": bz2.compress, "tar.xz": lzma.compress}
    return zipped(files) if kind == "zip" else compress[kind](tarred(files))
