"""What stands around one question, in its message and in the conversation."""

import re
from dataclasses import dataclass

from knowledge.questions.asks import Ask
from knowledge.questions.times.moments import Context
from knowledge.questions.words.tokens import Clause
from knowledge.reply import DocumentKind, Language

MEASURES = ("count", "order", "total", "mean")
THEM = re.compile(r"(?i)\b(?:[dn]el[ea]s|of (?:them|those|these))\b")


@dataclass(frozen=True)
class Setting:
    """What stands around one question."""

    context: Context
    language: Language
    documents: tuple[DocumentKind, ...]
    previous: Ask | None  # the ask before it, in this message or in the conversation
    earlier: Clause | None = None  # the question before it in this message
    later: Clause | None = None  # the one after it in the same sentence
