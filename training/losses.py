"""Each engine's loss on a batch of examples, summed. What gold does not say is left out."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from nestnp.core.sentence import TAGS, Sentence
from nestnp.models.config import ModelConfig
from nestnp.models.fast import chain_kinds, pack_spans
from nestnp.models.networks import FastNetwork, Network, PaperNetwork
from nestnp.models.paper import PIPE, N, O
from nestnp.models.subwords import Subwords
from nestnp.models.torch_runtime import on_device
from nestnp.training.examples import Example
from nestnp.training.labels import chains_of

UNKNOWN = -100  # what `cross_entropy` ignores
ANY_NP, ANY_OTHER = -2, -1  # the last rows of `Loss.allowed`
TAG_WEIGHT = 0.3


def noun_targets(sentence: Sentence, yes: int, no: int) -> list[int]:
    nouns = set(sentence.nouns)
    otherwise = no if sentence.nouns_known else UNKNOWN
    return [yes if word in nouns else otherwise for word in range(len(sentence.words))]


class Loss(nn.Module):
    """A module, so that one call of `forward` uses every weight, as data parallelism needs."""

    def __init__(self, network: Network, config: ModelConfig, subwords: Subwords) -> None:
        super().__init__()
        self.network, self.subwords = network, subwords
        self.tags = {tag: index for index, tag in enumerate(config.tags)}
        self.chains = {chain: index for index, chain in enumerate(config.categories)}
        if config.categories:
            # [targets, chains]: each chain by itself, then any NP, then any other phrase
            self.allowed = np.vstack([np.eye(len(self.chains), dtype=bool), *chain_kinds(config.categories)])

    def forward(self, examples: Sequence[Example]) -> Tensor:
        inputs = self._tensors(*self.subwords.pack([example.tokens for example in examples]))
        if isinstance(self.network, PaperNetwork):
            return self._paper(self.network, examples, inputs)
        return self._fast(self.network, examples, inputs)

    def _tensors(self, *values: object) -> list[Tensor]:
        return on_device(values, next(self.parameters()).device)

    def _cross_entropy(self, logits: Tensor, targets: Sequence[int]) -> Tensor:
        (wanted,) = self._tensors(np.array(targets, dtype=np.int64))
        return F.cross_entropy(logits, wanted, reduction="sum")

    def _paper(self, network: PaperNetwork, examples: Sequence[Example], inputs: list[Tensor]) -> Tensor:
        targets = []
        for sentence, tokens, (step,) in examples:
            pipes, words = map(TAGS.index, step.pipes), iter(noun_targets(sentence, N, O))
            targets += [next(pipes if token == PIPE else words) for token in tokens]
        return self._cross_entropy(network.tokens(*inputs)[0], targets)

    def _fast(self, network: FastNetwork, examples: Sequence[Example], inputs: list[Tensor]) -> Tensor:
        sentences = [example.sentence for example in examples]
        firsts = [0, *accumulate(len(sentence.words) for sentence in sentences)]
        opening, closing, noun_logits, tag_logits = network.words(*inputs)

        nouns = [target for sentence in sentences for target in noun_targets(sentence, 1, 0)]
        tags = [self.tags.get(tag, UNKNOWN) for s in sentences for tag in s.tags or [""] * len(s.words)]
        loss = self._cross_entropy(F.pad(noun_logits.unsqueeze(1), (1, 0)), nouns)
        loss = TAG_WEIGHT * (loss + self._cross_entropy(tag_logits, tags))

        steps = [(index, step) for index, example in enumerate(examples) for step in example.steps]
        if steps:
            packed = pack_spans([(index, step.segments) for index, step in steps], firsts)
            (logits,) = network.pipes(opening, closing, *self._tensors(*packed))
            pipes = [target for _, step in steps for target in (*map(TAGS.index, step.pipes), UNKNOWN)]
            loss = loss + 0.5 * self._cross_entropy(logits, pipes[:-1])

        spans, targets, weights = zip(*map(self._span_targets, sentences, firsts), strict=True)
        spans_at, allowed, weight = self._tensors(
            np.concatenate(spans), self.allowed[np.concatenate(targets)], np.concatenate(weights)
        )
        (logits,) = network.spans(opening, closing, spans_at)
        right = logits.masked_fill(~allowed, -1e4).logsumexp(dim=1)
        return loss + ((logits.logsumexp(dim=1) - right) * weight).sum()

    def _span_targets(self, sentence: Sentence, first: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        length = len(sentence.words)
        table = np.zeros((length + 1, length + 1), dtype=np.int64)
        for span, chain in chains_of(sentence).items():
            table[span] = self.chains.get(chain, ANY_NP if "NP" in chain else ANY_OTHER)
        starts, ends = np.triu_indices(length + 1, 1)
        targets = table[starts, ends]
        # Most non-phrases are easy, so they are sampled. The hard ones start and end where phrases do.
        hard = np.take(table.any(axis=1), starts) & np.take(table.any(axis=0), ends)
        chances = np.where((targets != 0) | (ends - starts <= 2), 1, np.where(hard, 20, 3) / length).clip(
            max=1
        )
        kept = torch.rand(len(starts)).numpy() < chances
        return np.c_[starts, ends][kept] + first, targets[kept], (1 / chances[kept]).astype(np.float32)
