"""Two sentences compared word by word."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache

from knowledge.data import load, word_set
from knowledge.reply import Run, Style
from knowledge.text import RAISED_DIGITS, fold

_WORD = r"\w+(?:(?:-|(?<=\d)[.,/](?=\d))\w+)*"
# A figure is one word, with its sign, its currency and its unit: "R$ 5,10/US$", "-0,4%".
_FIGURE = rf"(?:(?:R\$/US\$|R\$|US\$) ?|[-+−])?(?=\d){_WORD}(?: ?%| ?/US\$|/barril)?"
# A footnote's mark rides on the word before it, and is no part of its spelling.
_TOKEN = re.compile(rf"\s*(?:\([ivx]{{1,4}}\)|{_FIGURE}|{_WORD}|\S)(?: ?[{RAISED_DIGITS}]+)?")
_TYPOGRAPHY = str.maketrans("“”‘’–—", "\"\"''--", f" {RAISED_DIGITS}")
_LONGEST_ISLAND = 2
_LONG_EDIT = 6

_Edit = tuple[slice, slice]  # of the old tokens, and of the new


def spelling(text: str) -> tuple[str, ...]:
    """The words and marks of a text, whatever its spacing and its style of quotes and dashes."""
    return tuple(token.translate(_TYPOGRAPHY) for token in _tokens(text))


def content_words(text: str) -> list[str]:
    """The words that carry meaning, without case or accents."""
    fillers = word_set("changes/signals", "fillers")
    words = map(fold, spelling(text))
    return [word for word in words if any(map(str.isalnum, word)) and word not in fillers]


def text_in(runs: Iterable[Run], *styles: Style) -> str:
    return " ".join(run.text for run in runs if run.style in styles)


def diff_words(old: str, new: str) -> tuple[Run, ...]:
    """The new sentence, with the words that left struck and those that entered marked."""
    before, after = _tokens(old), _tokens(new)
    runs: list[Run] = []
    done = 0
    for dropped, added in _edits(spelling(old), spelling(new)):
        runs.append(Run(text="".join(after[done : added.start])))
        runs += _marked(before[dropped], "dropped")
        runs += _marked(after[added], "added", apart=bool(before[dropped]))
        done = added.stop
        if done == 0 and after:
            runs.append(Run(text=" "))
    runs.append(Run(text="".join(after[done:])))
    return joined(runs)


def mark_additions(old: str, new: str) -> tuple[Run, ...]:
    """The new sentence as it stands, with the words that the old one lacked marked."""
    after = _tokens(new)
    runs: list[Run] = []
    done = 0
    for _, added in _edits(spelling(old), spelling(new)):
        runs += [Run(text="".join(after[done : added.start])), *_marked(after[added], "added")]
        done = added.stop
    return joined([*runs, Run(text="".join(after[done:]))])


def joined(runs: Iterable[Run]) -> tuple[Run, ...]:
    """Neighbours of one style as one run, and no empty runs."""
    merged: list[Run] = []
    for run in runs:
        if merged and merged[-1].style == run.style:
            merged[-1] = Run(text=merged[-1].text + run.text, style=run.style)
        elif run.text:
            merged.append(run)
    return tuple(merged)


def _tokens(text: str) -> list[str]:
    """Each word or mark, with the space before it."""
    return _TOKEN.findall(" ".join(text.split()))


def _edits(old: Sequence[str], new: Sequence[str]) -> list[_Edit]:
    """What to replace by what. Two edits with only an island between them read better as one."""
    edits: list[_Edit] = []
    for tag, i, j, start, stop in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            continue
        edit = slice(i, j), slice(start, stop)
        if edits and _is_island(new[edits[-1][1].stop : start], edits[-1], edit):
            dropped, added = edits.pop()
            edit = slice(dropped.start, j), slice(added.start, stop)
        edits.append(edit)
    return edits


def _is_island(tokens: Sequence[str], *around: _Edit) -> bool:
    """A lone "de" or comma, or a word that two long edits happen to share."""
    long = all(sum(side.stop - side.start for side in edit) >= _LONG_EDIT for edit in around)
    meaningful = len(content_words(" ".join(tokens)))
    return len(tokens) <= _LONGEST_ISLAND and meaningful <= (1 if long else 0)


def _marked(tokens: Sequence[str], style: Style, *, apart: bool = False) -> Iterator[Run]:
    text = "".join(tokens)
    if text:
        yield Run(text=" " if apart or text.startswith(" ") else "")
        yield Run(text=text.lstrip(), style=style)


@cache
def signals(name: str) -> re.Pattern[str]:
    """A list of signals.toml as one pattern."""
    return _any_of(load("changes/signals")[name])


def cues_in(text: str) -> list[str]:
    folded = fold(text)
    return [name for name, pattern in _cues().items() if pattern.search(folded)]


@cache
def _cues() -> dict[str, re.Pattern[str]]:
    return {name: _any_of(patterns) for name, patterns in load("changes/signals")["cues"].items()}


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """From the start of a word. After a hyphen, "se" is a pronoun and not "if"."""
    return re.compile(rf"(?<![\w-])(?:{'|'.join(patterns)})")
