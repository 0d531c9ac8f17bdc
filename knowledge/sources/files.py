"""A folder's files as text."""

from pathlib import Path

from charset_normalizer import from_bytes

from knowledge.errors import CopomError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what editors and Excel save in Brazil


def decode(data: bytes) -> str | None:
    """The text in the first of the encodings that fits, or None if it is no text."""
    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1)
    # The library's own ranking takes some long UTF-8 texts for Windows-1252.
    found = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    return None if found is None or "\0" in str(found) else str(found)


def read_text(path: Path) -> str:
    if (text := decode(path.read_bytes())) is None:
        raise CopomError(f"{path}: not a text file; save it as UTF-8 text or CSV.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
