"""Parses tgrep's language by recursive descent, so that each error can say what was expected, and where."""

import re
from collections.abc import Callable
from math import prod
from typing import NoReturn

import regex

from nestnp.core.search import syntax
from nestnp.core.search.relations import relation
from nestnp.core.search.syntax import Condition, Either, Every, Not, Pattern, PatternError, Text

MAX_LENGTH = 5000
MAX_NESTING = 50
MAX_REPEATS = 100_000  # counted repeats in a regular expression are unrolled in memory

SPACE = re.compile(r"(?:\s+|#.*)*")
OPERATOR = r"(?:[$%,.<>][$%,.<>'`:-]*\d{0,9}|=(?=\s))"
LINK_AHEAD = rf"\s*(?:!\s*)?(?:\[|{OPERATOR})"
NAME = r"[A-Za-z0-9_]+"
BARE = r"[^\][{}\s;:.,&|<>()$!@%'^=\"/][^\][{}\s;:.,&|<>()$!@%'^=]*"
# The dollar of PRP$ is part of the tag wherever it cannot be the sister operator.
LITERAL = rf"{BARE}(?:\$(?=\s*(?:$|[])|&;{{])|\s+(?:[<>$%:[]|![<>$%.,[]|[.,]+\s)))?"
TRACE = re.compile(r"-NONE-|\*[A-Z?]*\*(?:-\d+)?|\*-\d+")


def parse_pattern(text: str) -> Pattern:
    """Raises PatternError."""
    if len(text) > MAX_LENGTH:
        raise PatternError(f"A pattern may have up to {MAX_LENGTH:,} characters.", text, MAX_LENGTH)
    return _Parser(text).statements()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.position = text, 0
        self.macros: dict[str, tuple[Condition, int]] = {}  # with how deep each is nested
        self.bound: set[str] = set()
        self.references: set[str] = set()
        self.traces = self.annotation = False
        self.depth = self.deepest = 0

    def statements(self) -> Pattern:
        found: list[Condition] = []
        while not found or not self.peek(r"\Z"):
            if self.take(r"@\s+"):
                name = self.expect(BARE, "A macro needs a name: @ NOUN NN|NNS; NP < @NOUN")
                self.deepest = 0
                self.macros[name] = (self.segments(), self.deepest)
            else:
                found.append(self.segments())
                self.bound.clear()
            if not self.take(r";[;\s]*|\Z") and not self.peek(r"\Z"):
                self.unexpected()
        return Pattern(_join(Either, found), frozenset(self.references), self.traces, self.annotation)

    def segments(self) -> Condition:
        parts = [self.expression()]
        while self.take(":"):
            parts.append(syntax.At(self.reference(), self.links()))
        return _join(Every, parts)

    def expression(self) -> Condition:
        node = self.node()
        return Every((node, self.links())) if self.peek(LINK_AHEAD) else node

    def links(self) -> Condition:
        options = []
        while True:
            parts = [self.link()]
            while self.take("&") or self.peek(LINK_AHEAD):
                parts.append(self.link())
            options.append(_join(Every, parts))
            if not self.take(r"\|"):
                return _join(Either, options)

    def link(self) -> Condition:
        negated, outside = self.take("!"), set(self.bound)
        if self.peek(r"\["):
            link = self.group(self.links, "]")
        else:
            operator = self.expect(OPERATOR, "A relation such as < is missing here.")
            if not relation(operator):
                problem = f"“{operator}” is not a relation. Those most used are < > << >> $ . and ,"
                self.fail(problem, self.position - len(operator))
            link = syntax.Link(operator, self.node())
        if negated:
            self.bound = outside  # a node that is not there has no name
        return Not(link) if negated else link

    def node(self) -> Condition:
        self.take(r"'(?=[\w(/\"*@])(?!\w*')")  # tgrep's mark for printing
        negated = self.take("!")
        options = [self.option()]
        while self.take(rf"\|(?!{LINK_AHEAD})"):
            options.append(self.option())
        node = Not(_join(Either, options)) if negated else _join(Either, options)
        if name := self.take(f"={NAME}", skip=False):
            self.bound.add(name[1:])
            return Every((node, syntax.Bind(name[1:])))
        return node

    def option(self) -> Condition:
        if self.peek(r"\("):
            return self.group(self.expression, ")")
        if self.peek("="):
            return syntax.Same(self.reference())
        if name := self.take(f"@{BARE}"):
            if name[1:] not in self.macros:
                self.fail(f"Define this macro first: @ {name[1:]} NN|NNS; …", self.position - len(name))
            condition, depth = self.macros[name[1:]]
            self.check_depth(self.depth + depth + 1)
            return condition
        parts: list[Condition] = []
        if self.peek(r"\{"):
            parts.append(syntax.IsToken())
        elif not self.take(r"(?:\*|__)(?![^\][{}\s;:.,&|<>()$!%=])"):
            text = self.name()
            self.traces |= bool(TRACE.fullmatch(text.literal))
            self.traces |= bool(text.expression and re.search(r"NONE|\\\*", text.expression.pattern))
            self.annotation |= self.traces or bool(text.expression or re.search("[-=]", text.literal))
            parts.append(syntax.Named(text))
        while self.take(r"\{", skip=False):
            key = self.expect(r"[^\s={}]+", "Name a feature here, as in {lemma=be} or {Number=Plur}.")
            self.annotation = True
            self.expect("=", "A feature needs a value, as in {lemma=be}.")
            parts.append(syntax.Feature(key, self.name(r"[^\s{}\"/]+")))
            self.expect(r"\}", "A closing } is missing here. Give each feature its own braces.")
        return _join(Every, parts)

    def name(self, literal: str = LITERAL) -> Text:
        ignore_case = bool(self.take("i@"))
        if quoted := self.take(r'"(?:[^"\\]|\\.)*"|“[^“”]+”'):
            return Text(re.sub(r'\\(["\\])', r"\1", quoted[1:-1]), ignore_case=ignore_case)
        if source := self.take(r"/(?:[^/\\]|\\.)*/"):
            return Text(expression=self.expression_of(source[1:-1], ignore_case))
        if self.peek('["/]'):
            self.fail(f"This {self.text[self.position]} is never closed.")
        missing = 'A label or a word is missing here, such as NP. Put punctuation in double quotes: ","'
        return Text(self.expect(literal, missing), ignore_case=ignore_case)

    def expression_of(self, source: str, ignore_case: bool) -> "regex.Pattern[str]":
        start = self.position - len(source) - 1
        counts = re.findall(r"(?<!\\[pPN])\{[\s0]*(\d[\d\s]*)", source)
        if prod(max(1, int("".join(count.split())[:9])) for count in counts) > MAX_REPEATS:
            self.fail("This regular expression repeats too many times. Use + or smaller counts.", start)
        try:
            return regex.compile(source, regex.IGNORECASE if ignore_case else 0)
        except regex.error as error:
            self.fail(f"This regular expression has a fault: {error.msg}.", start + (error.pos or 0))
        except RecursionError:
            self.fail("This regular expression is nested too deeply.", start)

    def reference(self) -> str:
        name = self.expect(f"={NAME}", "A node's name is missing here, as in S < NP=n : =n < PP")[1:]
        if name not in self.bound:
            problem = f"No node is called “{name}” here. Name one earlier, outside any negation: NP={name}"
            self.fail(problem, self.position - len(name) - 1)
        self.references.add(name)
        return name

    def group(self, inside: Callable[[], Condition], closer: str) -> Condition:
        opened = self.position
        self.depth += 1
        self.check_depth(self.depth)
        self.position += 1
        condition = inside()
        if self.peek(r"\Z"):
            self.fail(f"This bracket is never closed. Add {closer}", opened)
        if not self.take(re.escape(closer)):
            self.unexpected()
        self.depth -= 1
        return condition

    def check_depth(self, depth: int) -> None:
        self.deepest = max(self.deepest, depth)
        if depth > MAX_NESTING:
            self.fail(f"A pattern may be nested up to {MAX_NESTING} deep.")

    def peek(self, expression: str) -> str | None:
        """Skip white space and comments. The result is true if the expression follows."""
        self.position = SPACE.match(self.text, self.position).end()  # type: ignore[union-attr]
        found = re.compile(expression).match(self.text, self.position)
        return found and (found[0] or " ")

    def take(self, expression: str, skip: bool = True) -> str:
        before = self.position
        if skip:
            self.peek("")
        found = re.compile(expression).match(self.text, self.position)
        self.position = found.end() if found else before
        return found[0] if found else ""

    def expect(self, expression: str, problem: str) -> str:
        self.peek("")
        return self.take(expression) or self.fail(problem)

    def unexpected(self) -> NoReturn:
        if self.peek(r"[])}]"):
            self.fail("This bracket has no opening one to match.")
        self.fail('A relation such as < is missing here. For words in a row write the . dog; quote "\'s".')

    def fail(self, problem: str, position: int | None = None) -> NoReturn:
        raise PatternError(problem, self.text, self.position if position is None else position)


def _join(kind: type[Every] | type[Either], parts: list[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else kind(tuple(parts))
