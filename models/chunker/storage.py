"""Labellers in one compressed NumPy archive. It holds numbers and JSON, and is read without pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nestnp.core.errors import InputError
from nestnp.models.chunker.features import COLUMNS, Templates, Vocabulary
from nestnp.models.chunker.labeller import Labeller


def to_bytes(labellers: Mapping[str, Labeller]) -> bytes:
    arrays: dict[str, Any] = {
        f"{name}.{part}": array for name, each in labellers.items() for part, array in _arrays(each).items()
    }
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()


def from_bytes(data: bytes, file: str = "") -> dict[str, Labeller]:
    """The labeller "chunks" and, if the chunker reads parts of speech, "pos"."""
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            names = ["chunks", "pos"] if "pos.about" in archive else ["chunks"]
            return {name: _labeller(archive, name) for name in names}
    except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError("These weights are damaged. Copy or train the chunker again.", file) from error


def _arrays(labeller: Labeller) -> dict[str, NDArray[Any]]:
    about = {
        "labels": labeller.labels,
        "templates": labeller.templates.templates,
        "values": labeller.templates.vocabulary.values,
    }
    weights = labeller.weights[1:]
    rows, labels = np.nonzero(weights)
    return {
        "about": np.frombuffer(json.dumps(about, separators=(",", ":")).encode(), np.uint8),
        "key_gaps": _planes(np.diff(labeller.keys, prepend=0).astype("<i8")),
        "counts": np.count_nonzero(weights, axis=1).astype(np.uint8),
        "labels": labels.astype(np.uint8),
        "negative": np.packbits(weights[rows, labels] < 0),
        "weights": _planes(np.abs(weights[rows, labels]).astype("<i4")),
        "transitions": labeller.transitions,
    }


def _labeller(archive: Mapping[str, NDArray[Any]], name: str) -> Labeller:
    about = json.loads(archive[f"{name}.about"].tobytes())
    templates = [tuple((column, offset) for column, offset in each) for each in about["templates"]]
    keys, transitions = _numbers(archive[f"{name}.key_gaps"], "<i8").cumsum(), archive[f"{name}.transitions"]
    size = len(about["labels"])
    if transitions.shape != (size + 1, size + 1) or about["values"].keys() - {"pos", *COLUMNS}:
        raise ValueError("The parts do not fit together.")
    sizes = _numbers(archive[f"{name}.weights"], "<i4")
    negative = np.unpackbits(archive[f"{name}.negative"], count=len(sizes))
    rows = np.repeat(np.arange(1, len(keys) + 1), archive[f"{name}.counts"])
    weights = np.zeros((len(keys) + 1, size), np.float32)
    weights[rows, archive[f"{name}.labels"]] = np.where(negative, -sizes, sizes)
    vocabulary = Vocabulary(about["values"])
    return Labeller(about["labels"], Templates(templates, vocabulary), keys, weights, transitions)


def _planes(numbers: NDArray[Any]) -> NDArray[np.uint8]:
    """All first bytes, then all second bytes and so on, which compresses far better."""
    return np.ascontiguousarray(numbers.view(np.uint8).reshape(-1, numbers.itemsize).T)


def _numbers(planes: NDArray[np.uint8], dtype: str) -> NDArray[Any]:
    return np.ascontiguousarray(planes.T).ravel().view(dtype)
