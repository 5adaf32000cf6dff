"""The one training loop: both engines, LoRA or full fine-tuning, one process or many."""

import math
import time
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import torch
from accelerate import Accelerator
from torch import nn
from tqdm import tqdm

from nestnp.core.errors import NestnpError
from nestnp.core.metrics import evaluate
from nestnp.core.sentence import Sentence
from nestnp.models.decoding import as_sentence
from nestnp.models.parser import Parser
from nestnp.models.torch_runtime import TorchRuntime, autocast, place
from nestnp.training.calibrate import fit_calibration
from nestnp.training.checkpoint import Position, load_checkpoint, save_checkpoint
from nestnp.training.examples import Example, in_parts, make_batches
from nestnp.training.losses import Loss
from nestnp.training.optimizer import Optimizer
from nestnp.training.progress import Event, log_event
from nestnp.training.settings import Settings
from nestnp.training.start import Start

PART_TOKENS = 2000  # a larger batch is read in parts, and their gradients are summed
CHECKPOINT_SECONDS = 60
LOG_SECONDS = 2


def standard_error(f1: float, nps: int) -> float:
    """Of a score on so many NPs. A smaller lead is luck, and a later epoch has learnt more."""
    return math.sqrt(f1 * (100 - f1) / max(nps, 1))


class Trainer:
    def __init__(
        self, start: Start, settings: Settings, accelerator: Accelerator, folder: Path, run: str
    ) -> None:
        self.start, self.settings, self.accelerator = start, settings, accelerator
        self.folder, self.run = folder, run
        self.device = accelerator.device
        network = place(start.network, self.device)
        if self.device.type == "cpu":  # fused attention's backward pass takes a fifth of an update there
            network.encoder.transformer.set_attn_implementation("eager")  # type: ignore[operator]
        self.weights: dict[str, torch.Tensor] = {
            name: value for name, value in network.named_parameters() if value.requires_grad
        }
        self.origin = {
            name: value.detach().clone() for name, value in self.weights.items() if settings.keep_base
        }
        self.optimizer = Optimizer(self.weights, settings)
        self.position: Position = load_checkpoint(folder, run, self.weights, self.optimizer)
        self.loss = accelerator.prepare_model(Loss(network, start.config, start.subwords))
        self.parser = Parser(TorchRuntime(network, start.subwords, self.device), start.config, folder.name)

    def fit(self, sentences: Sequence[Sentence], dev: Sequence[Sentence]) -> None:
        """Train to the end, and leave the network with its best weights: with no dev set, its last."""
        position, main = self.position, self.accelerator.is_main_process
        epochs = self.settings.epochs_for(sum(len(sentence.words) for sentence in sentences))
        began = time.monotonic() - position.seconds
        logged = saved = position.seconds
        losses: list[float] = []
        shape = "{l_bar}{bar}| epoch {n:.2f} of {total:g} [{elapsed}<{remaining}{postfix}]"
        with tqdm(
            total=epochs, initial=position.epoch, bar_format=shape, disable=None if main else True
        ) as bar:
            while position.epoch < epochs:
                batches, share = self._own_batches(sentences), min(1, epochs - position.epoch)
                count = math.ceil(len(batches) * share)
                for batch in batches[position.batch : count]:
                    losses.append(
                        self._update(
                            batch, (position.epoch + share * (position.batch + 0.5) / count) / epochs
                        )
                    )
                    position.batch += 1
                    position.seconds = time.monotonic() - began
                    now = position.epoch + share * position.batch / count
                    bar.update(now - bar.n)
                    if main and (position.seconds - logged > LOG_SECONDS or position.batch == count):
                        loss, losses, logged = sum(losses) / len(losses), [], position.seconds
                        log_event(self.folder, Event(now / epochs, now, position.seconds, loss=loss))
                    if position.seconds - saved > CHECKPOINT_SECONDS:
                        saved = self._save()
                now = position.epoch + share
                if main and dev:
                    scores = self._keep_if_best(dev)
                    kept = scores is position.scores
                    log_event(self.folder, Event(now / epochs, now, position.seconds, dev=scores, kept=kept))
                    bar.set_postfix_str(f"dev F1 {scores['multiword']:.1f}")
                position.epoch, position.batch = position.epoch + 1, 0
                saved = self._save()
        self.start.network.load_state_dict(position.best or self._copy(self.settings.keep_base), strict=False)
        self.start.network.eval()

    def _copy(self, keep_base: float = 0) -> dict[str, torch.Tensor]:
        """The weights, moved part of the way back to where they began, so that less is forgotten."""
        return {
            name: value.detach().lerp(self.origin.get(name, value.detach()), keep_base).cpu()
            for name, value in self.weights.items()
        }

    def _keep_if_best(self, dev: Sequence[Sentence]) -> dict[str, float]:
        network, now, result = self.start.network.eval(), self._copy(), self._copy(self.settings.keep_base)
        network.load_state_dict(result, strict=False)
        readings = list(self.parser.stream_readings(dev))
        network.load_state_dict(now, strict=False)
        predicted = (as_sentence(*pair, self.start.config, self.parser.name) for pair in readings)
        scores = {name: round(score.f1, 2) for name, score in evaluate(dev, predicted).items()}
        top = self.position.top_f1 = max(self.position.top_f1, scores["multiword"])
        nps = sum(len(sentence.multiword_nps) for sentence in dev)
        if scores["multiword"] >= top - standard_error(top, nps):
            self.position.scores, self.position.calibration = scores, fit_calibration(readings)
            self.position.best = result
        return scores

    def _own_batches(self, sentences: Sequence[Sentence]) -> list[list[Example]]:
        """This process's share of the epoch. All get equally many, the last ones by starting over."""
        batches = make_batches(sentences, self.settings, self.start.subwords, self.position.epoch)
        if not batches:
            raise NestnpError("The training sentences have no phrases to learn from.")
        rank, processes = self.accelerator.process_index, self.accelerator.num_processes
        return [batches[(at + rank) % len(batches)] for at in range(0, len(batches), processes)]

    def _update(self, batch: list[Example], done: float) -> float:
        torch.manual_seed(hash((self.settings.seed, self.position.updates, self.accelerator.process_index)))
        self.loss.train()
        self.start.network.encoder.eval()  # its dropout costs more time than it gains accuracy
        tokens, total = sum(len(example.tokens) for example in batch), 0.0
        parts = list(in_parts(batch, PART_TOKENS))
        for part in parts:
            with nullcontext() if part is parts[-1] else self.accelerator.no_sync(self.loss):
                with autocast(self.device):
                    loss = self.loss(part) / tokens
                self.accelerator.backward(loss)
            total += loss.item()
        if not math.isfinite(total):
            raise NestnpError("The loss is no longer a number. Train again with a lower learning rate.")
        nn.utils.clip_grad_norm_(self.weights.values(), 1.0, foreach=self.device.type != "mps")
        self.optimizer.step(done)
        self.position.updates += 1
        return total

    def _save(self) -> float:
        if self.accelerator.is_main_process:
            save_checkpoint(self.folder, self.run, self.position, self.weights, self.optimizer)
        return self.position.seconds
