"""Converting a model to ONNX with 8-bit weights, which is how it runs on the CPU."""

import sys
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from nestnp.core.errors import NestnpError
from nestnp.models.networks import FastNetwork, Network
from nestnp.models.onnx_runtime import TOKENIZER
from nestnp.models.quantise import quantise, smooth
from nestnp.models.registry import ModelInfo, get_model
from nestnp.models.torch_runtime import on_device
from nestnp.models.weights import load_network, merge_lora

EMBEDDINGS = "embeddings.data"
# Traced through the network, and used to find the channels in which the encoder has outliers.
SAMPLE = [
    'The report , which Dr. Lee wrote in 1998 , says : " Nobody saw the old bridge over the river fall . "',
    "why | do n't | you and your friends | call | me | ( or not ) | ?",
    "Barnen i byn läste böcker , e o menino de a cidade comprou 25 livros .",
]


class Part(nn.Module):
    def __init__(self, network: Network, name: str) -> None:
        super().__init__()
        self.network, self.name = network, name

    def forward(self, *inputs: Tensor) -> Any:
        return getattr(self.network, self.name)(*inputs)


def convert(model: ModelInfo, folder: Path) -> None:
    network, subwords = load_network(model)
    if model.config.lora_rank:
        merge_lora(network.encoder)
    network.encoder.transformer.set_attn_implementation("eager")  # type: ignore[operator]
    network.requires_grad_(False)
    inputs = on_device(subwords.pack([text.split() for text in SAMPLE]), torch.device("cpu"))
    smooth(network.encoder, inputs)
    table = _set_embeddings_aside(network, folder)
    inputs[0].zero_()  # the stand-in's only subword
    if isinstance(network, FastNetwork):
        vectors, spans = network.words(*inputs)[:2], torch.tensor([[0, 2], [2, 3], [3, 5], [5, 9]])
        parts = {"words": inputs, "step": [*vectors, spans, torch.ones(3)], "spans": [*vectors, spans]}
    else:
        parts = {"tokens": inputs}
    for name, example in parts.items():
        _export(Part(network, name).eval(), example, folder / f"{name}.onnx")
    del network
    quantise(encoder := folder / f"{next(iter(parts))}.onnx")
    _put_embeddings_back(encoder, table)
    (folder / TOKENIZER).write_text(subwords.saved, encoding="utf-8")


def _set_embeddings_aside(network: Network, folder: Path) -> onnx.TensorProto:
    """Exporting and quantising make several copies of every weight, and this table can take 770 MB.

    It goes straight to a file, which the returned tensor points at. The network keeps a stand-in of one row.
    """
    embeddings = network.encoder.transformer.get_input_embeddings()  # type: ignore[operator]
    name = next(name for name, value in network.named_parameters() if value is embeddings.weight)
    table = onnx.TensorProto(
        name=f"network.{name}",
        dims=embeddings.weight.shape,
        data_type=onnx.TensorProto.FLOAT,
        data_location=onnx.TensorProto.EXTERNAL,
        external_data=[onnx.StringStringEntryProto(key="location", value=EMBEDDINGS)],
    )
    with (folder / EMBEDDINGS).open("wb") as file:
        file.write(embeddings.weight.numpy().data)
    embeddings.weight.data, embeddings.padding_idx = torch.rand(1, table.dims[1]), None
    return table


def _put_embeddings_back(path: Path, table: onnx.TensorProto) -> None:
    model = onnx.load(path, load_external_data=False)
    next(tensor for tensor in model.graph.initializer if tensor.name == table.name).CopyFrom(table)
    path.write_bytes(model.SerializeToString())


def _export(part: Part, example: list[Tensor], path: Path) -> None:
    """By tracing, which takes seconds. The newer exporter takes most of a minute."""
    names = [f"input{index}" for index in range(len(example))]
    axes = {name: list(range(value.ndim)) for name, value in zip(names, example, strict=True)}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            part,
            tuple(example),
            str(path),
            input_names=names,
            dynamic_axes=axes,
            opset_version=20,
            dynamo=False,
        )


if __name__ == "__main__":
    try:
        convert(get_model(Path(sys.argv[1])), Path(sys.argv[2]))
    except (NestnpError, OSError) as error:
        sys.exit(str(error))
