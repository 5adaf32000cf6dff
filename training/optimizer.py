"""AdamW, with Muon for the adapters and the head's hidden layers if the settings ask for it."""

import torch
from torch import Tensor

from nestnp.training.settings import Settings

WARM_UP = 0.04  # of the run
OUTPUTS = ("tag.", "chain.", "noun.", "length.", "pair.2.", "classifier.")  # and embeddings: not for Muon


class Optimizer:
    def __init__(self, weights: dict[str, Tensor], settings: Settings) -> None:
        groups: dict[bool, list[dict]] = {True: [], False: []}
        for in_encoder, rate in ((True, settings.learning_rate), (False, settings.head_learning_rate)):
            named = {
                name: value for name, value in weights.items() if name.startswith("encoder.") == in_encoder
            }
            for muon, group in groups.items():
                if chosen := [
                    value for name, value in named.items() if _for_muon(name, value, settings) == muon
                ]:
                    group.append({"params": chosen, "peak": rate})
        self.parts: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(groups[False], betas=(0.9, 0.98), fused=True)
        ]
        if groups[True]:
            self.parts.append(
                torch.optim.Muon(groups[True], weight_decay=0.03, adjust_lr_fn="match_rms_adamw")
            )

    def step(self, done: float) -> None:
        """Update the weights. The rate warms up, then falls to nothing as the share `done` reaches 1."""
        for part in self.parts:
            for group in part.param_groups:
                group["lr"] = group["peak"] * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            part.step()
            part.zero_grad()

    def tensors(self) -> dict[str, Tensor]:
        return {
            f"{number}/{index}/{name}": value
            for number, part in enumerate(self.parts)
            for index, state in part.state_dict()["state"].items()
            for name, value in state.items()
        }

    def restore(self, tensors: dict[str, Tensor]) -> None:
        states: list[dict[int, dict[str, Tensor]]] = [{} for _ in self.parts]
        for key, value in tensors.items():
            number, index, name = key.split("/")
            states[int(number)].setdefault(int(index), {})[name] = value
        for part, state in zip(self.parts, states, strict=True):
            part.load_state_dict(part.state_dict() | {"state": state})


def _for_muon(name: str, value: Tensor, settings: Settings) -> bool:
    hidden = "lora_" in name or not name.startswith(("encoder.", *OUTPUTS))
    return settings.optimizer == "muon" and value.ndim == 2 and hidden
