"""Building a torch network from an encoder and a model's saved weights."""

from pathlib import Path

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from nestnp.core.errors import InputError, NestnpError
from nestnp.models.config import WEIGHTS, ModelConfig
from nestnp.models.hub import encoder_of
from nestnp.models.networks import NETWORKS, Network, WordEncoder
from nestnp.models.registry import ModelInfo
from nestnp.models.subwords import Subwords

WINDOW = 512  # the most subwords that are read at once
LORA_ALPHA = 32

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_encoder(folder: Path, layers: int | None) -> tuple[WordEncoder, Subwords]:
    """The encoder's first layers, without dropout. Loading neither unpickles nor runs the folder's code."""
    try:
        settings = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        settings.num_hidden_layers = min(layers or settings.num_hidden_layers, settings.num_hidden_layers)
        transformer = transformers.AutoModel.from_pretrained(
            folder, config=settings, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError, SafetensorError) as error:
        problem = str(error).strip().splitlines()[0]
        raise NestnpError(f"{folder} is not an encoder with safetensors weights: {problem}") from error
    if getattr(transformer, "pooler", None) is not None:
        transformer.pooler = None
    positions = getattr(settings, "max_position_embeddings", WINDOW + 2)
    tokenizer.backend_tokenizer.enable_truncation(min(WINDOW, positions - 2))
    return WordEncoder(transformer), Subwords(tokenizer.backend_tokenizer.to_str())


def add_lora(encoder: WordEncoder, rank: int) -> None:
    """Freeze the encoder and give each of its linear layers an adapter."""
    import peft

    linear = [name for name, module in encoder.named_modules() if isinstance(module, nn.Linear)]
    peft.inject_adapter_in_model(
        peft.LoraConfig(r=rank, lora_alpha=LORA_ALPHA, target_modules=linear), encoder
    )


def merge_lora(encoder: WordEncoder) -> None:
    """Fold the adapters into the layers that they adapt."""
    from peft.tuners.lora import LoraLayer

    for name, module in list(encoder.named_modules()):
        if isinstance(module, LoraLayer):
            module.merge()
            encoder.set_submodule(name, module.get_base_layer())


def build_network(config: ModelConfig, encoder: WordEncoder) -> Network:
    if config.lora_rank:
        add_lora(encoder, config.lora_rank)
    return NETWORKS[config.engine](encoder, config)


def own_weights(network: Network) -> dict[str, Tensor]:
    """What the weights file holds: the adapters and the head."""
    named = network.named_parameters()
    return {name: value for name, value in named if "lora_" in name or not name.startswith("encoder.")}


def load_network(model: ModelInfo) -> tuple[Network, Subwords]:
    encoder, subwords = load_encoder(encoder_of(model), model.config.layers)
    network = build_network(model.config, encoder)
    path = model.path / WEIGHTS
    try:
        saved = load_file(path)
    except SafetensorError as error:
        raise InputError(f"The weights are damaged ({error}). Copy the model again.", str(path)) from error
    shapes = [{name: value.shape for name, value in named.items()} for named in (saved, own_weights(network))]
    if shapes[0] != shapes[1]:
        raise InputError("The weights do not fit the model's settings and encoder.", str(path))
    network.load_state_dict(saved, strict=False)
    return network.eval(), subwords
