"""Writing a trained network as a model's folder."""

import shutil
from pathlib import Path

from safetensors.torch import save

from nestnp.core.atomic import atomic
from nestnp.models.card import card_markdown
from nestnp.models.config import CARD, CONFIG, ENCODER, WEIGHTS, ModelConfig
from nestnp.models.hub import FILES
from nestnp.models.weights import own_weights
from nestnp.training.start import Start


def save_model(start: Start, config: ModelConfig, folder: Path) -> None:
    """The folder stands alone, but for an unchanged encoder that Hugging Face has."""
    tuned = not config.lora_rank
    if tuned or not start.from_hub:
        (folder / ENCODER).mkdir(exist_ok=True)
        for path in {path for pattern in FILES for path in start.encoder_folder.glob(pattern)}:
            if not (tuned and "safetensors" in path.name):
                shutil.copyfile(path, folder / ENCODER / path.name)
    if tuned:
        start.network.encoder.transformer.save_pretrained(folder / ENCODER)  # type: ignore[operator]
    weights = {name: value.detach().half().cpu() for name, value in own_weights(start.network).items()}
    files = {
        WEIGHTS: save(weights),
        CARD: card_markdown(folder.resolve().name, config).encode(),
        CONFIG: config.model_dump_json().encode() + b"\n",
    }
    for name, data in files.items():
        with atomic(folder / name) as draft:
            draft.write_bytes(data)
