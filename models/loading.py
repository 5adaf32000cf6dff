"""Loading a model onto a device."""

import ctypes
import hashlib
import platform
import sys
from pathlib import Path

from nestnp.models.cache import converted, weights_digest
from nestnp.models.engine import Runtime
from nestnp.models.hub import Progress, encoder_of
from nestnp.models.parser import Parser
from nestnp.models.registry import ModelInfo, get_model


def load(model: str | Path = "en", device: str = "auto", progress: Progress | None = None) -> Parser:
    """Load a bundled model, a fine-tuned one by its name, or a model's folder."""
    info = get_model(model)
    if device == "cpu" or (device == "auto" and not _may_have_gpu()):
        runtime = _on_cpu(info, progress)
    else:
        runtime = _on_device(info, device, progress)
    return Parser(runtime, info.config, info.name, model_version(info))


def model_version(model: ModelInfo) -> str:
    """Changes with the weights and the settings."""
    settings = model.config.model_dump_json(exclude={"card", "description"})
    return hashlib.sha256(f"{weights_digest(model)} {settings}".encode()).hexdigest()[:16]


def _may_have_gpu() -> bool:
    """Asking torch takes longer than parsing a page of text, so it is asked only if there is a driver."""
    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def _on_cpu(model: ModelInfo, progress: Progress | None) -> Runtime:
    from nestnp.models.onnx_runtime import OnnxRuntime

    return OnnxRuntime(converted(model, progress))


def _on_device(model: ModelInfo, name: str, progress: Progress | None) -> Runtime:
    from nestnp.models.torch_runtime import TorchRuntime, pick_device

    device = pick_device(name)
    if device.type == "cpu":
        return _on_cpu(model, progress)
    encoder_of(model, progress)
    return TorchRuntime.load(model, device)
