"""How long a job will take."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from nestnp.models.chunker.config import ChunkerSettings
from nestnp.models.config import ENCODER
from nestnp.models.registry import find_model
from nestnp.training.jobs.store import Job, list_jobs
from nestnp.training.settings import Settings
from nestnp.training.split import DEV_SHARE, FEWEST_SENTENCES, MOST_DEV

# A word costs 1 in the `fast` engine, with adapters on 8 layers of width 768. Such words a second:
CORE_WITH_BF16 = 400
CORE = 150
GPU = {"cuda": 7000, "mps": 2000}  # assumed, until a job has run on the device
CHUNKER = 30_000  # words a second, on one core
START_SECONDS = {"parser": 30, "chunker": 5}
STEPS = 8  # in a usual sentence
LEAST_SECONDS = 20  # a shorter job says little about this computer's speed


class Estimate(NamedTuple):
    seconds: float
    basis: str


def workload(
    settings: Settings | ChunkerSettings, sentences: int, words: int, *, split: bool = True
) -> tuple[int, float]:
    """How many words training reads over all epochs, and the cost of each."""
    if split and sentences >= FEWEST_SENTENCES:
        words = round(words * (1 - min(DEV_SHARE, MOST_DEV / sentences)))
    if isinstance(settings, ChunkerSettings):
        return round(words * settings.epochs), 0
    layers, width = _shape(settings)
    cost = max(layers / 8 * (width / 768) ** 2, 0.05) * (1 if settings.lora_rank else 1.5)
    if settings.engine == "paper":  # it reads the sentence, and its pipes, once for each step
        cost *= 1.4 * min(settings.steps_per_sentence or STEPS, STEPS)
    return round(words * settings.epochs_for(words)), round(cost, 3)


def estimate(words_read: int, cost: float, device: str = "auto") -> Estimate:
    """By the speed of the latest job like it, or else by the hardware."""
    start = START_SECONDS["parser" if cost else "chunker"]
    for job in list_jobs():
        alike = job.state == "done" and (job.plan.cost, job.plan.device) == (cost, device)
        if alike and (events := job.events()) and events[-1].seconds >= LEAST_SECONDS:
            seconds = events[-1].seconds * words_read / job.plan.words_read
            return Estimate(start + seconds, f"at the speed of job {job.id}")
    if not cost:
        return Estimate(start + words_read / CHUNKER, "on one core")
    speed, hardware = _hardware(device)
    return Estimate(start + words_read * cost / speed, f"on {hardware}")


def progress(job: Job) -> tuple[float, float | None]:
    """The share that is done, and the seconds left if the job is running and that can be told."""
    if job.state == "done":
        return 1, None
    if not (events := job.events()):
        return 0, None
    done, seconds = min(events[-1].done, 1), events[-1].seconds
    return done, seconds * (1 - done) / done if job.state == "running" and done else None


def in_words(seconds: float) -> str:
    """With no more precision than an estimate has."""
    minutes = round(seconds / 60)
    if minutes < 2:
        return "under a minute" if seconds < 45 else "about a minute"
    if minutes < 90:
        return f"about {minutes if minutes < 20 else 5 * round(minutes / 5)} minutes"
    hours = round(minutes / 60)
    return f"about {hours} hours" if hours < 48 else f"about {round(hours / 24)} days"


@cache
def _hardware(name: str) -> tuple[float, str]:
    import torch

    from nestnp.models.torch_runtime import has_bf16, pick_device

    device = pick_device(name)
    if device.type in GPU:
        return GPU[device.type], "the GPU"
    cores = torch.get_num_threads()
    speed = CORE_WITH_BF16 if has_bf16(device) else CORE
    useful = cores if cores <= 4 else 2 * cores**0.5  # small batches cannot keep many busy
    return speed * useful, f"{cores} CPU core{'s' * (cores > 1)}"


def _shape(settings: Settings) -> tuple[int, int]:
    """The encoder's layers and width. One that is not on this computer yet is judged by its name."""
    from huggingface_hub import try_to_load_from_cache

    encoder, kept, revision = settings.base, settings.layers, None
    if base := find_model(settings.base):
        encoder = str(base.path / ENCODER) if (base.path / ENCODER).is_dir() else base.config.encoder
        kept, revision = base.config.layers, base.config.revision
    layers, width = (24, 1024) if "large" in encoder else (12, 768)
    with suppress(OSError, ValueError, KeyError):
        local = Path(encoder, "config.json")
        path = local if local.exists() else try_to_load_from_cache(encoder, "config.json", revision=revision)
        config = json.loads(Path(str(path)).read_bytes())
        layers, width = config["num_hidden_layers"], config["hidden_size"]
    return min(kept or layers, layers), width
