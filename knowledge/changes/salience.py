"""Which changes a rates desk reads first: guidance, then the risks, then its watch-list."""

import re
from collections.abc import Iterable
from typing import Literal

from knowledge.changes.redline import Change
from knowledge.changes.words import content_words, signals, text_in
from knowledge.documents.model import Passage
from knowledge.index.terms import stem, words
from knowledge.search.roles import roles_of
from knowledge.text import fold

Topic = Literal["guidance", "risks", "figures", "routine", "other"]
"""`figures` and `routine` say nothing that the decision, the vote and the projections don't."""

_TOPIC_WEIGHTS: dict[Topic, float] = {
    "guidance": 3,
    "risks": 2.2,
    "other": 1,
    "figures": 0.5,
    "routine": 0.1,
}
_COMMITTEE = re.compile("comite|copom|na conducao")
_ROLE_BONUSES = {"guidance": 0.7, "policy": 0.5, "debate": 1.2, "rationale": 0.3}
_WATCH_BONUSES = {"closely_watched": 0.8, "watched": 0.4}
_LARGEST_WATCH_BONUS = 2
_DROPPED = 0.8  # what the Copom says now comes before what it stopped saying
_ONE_WORD, _EACH_WORD = 0.75, 0.05
_COSMETIC = 0.1


def topic_of(change: Change) -> Topic:
    """A sentence that was guidance before it was reworded still counts as guidance."""
    topics = {_topic(passage) for passage in change.passages}
    return max(topics, key=_TOPIC_WEIGHTS.__getitem__)


def substance(change: Change) -> float:
    """Up to 1. A single word counts for most of it; punctuation and prepositions for little."""
    if change.kind == "dropped":
        return _DROPPED
    if is_cosmetic(change):
        return _COSMETIC
    changed = sum(word[0].isalpha() for word in change.entered | change.left)
    return min(1, _ONE_WORD + _EACH_WORD * max(changed - 1, 0))


def is_cosmetic(change: Change) -> bool:
    """Only an accent, a mark, an inflection or a verb that says nothing changed.

    In guidance the smallest word is the signal: "avalia se" became "avalia que", and "próximas
    reuniões" became "próxima reunião".
    """
    if change.kind != "reworded":
        return False
    gist = _wording if topic_of(change) == "guidance" else _stems
    return gist(text_in(change.runs, "added")) == gist(text_in(change.runs, "dropped"))


def _wording(text: str) -> list[str]:
    return [word for word in words(text) if not signals("reporting_verbs").match(word)]


def _stems(text: str) -> set[str]:
    idle = signals("reporting_verbs"), signals("linking_verbs")
    telling = (word for word in content_words(text) if not any(verbs.match(word) for verbs in idle))
    return {stem(word.replace("-", "")) if word[0].isalpha() else word for word in telling}


def salience(change: Change) -> float:
    topic = topic_of(change)
    weight = _TOPIC_WEIGHTS[topic]
    if topic not in ("figures", "routine"):
        roles = roles_of(change.passage)
        weight += sum(bonus for role, bonus in _ROLE_BONUSES.items() if role in roles)
        weight += _watch_bonus(change)
    return weight * substance(change)


def ranked(changes: Iterable[Change]) -> list[Change]:
    return sorted(changes, key=salience, reverse=True)


def _watch_bonus(change: Change) -> float:
    """For watched words among those that changed; a kept sentence is judged on all of its own."""
    text = fold(text_in(change.runs, "added", "dropped") or change.passage.text)
    found = (
        bonus * len({match[0] for match in signals(name).finditer(text)})
        for name, bonus in _WATCH_BONUSES.items()
    )
    return min(sum(found), _LARGEST_WATCH_BONUS)


def _topic(passage: Passage) -> Topic:
    roles, text = roles_of(passage), fold(passage.text)
    voters = "vote" in roles and "decision" not in roles and not signals("camp").search(text)
    opens = signals("agenda").search(text) and not signals("closely_watched").search(text)
    if voters or opens or "formula" in roles or passage.paragraph.role == "footnote":
        return "routine"
    if roles & {"upside_risk", "downside_risk"} or signals("risk_list").search(text):
        return "risks"
    # Other central banks have next steps and a stance too.
    abroad = "external" in roles and "policy" not in roles and not _COMMITTEE.search(text)
    if not abroad and ("guidance" in roles or signals("stance").search(text)):
        return "guidance"
    if roles & {"decision", "projection"}:
        return "figures"
    return "risks" if "risks" in roles else "other"
