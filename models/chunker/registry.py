"""Finding chunkers by name, without loading them."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nestnp.core.errors import NestnpError
from nestnp.models import registry
from nestnp.models.chunker.config import CONFIG, ChunkerConfig

DEFAULT = "en-chunker"


class ChunkerInfo(NamedTuple):
    name: str
    path: Path
    config: ChunkerConfig
    bundled: bool


def list_chunkers() -> list[ChunkerInfo]:
    """The bundled chunkers, then the workspace's. A damaged one says what is wrong when it is loaded."""
    chunkers = []
    for root in (registry.BUNDLED, registry.models_folder()):
        for path in sorted(root.glob(f"[!.]*/{CONFIG}")):
            with suppress(NestnpError):
                chunkers.append(_info(path.parent))
    return chunkers


def find_chunker(name: str | Path) -> ChunkerInfo | None:
    """A bundled chunker, a trained one or a folder, in that order. A `Path` is always a folder."""
    named = isinstance(name, str) and Path(name).name == name
    roots = (registry.BUNDLED, registry.models_folder()) if named else ()
    folders = [*(root / name for root in roots), Path(name).expanduser()]
    return next((_info(folder.resolve()) for folder in folders if (folder / CONFIG).is_file()), None)


def get_chunker(name: str | Path) -> ChunkerInfo:
    if chunker := find_chunker(name):
        return chunker
    names = ", ".join(chunker.name for chunker in list_chunkers())
    problem = f"“{name}” is a parser" if registry.find_model(name) else f"There is no chunker “{name}”"
    raise NestnpError(f"{problem}. Name a chunker ({names}), or a folder with a {CONFIG} file.")


def _info(folder: Path) -> ChunkerInfo:
    bundled = folder.parent.resolve() == registry.BUNDLED.resolve()
    return ChunkerInfo(folder.name, folder, ChunkerConfig.read(folder), bundled)
