"""Running a network with torch: on CUDA and MPS, and on any device during training."""

from typing import Any

import numpy as np
import torch

from nestnp.core.errors import NestnpError
from nestnp.models.networks import Network
from nestnp.models.registry import ModelInfo
from nestnp.models.subwords import Subwords


def pick_device(name: str) -> torch.device:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    usable = [kind for kind, there in present.items() if there]
    if name == "auto":
        return torch.device(usable[0])
    kind, _, index = name.partition(":")
    if kind not in usable or (index and index not in map(str, range(torch.cuda.device_count()))):
        raise NestnpError(f"There is no device “{name}” here. Use auto or {' or '.join(usable)}.")
    return torch.device(name)


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bf16. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def autocast(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, dtype=torch.bfloat16, enabled=has_bf16(device))


def place(network: Network, device: torch.device) -> Network:
    """Frozen layers are held in bf16 where it is used. Autocast would convert them again at every call."""
    for module in network.modules() if has_bf16(device) else ():
        if isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
            module.to(torch.bfloat16)
        elif hasattr(module, "cast_input_dtype_enabled"):  # an adapter, which would convert its input to fp32
            module.cast_input_dtype_enabled = False  # type: ignore[assignment]
    return network.to(device)


def on_device(values: Any, device: torch.device) -> list[torch.Tensor]:
    return [torch.as_tensor(value, device=device) for value in values]


class TorchRuntime:
    threads = 1

    def __init__(self, network: Network, subwords: Subwords, device: torch.device) -> None:
        self.network, self.subwords, self.device = network, subwords, device
        self.batch_words = 16_000 if device.type == "cuda" else 1_000

    @classmethod
    def load(cls, model: ModelInfo, device: torch.device) -> "TorchRuntime":
        from nestnp.models.weights import load_network, merge_lora

        network, subwords = load_network(model)
        merge_lora(network.encoder)
        network.requires_grad_(False)
        return cls(place(network, device), subwords, device)

    def run(self, part: str, *inputs: Any) -> tuple[torch.Tensor, ...]:
        with torch.no_grad(), autocast(self.device):
            return getattr(self.network, part)(*on_device(inputs, self.device))

    def fetch(self, value: torch.Tensor) -> np.ndarray:
        return value.cpu().numpy()
