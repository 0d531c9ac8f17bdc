"""Portuguese prose into sentences."""

import re

from knowledge.text import RAISED_DIGITS

# A full stop, then perhaps closing marks or a footnote's, then the start of another sentence.
_BOUNDARY = re.compile(rf"""[.!?][)"”’*{RAISED_DIGITS}]{{0,3}} (?=[("“‘]?[A-ZÀ-ÖØ-Ý])""")
# Titles and the like never end a sentence. "a.a." and "p.p." do, when a capital follows.
_ABBREVIATION = re.compile(
    r"(?:^|[\s(])(?:[A-Z]|Sra?s?|Dra?|Prof|Dep|[Aa]rts?|[Nn][oº]|vs|St|ex|i\.e|e\.g|U\.S|J\.P)$"
    r"|^\d\d?$"  # an item's number
)
_MISSING_SPACE = re.compile(r"(?<=[a-zà-ú\d%)]\.)(?![IV]+\b|[TQ]\d)(?=[A-ZÀ-ÖØ-Ý])")  # not "2028.I"
_LONGEST_ABBREVIATION = 5
_FOOTNOTE_MARK = re.compile(f"[*{RAISED_DIGITS}]+")


def split_sentences(text: str) -> tuple[str, ...]:
    """A semicolon ends no sentence, so a list of risks stays whole."""
    text = _MISSING_SPACE.sub(" ", text)
    sentences, start = [], 0
    for boundary in _BOUNDARY.finditer(text):
        stop = boundary.start()
        if not _ABBREVIATION.search(text, max(0, stop - _LONGEST_ABBREVIATION), stop):
            sentences.append(text[start : boundary.end() - 1])
            start = boundary.end()
    return (*sentences, text[start:])


def unmarked(text: str) -> str:
    """Without its footnote marks, be they asterisks or raised digits."""
    return _FOOTNOTE_MARK.sub("", text)
