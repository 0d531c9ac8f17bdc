"""The Banco Central's English minutes, from the text of their PDF into numbered paragraphs."""

import re
from collections.abc import Iterator

from knowledge.documents.blocks import tidy
from knowledge.documents.printed import between_running_heads, read_pages

_MEETING = r"(\d+) ?(?:st|nd|rd|th)? (?:Copom )?Meeting"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_BANK = "(?:Central Bank of Brazil|Banco Central do Brasil)"
_HEAD = re.compile(rf"(?:{_BANK} )?{_MEETING}|(?:\d+ )?bcb\.gov\.br")
_BESIDE_HEAD = re.compile(
    rf"{_BANK}|COPOM|\d\d?"
    rf"|{_MONTH} {_DAY}(?: ?(?:[-–]|and))?(?: ?(?:{_MONTH} )?{_DAY})?(?:, \d{{4}})?"
)
# Where a PDF's text loses or gains a space, and what belongs there.
_SPACING = (
    (re.compile(rf" (?={_MEETING}\nCOPOM)"), "\n"),  # a running head after the page's last line
    (re.compile(r"(?m)(?<=^\d)(?=[A-Z][a-z])"), " "),  # a note's number
    (re.compile(r"(?m)(?:(?<=^\d\.)|(?<=^\d\d\.))(?=[A-Z])"), " "),  # a paragraph's
    (re.compile(r"(?<=\w) (?=-[a-z]|\.(?!\d))|(?<=\w-) (?!and |or )(?=[a-z])"), ""),
)
_TABLE = re.compile(r"(?ms)^Table \d+$.*?(?=^\d+\. |^[A-H]\) |\Z)")
_NUMBERED = re.compile(r"(\d{1,3})\. (.+)")
_NOTE_MARK = re.compile(r"(?:(?<=[A-Za-z]{3})|(?<=[a-z%)][.,])|(?<=[%)”]))\d(?= |[.,;]|$)(?!.\d)")


def meeting_named(minutes: str) -> int | None:
    """The meeting on the cover."""
    named = re.search(_MEETING, tidy(minutes))
    return int(named[1]) if named else None


def read_paragraphs(minutes: str) -> list[tuple[int, str]]:
    """The number and text of each paragraph, without the notes or their marks."""
    blocks = read_pages((None, page) for page in _pages(minutes))
    found = (_NUMBERED.fullmatch(block.text) for block in blocks if block.kind == "text")
    return [(int(match[1]), _NOTE_MARK.sub("", match[2])) for match in found if match]


def _pages(minutes: str) -> Iterator[str]:
    text = "\n".join(filter(None, map(tidy, minutes.splitlines())))
    for place, space in _SPACING:
        text = place.sub(space, text)
    lines = _TABLE.sub("", text).splitlines()
    return map("\n".join, between_running_heads(lines, _HEAD, _BESIDE_HEAD))
