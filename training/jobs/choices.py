"""From what a user chose to a job's settings, its model's name and the commands that do the same."""

import shlex
import sys
from collections.abc import Mapping, Sequence
from subprocess import list2cmdline
from typing import Any

from nestnp.models.chunker.config import ChunkerSettings
from nestnp.training.jobs.shelf import free_name
from nestnp.training.settings import Settings, choose_settings

AnySettings = Settings | ChunkerSettings


def job_settings(preset: str | None = None, **chosen: Any) -> AnySettings:
    """As `choose_settings`, but the engine may also be "chunker"."""
    if chosen.get("engine") != "chunker":
        return choose_settings(preset or "default", **chosen)
    return ChunkerSettings.choose(
        chosen | {"engine": None, "preset": None if preset == "default" else preset}
    )


def suggest_name(settings: AnySettings, corpus: str) -> str:
    kind = settings.engine if isinstance(settings, Settings) else "chunker"
    return free_name(f"{settings.language} {corpus.rsplit('.', 1)[0][:30]} {'' if kind == 'fast' else kind}")


def command_line(words: str, names: Sequence[str], options: Mapping[str, object]) -> str:
    """`nestnp WORDS NAMES --OPTION VALUE`, quoted for this system's shell. A list repeats its option."""
    flags = []
    for option, values in options.items():
        for value in values if isinstance(values, list) else [values]:
            if value is not None:
                flags += (
                    [f"--{option}={value}"] if str(value).startswith("-") else [f"--{option}", str(value)]
                )
    dashed = any(name.startswith("-") for name in names)
    arguments = ["nestnp", *words.split(), *([*flags, "--", *names] if dashed else [*names, *flags])]
    return list2cmdline(arguments) if sys.platform == "win32" else shlex.join(arguments)
