"""A chunker's card, as Markdown."""

from nestnp.models.card import _code
from nestnp.models.chunker.config import ChunkerConfig


def card_markdown(name: str, config: ChunkerConfig) -> str:
    card = config.card
    rows = {
        "Engine": "flat chunker: an averaged structured perceptron over entropy-guided templates",
        "Language": _code(config.language),
        "Chunk types": ", ".join(map(_code, config.types)),
        "Data": f"{', '.join(map(_code, card.data))}: {card.sentences:,} sentences",
        "Dev F1": ", ".join(f"`{name}` {f1:.1f}" for name, f1 in card.scores.items()) or "not measured",
        "Licence": _code(card.licence),
        "Settings": ", ".join(_code(f"{setting}={value}") for setting, value in card.settings.items()),
    }
    table = "\n".join(f"| {title} | {value} |" for title, value in rows.items())
    return f"# {_code(name)}\n\n| | |\n|---|---|\n{table}\n"
