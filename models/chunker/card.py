"""A chunker's card, as Markdown."""

from nestnp.models.card import card_table, code
from nestnp.models.chunker.config import ChunkerConfig


def card_markdown(name: str, config: ChunkerConfig) -> str:
    rows = {
        "Engine": "flat chunker: an averaged structured perceptron over entropy-guided templates",
        "Language": code(config.language),
        "Chunk types": ", ".join(map(code, config.types)),
    }
    return card_table(name, rows, config.card)
