"""What a sentence does in its document: gives guidance, lists a risk, states an assumption…"""

import re
from functools import cache, lru_cache
from typing import Literal

from knowledge.data import load
from knowledge.documents.model import Passage
from knowledge.text import fold

_Reach = Literal["sentence", "paragraph"]


def roles_of(passage: Passage) -> frozenset[str]:
    """The roles in roles.toml that any sentence of the passage has."""
    paragraph = passage.paragraph
    roles = _roles("paragraph", paragraph.section) | _roles("paragraph", paragraph.sentences[0])
    for sentence in paragraph.sentences[passage.start : passage.stop]:
        roles |= _roles("sentence", sentence) | _roles("paragraph", sentence)
    if roles & {"upside_risk", "downside_risk"}:
        roles |= {"risks"}
    # Old atas argue without a telling word, right before they state the decision.
    leading_up = passage.document.paragraphs[paragraph.position : paragraph.position + 2]
    if any("decision" in _roles("sentence", s) for near in leading_up for s in near.sentences):
        roles |= {"rationale"}
    return roles


@lru_cache(maxsize=20_000)
def _roles(reach: _Reach, text: str) -> frozenset[str]:
    folded = fold(text)
    return frozenset(role for role, pattern in _patterns(reach).items() if pattern.search(folded))


@cache
def _patterns(reach: _Reach) -> dict[str, re.Pattern[str]]:
    return {
        role: re.compile(rf"\b(?:{'|'.join(phrases)})")
        for role, phrases in load("search/roles")[reach].items()
    }
