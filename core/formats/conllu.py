"""CoNLL-U. Dependencies are converted to phrases; NPs are written to the MISC column and read from it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby

from conllu import Token
from conllu.exceptions import ParseException
from conllu.parser import parse_token_and_metadata

from nestnp.core.contractions import word_offsets
from nestnp.core.conversion import to_phrases
from nestnp.core.dependencies import UNIVERSAL_TAGS, Word, top_down
from nestnp.core.errors import InputError, InvalidSentence, NestnpError
from nestnp.core.formats.rows import paragraphs
from nestnp.core.limits import check_length, check_phrases
from nestnp.core.sentence import Known, Phrase, Sentence, Source, Span

COLUMNS = 10
NP_KEYS: dict[str, Known] = {"NP": "nps", "MinimalNP": "minimal"}
NO_NPS = "None"
# Columns that are kept as text, which is several times quicker than parsing them.
VERBATIM = {name: lambda row, column: row[column] for name in ("feats", "deps", "misc")}
LINE_BREAKS = re.compile("[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")


class _BadRow(Exception):
    """Its arguments are the problem and the ID of the row that has it."""


def read(lines: Iterable[str], file: str) -> Iterator[Sentence | InputError]:
    document, count = "", 0
    for rows in paragraphs(lines, file):
        if isinstance(rows, InputError):
            yield rows
            continue
        numbers, block = zip(*((number, _tidy(line)) for number, line in rows), strict=True)
        for line in block:
            if found := re.match(r"#\s*newdoc[ _]id\s*=\s*(.*)", line):
                document = found[1]
        if all(line.startswith("#") for line in block):
            continue
        count += 1
        try:
            sentence = _sentence(block, str(count), document)
            check_phrases(sentence.phrases)
            yield sentence
        except _BadRow as error:
            problem, row = error.args
            number = next(n for n, line in zip(numbers[::-1], block[::-1], strict=True) if _id(line) == row)
            place = f" (line {number})" if number != numbers[0] else ""
            yield InputError(f"Row {row[:20]}{place} {problem}", file, numbers[0])
        except (ParseException, ValueError) as error:
            yield InputError(str(error), file, numbers[0])


def _tidy(line: str) -> str:
    """Editors turn tabs into spaces, and spreadsheets add empty columns."""
    if "\t" in line or line.startswith("#"):
        return line
    columns = re.split(" +", line)
    return "\t".join(columns if len(columns) <= COLUMNS else re.split("  +", line))


def _id(line: str) -> str:
    return line.partition("\t")[0]


def _sentence(block: Sequence[str], number: str, document: str) -> Sentence:
    for line in block:
        if not line.startswith("#") and (count := line.count("\t") + 1) != COLUMNS:
            raise _BadRow(f"has {count} columns. CoNLL-U has {COLUMNS}, with tabs between them.", _id(line))
    source = "\n".join(block)
    tokens = parse_token_and_metadata(source, field_parsers=VERBATIM)
    rows = [token for token in tokens if not isinstance(token["id"], tuple)]
    words = _words(rows)
    parsed = rows[0]["head"] is not None
    phrases = to_phrases(words) if parsed else []
    known: Known = "tree" if parsed else "nothing"
    if listed := _listed_nps(rows):
        spans, extent = listed
        if not parsed or extent == "minimal" or spans != {p.span for p in phrases if p.label == "NP"}:
            phrases, known = [Phrase(*span, "NP") for span in spans], extent
    tags = tuple(word.tag for word in words)
    text, offsets = _place(_surface(tokens), tokens.metadata.get("text") or "")
    return Sentence(
        words=tuple(word.form for word in words),
        phrases=tuple(phrases),
        nouns=tuple(index for index, word in enumerate(words) if word.is_noun),
        tags=tags if any(tags) else (),
        text=text,
        offsets=offsets,
        id=tokens.metadata.get("sent_id") or number,
        document=document,
        known=known,
        nouns_known=any(tags),
        heads=tuple(word.head for word in words) if parsed else (),
        source=Source("conllu", source),
        model=tokens.metadata.get("nestnp_model") or "",
    )


def _words(rows: Sequence[Token]) -> list[Word]:
    """The words, with the checks that the library leaves out. Either every word has a head or none has."""
    if not rows:
        raise InvalidSentence("The sentence has no words, only multiword tokens or empty nodes.")
    check_length(len(rows))
    parsed = any(row["head"] is not None for row in rows)
    words = []
    for number, row in enumerate(rows, 1):
        if row["id"] is None:
            raise InvalidSentence(f"Word {number} has no ID. Number the words from 1.")
        name, head = str(row["id"]), row["head"]
        if row["id"] != number:
            hint = "Put a blank line between sentences." if row["id"] == 1 else "Number the words from 1."
            raise _BadRow(f"stands where row {number} should. {hint}", name)
        if parsed and (head is None or not 0 <= head <= len(rows)):
            shown = "_" if head is None else head
            raise _BadRow(f"has the head {shown}. A head is a word from 1 to {len(rows)}, or 0.", name)
        upos, features, relation = (
            "" if row[key] == "_" else row[key] for key in ("upos", "feats", "deprel")
        )
        words.append(Word(row["form"], upos, row["xpos"] or "", features, (head or 0) - 1, relation))
    if cut_off := set(range(len(words))).difference(top_down([word.head for word in words])):
        index = min(cut_off)
        for _ in cut_off:
            index = words[index].head
        raise _BadRow("is in a cycle of heads. Every word must lead to the root, head 0.", str(index + 1))
    return words


def _listed_nps(rows: Sequence[Token]) -> tuple[set[Span], Known] | None:
    spans: set[Span] = set()
    known = None
    for row in rows:
        for item in row["misc"].split("|") if "NP=" in row["misc"] else ():
            key, _, value = item.partition("=")
            if key not in NP_KEYS:
                continue
            known = NP_KEYS[key]
            for part in value.split(",") if value != NO_NPS else ():
                found = re.fullmatch(r"(\d{1,9})-(\d{1,9})", part)
                if not found or not row["id"] == int(found[1]) <= int(found[2]) <= len(rows):
                    advice = f"List the NPs that start at this word, such as {key}={row['id']}-{len(rows)}."
                    raise _BadRow(f"has {item} in MISC. {advice}", str(row["id"]))
                spans.add((row["id"] - 1, int(found[2])))
    return (spans, known) if known else None


def _surface(tokens: Sequence[Token]) -> list[tuple[Token, list[str]]]:
    """Each token as the text has it, with its words."""
    forms = [token["form"] for token in tokens if isinstance(token["id"], int)]
    surface = []
    covered = 0
    for token in tokens:
        first, kind, last = token["id"] if isinstance(token["id"], tuple) else (token["id"], "", token["id"])
        if kind == "-" and (first != covered + 1 or last > len(forms)):
            raise _BadRow("is a multiword token. Its words must follow it.", f"{first}-{last}")
        if kind != "." and last > covered:
            surface.append((token, forms[covered:last]))
            covered = last
    return surface


def _place(surface: Sequence[tuple[Token, list[str]]], text: str) -> tuple[str, tuple[Span, ...]]:
    """The text and the words' offsets: from `# text` if it matches the tokens, or else from SpaceAfter."""
    starts = _starts(text, [token["form"] for token, _ in surface])
    if starts is None:
        pieces = [token["form"] + " " * ("SpaceAfter=No" not in token["misc"]) for token, _ in surface]
        starts = list(accumulate(map(len, pieces[:-1]), initial=0))
        text = "".join(pieces[:-1]) + surface[-1][0]["form"]
    located = zip(surface, starts, strict=True)
    return text, tuple(
        s for (token, words), start in located for s in word_offsets(token["form"], words, start)
    )


def _starts(text: str, forms: Sequence[str]) -> list[int] | None:
    starts, end = [], 0
    for form in forms:
        start = text.find(form, end)
        if start < 0 or text[end:start].strip():
            return None
        starts.append(start)
        end = start + len(form)
    return starts


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    document = ""
    for sentence in sentences:
        comments, rows = _source_rows(sentence) or _new_rows(sentence, document)
        document = sentence.document
        comments = [line for line in comments if not line.startswith("# nestnp_model")]
        if sentence.model:
            comments.append(_comment("nestnp_model", sentence.model))
        listed = _np_items(sentence)
        for row in rows:
            kept = [item for item in row[-1].split("|") if item.partition("=")[0] not in ("_", *NP_KEYS)]
            row[-1] = "|".join(kept + listed.get(row[0], [])) or "_"
        yield "\n".join([*comments, *map("\t".join, rows)]) + "\n\n"


def _source_rows(sentence: Sentence) -> tuple[list[str], list[list[str]]] | None:
    """The comments and rows that the sentence was read from, unless its words have changed since."""
    if not sentence.source or sentence.source.format != "conllu":
        return None
    lines = sentence.source.text.split("\n")
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    if tuple(row[1] for row in rows if row[0].isdigit() and len(row) == COLUMNS) != sentence.words:
        return None
    return [line for line in lines if line.startswith("#")], rows


def _new_rows(sentence: Sentence, document: str) -> tuple[list[str], list[list[str]]]:
    comments = [_comment("newdoc id", sentence.document)] if sentence.document not in ("", document) else []
    comments += [_comment("sent_id", sentence.id), _comment("text", sentence.text)]
    rows = []
    for index, word in enumerate(sentence.words):
        if re.search("[\t\r\n]", word):
            raise NestnpError(
                f"Sentence {sentence.id} has a tab or line break inside the word {word!r}, "
                "which CoNLL-U cannot hold. Use the format jsonl."
            )
        tag = (sentence.tags[index] if sentence.tags else "") or "_"
        upos, xpos = (tag, "_") if tag in UNIVERSAL_TAGS else ("_", tag)
        following = sentence.offsets[index + 1 : index + 2]
        joined = following and following[0][0] <= sentence.offsets[index][1]
        rows.append([str(index + 1), word, "_", upos, xpos, "_", "_", "_", "_", "_"])
        if joined:
            rows[-1][-1] = "SpaceAfter=No"
    return comments, rows


def _comment(key: str, value: str) -> str:
    return f"# {key} = {LINE_BREAKS.sub(' ', value)}"


def _np_items(sentence: Sentence) -> dict[str, list[str]]:
    """The MISC item of each row where NPs start."""
    if sentence.known == "nothing":
        return {}
    key = "MinimalNP" if sentence.known == "minimal" else "NP"
    spans = sorted(sentence.np_spans, key=lambda span: (span[0], -span[1]))
    items = {
        str(start + 1): [f"{key}=" + ",".join(f"{start + 1}-{end}" for _, end in group)]
        for start, group in groupby(spans, key=lambda span: span[0])
    }
    return items or {"1": [f"{key}={NO_NPS}"]}
