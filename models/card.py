"""A model's card, as Markdown."""

from nestnp.models.config import Card, ModelConfig


def code(text: object) -> str:
    """Names are users' text. In a code span they stay literal."""
    return "`" + " ".join(str(text).replace("`", "'").replace("|", "/").split()) + "`"


def card_markdown(name: str, config: ModelConfig) -> str:
    card = config.card
    encoder = code(config.encoder) + (f", first {config.layers} layers" if config.layers else "")
    tuning = f"LoRA adapters of rank {config.lora_rank}" if config.lora_rank else "fully fine-tuned"
    rows = {
        "Engine": code(config.engine),
        "Language": code(config.language),
        "Encoder": f"{encoder}; {tuning}",
        "Trained from": code(card.base),
    }
    return card_table(name, rows, card)


def card_table(name: str, rows: dict[str, str], card: Card) -> str:
    """These rows, then those that every card has."""
    scores = ", ".join(f"`{metric}` {f1:.1f}" for metric, f1 in card.scores.items())
    rows = rows | {
        "Data": f"{', '.join(map(code, card.data))}: {card.sentences:,} sentences",
        "Dev F1": scores or "not measured: there was no dev set",
        "Licence": code(card.licence),
        "Settings": ", ".join(code(f"{setting}={value}") for setting, value in card.settings.items()),
    }
    table = "\n".join(f"| {title} | {value} |" for title, value in rows.items())
    return f"# {code(name)}\n\n| | |\n|---|---|\n{table}\n"
