"""Errors that a user can act on. Commands and pages show their message, never a traceback."""


class NestnpError(Exception):
    """The message gives the cause and, where there is one, the remedy."""


class InvalidSentence(NestnpError, ValueError):
    """Words, phrases and offsets that do not fit together."""


class InputError(NestnpError):
    """Bad input at a known place."""

    def __init__(self, problem: str, file: str = "", line: int | None = None) -> None:
        super().__init__(problem, file, line)
        self.problem, self.file, self.line = problem, file, line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.problem}" if place else self.problem
