"""The network that training starts from: a bare encoder, or what a nestnp model has learnt."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from nestnp.core.sentence import Sentence
from nestnp.models.config import ENCODER, ModelConfig
from nestnp.models.hub import encoder_folder, encoder_of
from nestnp.models.networks import NETWORKS, Network
from nestnp.models.registry import find_model
from nestnp.models.subwords import Subwords
from nestnp.models.weights import add_lora, load_encoder, load_network, merge_lora
from nestnp.training.labels import collect_categories, collect_tags
from nestnp.training.settings import Settings


class Start(NamedTuple):
    network: Network
    config: ModelConfig
    subwords: Subwords
    encoder_folder: Path
    from_hub: bool  # whether the encoder can be had again by name


def start_network(settings: Settings, sentences: Sequence[Sentence]) -> Start:
    torch.manual_seed(settings.seed)
    if base := find_model(settings.base):
        folder, from_hub, config = encoder_of(base), not (base.path / ENCODER).is_dir(), base.config
        learnt, subwords = load_network(base)
        encoder = learnt.encoder
    else:
        folder, from_hub = encoder_folder(settings.base), not Path(settings.base).is_dir()
        encoder, subwords = load_encoder(folder, settings.layers)
        name, revision = (settings.base, folder.name) if from_hub else (folder.resolve().name, None)
        config = ModelConfig(encoder=name, revision=revision, layers=settings.layers, width=settings.width)

    rank = settings.lora_rank and (config.lora_rank or settings.lora_rank)
    if not rank:
        merge_lora(encoder)
        encoder.requires_grad_(True)
    elif not config.lora_rank:
        add_lora(encoder, rank)

    fast, same_head = settings.engine == "fast", base and base.config.engine == settings.engine
    old = config if same_head else ModelConfig(encoder="")
    config = config.model_copy(
        update=settings.model_dump(include={"engine", "language", "force", "description"})
        | {
            "lora_rank": rank,
            "tags": collect_tags(sentences, old.tags) if fast else (),
            "categories": collect_categories(sentences, old.categories) if fast else (),
            "calibration": old.calibration,
        }
    )
    network = NETWORKS[config.engine](encoder, config)
    if same_head:
        _inherit_head(network, learnt)
    return Start(network, config, subwords, folder, from_hub)


def _inherit_head(network: Network, learnt: Network) -> None:
    """Copy the head. New labels come after the old ones, and start out unlikely."""
    new = network.state_dict()
    for name, value in learnt.state_dict().items():
        if name.startswith("encoder."):
            continue
        if name.startswith(("tag.", "chain.")):
            new[name].fill_(-4.0 if name.endswith("bias") else 0.0)
        new[name][: len(value)] = value
