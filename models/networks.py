"""The engines' networks. Each is a few named parts that torch runs directly, or that export to ONNX."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from nestnp.models.config import ModelConfig

LONGEST = 32  # longer spans share a length embedding


class WordEncoder(nn.Module):
    """A transformer, with one vector for each word: the mean of its first and last subword."""

    def __init__(self, transformer: nn.Module) -> None:
        super().__init__()
        self.transformer = transformer
        self.size: int = transformer.config.hidden_size  # type: ignore[union-attr, assignment]

    def forward(self, ids: Tensor, mask: Tensor, first: Tensor, last: Tensor) -> Tensor:
        states = self.transformer(input_ids=ids, attention_mask=mask)[0].flatten(0, 1)
        return (states.index_select(0, first) + states.index_select(0, last)) / 2  # [words, size]


class PaperNetwork(nn.Module):
    """Five classes for every word and pipe, in the order NP, R, D, N, O."""

    def __init__(self, encoder: WordEncoder, config: ModelConfig) -> None:
        super().__init__()
        self.encoder = encoder
        self.classifier = nn.Linear(encoder.size, 5)

    def tokens(self, ids: Tensor, mask: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor]:
        return (self.classifier(self.encoder(ids, mask, first, last)).float(),)


class FastNetwork(nn.Module):
    """Encodes the words once. Pipes and categories are then read off vectors of spans."""

    def __init__(self, encoder: WordEncoder, config: ModelConfig) -> None:
        super().__init__()
        width, hidden = config.width, config.width * 3 // 2
        self.encoder = encoder
        self.word = nn.Sequential(nn.Linear(encoder.size, hidden), nn.GELU(), nn.Dropout(0.1))
        self.roles = nn.Linear(hidden, 5 * width)
        self.noun = nn.Linear(hidden, 1)
        self.tag = nn.Linear(hidden, len(config.tags))
        self.length = nn.Embedding(LONGEST + 1, width)
        nn.init.normal_(self.length.weight, std=0.02)
        self.norm = nn.LayerNorm(width)
        self.neighbours = nn.ModuleList(nn.Linear(3 * width, width) for _ in range(2))
        self.pair = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, 3))
        self.category = nn.Sequential(nn.Linear(width, width), nn.ReLU())
        self.chain = nn.Linear(width, len(config.categories))
        nn.init.constant_(self.chain.bias[:1].data, 6.0)  # most spans are no phrase

    def words(self, ids: Tensor, mask: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor, ...]:
        """What each word adds to a span that it opens or closes, and its logits as a noun and for tags."""
        hidden = self.word(self.encoder(ids, mask, first, last))
        opens, closes, left, right, inner = self.roles(hidden).float().chunk(5, dim=1)
        total = inner.cumsum(0)
        opening = torch.cat([opens, left, total - inner], dim=1)  # [words, 3 * width]
        closing = torch.cat([closes, right, total], dim=1)
        return opening, closing, self.noun(hidden).float().squeeze(1), self.tag(hidden).float()

    def pipes(self, opening: Tensor, closing: Tensor, spans: Tensor, joined: Tensor) -> tuple[Tensor]:
        """Logits between each segment and the next. `joined` is 0 where the next is another sentence's."""
        segments = self._vectors(opening, closing, spans)
        gate = joined.unsqueeze(1)  # [segments - 1, 1]
        for layer in self.neighbours:
            edge = torch.zeros_like(segments[:1])
            before, after = torch.cat([edge, segments[:-1] * gate]), torch.cat([segments[1:] * gate, edge])
            segments = segments + F.relu(layer(torch.cat([before, segments, after], dim=1)))
        return (self.pair(torch.cat([segments[:-1], segments[1:]], dim=1)).float(),)

    def spans(self, opening: Tensor, closing: Tensor, spans: Tensor) -> tuple[Tensor]:
        """Logits for each span's chain of categories. The first chain is the empty one: no phrase."""
        return (self.chain(self.category(self._vectors(opening, closing, spans))).float(),)

    def _vectors(self, opening: Tensor, closing: Tensor, spans: Tensor) -> Tensor:
        starts, ends = spans[:, 0], spans[:, 1]
        opens, left, before = opening.index_select(0, starts).chunk(3, dim=1)
        closes, right, total = closing.index_select(0, ends - 1).chunk(3, dim=1)
        lengths = ends - starts
        mean = (total - before) / lengths.unsqueeze(1).float()
        return self.norm(opens + closes + left * right + mean + self.length(lengths.clamp(max=LONGEST)))


Network = FastNetwork | PaperNetwork
NETWORKS: dict[str, type[Network]] = {"fast": FastNetwork, "paper": PaperNetwork}
