"""Checking the JSON files that pass between teacher and student."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from nestnp.core.errors import InputError, NestnpError

VERSION = 1


class Header(BaseModel):
    format: str
    version: int


File = TypeVar("File", bound=Header)


@contextmanager
def reading_file(shape: type[File], text: str, file: str, kind: str) -> Iterator[File]:
    """Gives the file's fields. Any fault, in them or in the block, is raised with the file's name."""
    try:
        header = Header.model_validate_json(text)
        if header.format != shape.model_fields["format"].default:
            raise NestnpError(f"This is not {kind}: its format is “{header.format}”.")
        if header.version > VERSION:
            raise NestnpError(
                f"It has version {header.version}, and this nestnp reads {VERSION}. Upgrade nestnp."
            )
        yield shape.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        detail = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        raise InputError(
            f"This is not {kind}, or it is damaged ({detail}). Ask for a new copy.", file
        ) from error
    except NestnpError as error:
        raise InputError(getattr(error, "problem", str(error)), file) from error
