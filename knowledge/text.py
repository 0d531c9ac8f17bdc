"""Text as it is compared: without case, accents or footnote marks."""

import re
import unicodedata

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
"""How a footnote's mark stands in a sentence. It is the `number` of that footnote."""

_ACCENTS = re.compile("[\u0300-\u036f]")
_MARKS = re.compile(f"[{RAISED_DIGITS}]")


def fold(text: str) -> str:
    """Footnote marks go too, or "5,30²" would become "5,302"."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", _MARKS.sub("", text).casefold()))
