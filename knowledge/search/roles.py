"""What a sentence does in its document: gives guidance, lists a risk, states an assumption…"""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from knowledge.data import load
from knowledge.documents.model import Paragraph, Passage
from knowledge.text import fold

_Reach = Literal["sentence", "paragraph"]


class _Read(NamedTuple):
    sentences: tuple[frozenset[str], ...]
    decides: bool


def roles_of(passage: Passage) -> frozenset[str]:
    """The roles in roles.toml that any sentence of the passage has."""
    paragraph = passage.paragraph
    each, decides = _read(paragraph)
    roles = frozenset().union(*each[passage.start : passage.stop])
    # Old atas argue without a telling word, right before they state the decision.
    following = passage.document.paragraphs[paragraph.position + 1 : paragraph.position + 2]
    if decides or (following and _read(following[0]).decides):
        return roles | {"rationale"}
    return roles


@lru_cache(maxsize=30_000)
def _read(paragraph: Paragraph) -> _Read:
    folded = list(map(fold, paragraph.sentences))
    own = [_roles("sentence", text) for text in folded]
    wide = [_roles("paragraph", text) for text in folded]
    opening = _roles("paragraph", fold(paragraph.section)).union(*wide[:1])
    each = (_completed(opening | one | other) for one, other in zip(own, wide, strict=True))
    return _Read(tuple(each), any("decision" in roles for roles in own))


@cache  # so that sentences with the same roles share one set
def _completed(roles: frozenset[str]) -> frozenset[str]:
    return roles | {"risks"} if roles & {"upside_risk", "downside_risk"} else roles


def _roles(reach: _Reach, folded: str) -> frozenset[str]:
    return frozenset(role for role, pattern in _patterns(reach).items() if pattern.search(folded))


@cache
def _patterns(reach: _Reach) -> dict[str, re.Pattern[str]]:
    return {
        role: re.compile(rf"\b(?:{'|'.join(phrases)})")
        for role, phrases in load("search/roles")[reach].items()
    }
