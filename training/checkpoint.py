"""One safetensors file with all that a stopped run needs to go on."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from nestnp.core.atomic import atomic
from nestnp.core.errors import NestnpError
from nestnp.training.optimizer import Optimizer

CHECKPOINT = "checkpoint.safetensors"
FORMAT = "1"


@dataclass
class Position:
    """How far a run has come, and the best that it has been."""

    epoch: int = 0
    batch: int = 0  # the next one in the epoch
    updates: int = 0
    seconds: float = 0.0
    top_f1: float = 0.0
    best: dict[str, Tensor] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)  # of `best`, on the dev set
    calibration: Sequence[float] | None = None  # of `best`


def save_checkpoint(
    folder: Path, run: str, position: Position, weights: dict[str, Tensor], optimizer: Optimizer
) -> None:
    """`run` identifies the data and settings."""
    tensors = {f"now/{name}": value for name, value in weights.items()}
    tensors |= {f"best/{name}": value for name, value in position.best.items()}
    tensors |= {f"optimizer/{name}": value for name, value in optimizer.tensors().items()}
    numbers = {name: value for name, value in vars(position).items() if name != "best"}
    data = save(
        {name: value.detach().cpu().contiguous() for name, value in tensors.items()},
        {"format": FORMAT, "run": run, "position": json.dumps(numbers)},
    )
    with atomic(folder / CHECKPOINT) as draft:
        draft.write_bytes(data)


def load_checkpoint(folder: Path, run: str, weights: dict[str, Tensor], optimizer: Optimizer) -> Position:
    """Put the weights and the optimizer back as they were. With no checkpoint, start from the beginning."""
    path = folder / CHECKPOINT
    if not path.exists():
        return Position()
    with safe_open(path, "pt") as file:
        metadata = file.metadata()
    if (metadata["format"], metadata["run"]) != (FORMAT, run):
        raise NestnpError(
            f"The run in {folder} began with other data or settings. Repeat its command exactly, "
            "or choose a new --output."
        )
    kinds: dict[str, dict[str, Tensor]] = {"now": {}, "best": {}, "optimizer": {}}
    for key, value in load_file(path).items():
        kind, name = key.split("/", 1)
        kinds[kind][name] = value.clone()
    for name, value in kinds["now"].items():
        weights[name].data.copy_(value)
    optimizer.restore(kinds["optimizer"])
    return Position(**json.loads(metadata["position"]), best=kinds["best"])
