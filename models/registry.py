"""Finding models by name, without loading them."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nestnp.core.errors import NestnpError
from nestnp.core.home import home
from nestnp.models.config import CONFIG, ModelConfig

BUNDLED = Path(__file__).parent / "bundled"


class ModelInfo(NamedTuple):
    name: str
    path: Path
    config: ModelConfig
    bundled: bool


def models_folder() -> Path:
    """Where fine-tuned models are kept, one folder each."""
    return home() / "models"


def list_models() -> list[ModelInfo]:
    """The bundled models, then the workspace's. A damaged one says what is wrong when it is loaded."""
    models = []
    for root in (BUNDLED, models_folder()):
        for folder in sorted(path.parent for path in root.glob(f"*/{CONFIG}")):
            with suppress(NestnpError):
                models.append(ModelInfo(folder.name, folder, ModelConfig.read(folder), root == BUNDLED))
    return models


def find_model(name: str | Path) -> ModelInfo | None:
    """A bundled model, a fine-tuned one or a folder, in that order. A `Path` is always a folder."""
    named = isinstance(name, str) and Path(name).name == name
    for folder in [*([BUNDLED / name, models_folder() / name] if named else []), Path(name).expanduser()]:
        if (folder / CONFIG).is_file():
            folder = folder.resolve()
            return ModelInfo(
                folder.name, folder, ModelConfig.read(folder), folder.parent == BUNDLED.resolve()
            )
    return None


def get_model(name: str | Path) -> ModelInfo:
    if model := find_model(name):
        return model
    names = ", ".join(model.name for model in list_models())
    raise NestnpError(
        f"There is no model “{name}”. Name one of {names}, or a folder with a {CONFIG} file. "
        "A flat chunker is run by `nestnp chunk`."
    )
