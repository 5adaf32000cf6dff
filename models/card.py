"""A model's card, as Markdown."""

from nestnp.models.config import ModelConfig


def _code(text: object) -> str:
    """Names are users' text. In a code span they stay literal."""
    return "`" + " ".join(str(text).replace("`", "'").replace("|", "/").split()) + "`"


def card_markdown(name: str, config: ModelConfig) -> str:
    card = config.card
    encoder = _code(config.encoder) + (f", first {config.layers} layers" if config.layers else "")
    tuning = f"LoRA adapters of rank {config.lora_rank}" if config.lora_rank else "fully fine-tuned"
    scores = ", ".join(f"`{metric}` {f1:.1f}" for metric, f1 in card.scores.items())
    rows = {
        "Engine": _code(config.engine),
        "Language": _code(config.language),
        "Encoder": f"{encoder}; {tuning}",
        "Trained from": _code(card.base),
        "Data": f"{', '.join(map(_code, card.data))}: {card.sentences:,} sentences",
        "Dev F1": scores or "not measured: the corpus was too small to split",
        "Licence": _code(card.licence),
        "Settings": ", ".join(_code(f"{setting}={value}") for setting, value in card.settings.items()),
    }
    table = "\n".join(f"| {title} | {value} |" for title, value in rows.items())
    return f"# {_code(name)}\n\n| | |\n|---|---|\n{table}\n"
