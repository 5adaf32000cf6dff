"""The engines' networks. Each is a few named parts that torch runs directly, or that export to ONNX."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from nestnp.models.config import ModelConfig

LONGEST = 32  # longer spans share a length embedding
DOUBT = 0.3  # a span whose odds of being an NP are below this is merged as another phrase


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
        self.np_chains = nn.Buffer(
            torch.tensor([float("NP" in c) for c in config.categories]), persistent=False
        )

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

    def step(self, opening: Tensor, closing: Tensor, spans: Tensor, joined: Tensor) -> tuple[Tensor]:
        """Each pipe's probabilities. `NP` needs both a yes from the pipe and a likely NP as the result.

        A pipe sees only its neighbours. After one wrong merge it would go on calling what follows an NP.
        """
        (logits,) = self.pipes(opening, closing, spans, joined)
        as_np, as_other, keep = logits.softmax(dim=1).unbind(dim=1)
        kept = (keep >= torch.maximum(as_np, as_other)) | (joined == 0)
        yes = torch.ones(1, dtype=torch.bool, device=kept.device)
        opens, closes = torch.cat([yes, kept]), torch.cat([kept, yes])
        group = opens.long().cumsum(0) - 1  # [segments]: which of the next step's segments each is in
        result = torch.stack([spans[:, 0][opens][group[:-1]], spans[:, 1][closes][group[1:]]], dim=1)
        result = torch.where(joined.unsqueeze(1) > 0, result, spans[:-1])  # never across two sentences
        chance = self.spans(opening, closing, result)[0].softmax(dim=1).mul(self.np_chains).sum(dim=1)
        merge = as_np + as_other
        as_np = torch.minimum(as_np, merge * chance / (chance + (1 - chance) * DOUBT))
        return (torch.stack([as_np, (merge - as_np).clamp(min=0), keep], dim=1),)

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
