"""8-bit matrix products for the encoder, at little cost in accuracy."""

import logging
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from nestnp.models.networks import WordEncoder

ALPHA = 0.5  # how much of a channel's range goes into the weights


class Smoothed(nn.Module):
    """The same linear layer, with part of each input channel's range moved into its weights."""

    def __init__(self, layer: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        scale = peaks.clamp(min=float(peaks.median())) ** ALPHA
        layer.weight.data = layer.weight.data * scale
        self.layer, self.inverse = layer, nn.Buffer(1 / scale)

    def forward(self, states: Tensor) -> Tensor:
        return self.layer(states * self.inverse)


def smooth(encoder: WordEncoder, inputs: Sequence[Tensor]) -> None:
    """A few channels of a BERT-like encoder are huge, and would leave the rest almost no bits.

    This is SmoothQuant (Xiao and others, 2023).
    """
    layers = {name: module for name, module in encoder.named_modules() if isinstance(module, nn.Linear)}
    peaks: dict[nn.Module, Tensor] = {}

    def record(layer: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        peaks[layer] = arguments[0].abs().flatten(0, -2).amax(dim=0) + 1e-6

    hooks = [layer.register_forward_pre_hook(record) for layer in layers.values()]
    with torch.no_grad():
        encoder(*inputs)
    for hook in hooks:
        hook.remove()
    for name, layer in layers.items():
        if layer in peaks:
            encoder.set_submodule(name, Smoothed(layer, peaks[layer]))


def quantise(path: Path) -> None:
    """Replace the graph's file. Its weights go in a file beside it."""
    from onnxruntime.quantization import quantize_dynamic

    graph = onnx.load(path)
    names = [node.name for node in graph.graph.node if node.op_type == "MatMul" and "/encoder/" in node.name]
    logging.disable(logging.WARNING)  # its advice to pre-process the graph, which gains nothing here
    try:
        quantize_dynamic(
            graph,
            path,
            op_types_to_quantize=["MatMul"],
            nodes_to_quantize=names,
            per_channel=True,
            reduce_range=True,  # without VNNI, products of full 8-bit weights overflow
            use_external_data_format=True,
        )
    finally:
        logging.disable(logging.NOTSET)
