"""What we say to the model, from prompts.toml."""

import html
import tomllib
from functools import cache
from importlib.resources import files


@cache
def _templates() -> dict[str, str]:
    return tomllib.loads(files(__package__).joinpath("prompts.toml").read_text(encoding="utf-8"))


def prompt(name: str, /, **values: object) -> str:
    """A template, filled. Values are escaped, so none can close the tag that encloses it."""
    escaped = {key: html.escape(str(value), quote=False) for key, value in values.items()}
    return _templates()[name].format(**escaped).strip()
