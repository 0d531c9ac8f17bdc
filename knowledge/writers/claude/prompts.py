"""What we say to the model, from prompts.toml."""

import html

from knowledge.data import load


def prompt(name: str, /, **values: object) -> str:
    """A template, filled. Values are escaped, so none can close the tag that encloses it."""
    escaped = {key: html.escape(str(value), quote=False) for key, value in values.items()}
    template: str = load("writers/claude/prompts")[name]
    return template.format(**escaped).strip()
