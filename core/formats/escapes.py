"""Words as bracketed formats spell them, so that any word reads back as itself."""

import re

MEANINGS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "-SP-": " ",
    "<bracket>": "[",  # these four are MASC's
    "<$$bracket>": "]",
    "<curly>": "{",
    "<$$curly>": "}",
}
SPELLINGS = {character: name for name, character in MEANINGS.items() if name[0] == "-"}
ESCAPE = re.compile("|".join(map(re.escape, MEANINGS)) + r"|-U\+(?!D[89A-F])[0-9A-F]{4}-")
# A hyphen is unsafe if it starts an escape, or would once the next character has become one.
LOOKS_ESCAPED = r"-(?=(?:[LR][RSC]B|SP|U\+[0-9A-F]{4}|NONE)(?![A-Za-z0-9]))|<(?=(?:\$\$)?(?:bracket|curly)>)"
UNSAFE = {
    brackets: re.compile(rf"[\s\x00\ufeff{re.escape(brackets)}]|{LOOKS_ESCAPED}") for brackets in ("()", "[]")
}


def spell(character: str) -> str:
    return SPELLINGS.get(character) or f"-U+{ord(character):04X}-"


def escape(word: str, brackets: str = "()") -> str:
    return word if word.isalnum() else UNSAFE[brackets].sub(lambda match: spell(match[0]), word)


def escape_tag(tag: str) -> str:
    """-LRB- and -RRB- are tags in their own right."""
    return tag if tag in MEANINGS and tag != "-SP-" else escape(tag)


def unescape(word: str) -> str:
    if "-" not in word and "<" not in word:
        return word
    return ESCAPE.sub(lambda match: MEANINGS.get(match[0]) or chr(int(match[0][3:-1], 16)), word)
