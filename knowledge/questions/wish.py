"""What one message asks, before the calendar says which meetings it means."""

import re
from dataclasses import dataclass

from knowledge.questions.names import Names, read_names
from knowledge.questions.question import Cues
from knowledge.questions.vocabulary import (
    compiled,
    cues_in,
    fold_in_place,
    language_of,
    matches,
    tidy,
)
from knowledge.reply import DOCUMENT_KINDS
from knowledge.search.query import read_query
from knowledge.wording import Wording, load

_LARGEST_STEP_IN_POINTS = 3  # "corte de 0,5" is in points, and "corte de 50" in basis points
MANNERS = {"comparing", "searching"}  # what "e sobre o fiscal?" keeps of the question before it
OWN_QUESTION = {"vote", "decision", "why", "projection", "focus", "surprise", "assumed", "summary"}
_FACTS = {
    "inflation",
    "free",
    "administered",
    "currency",
    "rate",
    "focus",
    "projection",
    "horizon",
    "goal",
}
_NO_ASIDE = {"searching", "comparing", "advice", "override", "future", "vote", "decision", "why"}
_CLAUSE_END = re.compile(r"(?<=[,:;.!?])(?= )")
_ASKS = MANNERS | OWN_QUESTION | _FACTS | {"help", "advice", "override", "guidance", "scheduled"}


@dataclass(frozen=True)
class Wish:
    names: Names
    cues: Cues
    subject: str
    phrase: str

    @property
    def is_bare(self) -> bool:
        """Whether it only says where to look, as "e na anterior?" does."""
        asks = self.cues & _ASKS - ({"comparing"} if "how_much" in self.cues else set())
        return "no_words" in self.cues and not asks

    @property
    def names_only(self) -> bool:
        return bool(matches("only_connectives", fold_in_place(self.subject)))

    @property
    def step_bp(self) -> float | None:
        step = self._number("named_step")
        return round(step * 100) if step and step <= _LARGEST_STEP_IN_POINTS else step

    @property
    def rate(self) -> float | None:
        return self._number("named_level")

    @property
    def paragraph(self) -> int | None:
        number = self._number("named_paragraph")
        return None if number is None else int(number)

    def _number(self, pattern: str) -> float | None:
        text = fold_in_place(self.subject)
        for words, digits in load("spelling")["steps"].items():
            text = re.sub(words, digits, text)
        match = matches(pattern, text)
        return float(match[match.lastindex or 0].replace(",", ".")) if match else None


def read_wish(text: str) -> Wish:
    tidied = _without_asides(tidy(text))
    # A date or number in quotation marks is part of the quotation.
    unquoted = compiled("{quoted}").sub(lambda q: "\0" * len(q[0]), fold_in_place(tidied))
    rough = cues_in(unquoted)
    names = read_names(unquoted, rough)
    marked = _marked(tidied, names)
    subject = cut(cut(marked, "around_reference"), "document_name")
    cues = cues_in(_marked(unquoted, names)) | rough & {*DOCUMENT_KINDS}
    cues |= subject_cues(cut(subject, "comparison_words") if "comparing" in cues else subject)
    if any(reference.form == "move" for reference in names.meetings):
        cues |= {"decision"}
    return Wish(names, cues, subject, _phrase(marked, cues))


def cut(text: str, pattern: str) -> str:
    """Without what a macro of cues.toml matches."""
    for match in reversed([*compiled(f"{{{pattern}}}").finditer(fold_in_place(text))]):
        text = f"{text[: match.start()]} {text[match.end() :]}"
    return " ".join(text.split()).lstrip(",:; ")


def _without_asides(text: str) -> str:
    """Drop what the asker says of themselves ("sou novo na mesa, …"), but for a meeting's name."""

    def kept(clause: str) -> str:
        folded = fold_in_place(clause)
        if not matches("personal", folded.strip(" ,:;.!")):
            return clause
        cues = cues_in(folded)
        if clause.endswith("?") or '"' in clause or cues & _FACTS or cues & _NO_ASIDE:
            return clause
        if subject_cues(clause) & {"other_subject", "name"}:
            return clause
        names = read_names(folded, cues).meetings
        return f" reunião {clause[names[0].start : names[-1].end]}," if names else ""

    clauses = _CLAUSE_END.split(text)
    return "".join(map(kept, clauses)).strip() or text if len(clauses) > 1 else text


def _marked(text: str, names: Names) -> str:
    """With "@" for each meeting's name, so that it is taken for no cue, and quarters in words."""
    say = Wording("answers", "pt")
    quarters = (period for period in names.periods if period.form == "period" and period.count)
    ordinals = say("quarters").split(",")
    replacements = {q: f"{ordinals[q.count - 1]} {q.year}" for q in quarters}
    replacements |= dict.fromkeys(names.meetings, "@")
    for reference, words in sorted(replacements.items(), key=lambda each: -each[0].start):
        text = f"{text[: reference.start]}{words}{text[reference.end :]}"
    return text


def subject_cues(subject: str) -> set[str]:
    """What the search's glossary makes of the subject, which no list of cues could cover."""
    concepts = read_query(
        re.sub(r"\b\d{4}\b", " ", subject), language_of(subject, "pt"), ()
    ).concepts
    known = _FACTS | OWN_QUESTION | {"hikes", "cuts", "holds"}
    others = {c.standing for c in concepts if not cues_in(fold_in_place(c.typed)) & known}
    roles = {concept.role for concept in concepts if concept.standing == "policy"}
    holds = {
        "signal": "guidance" in roles,
        "reason": "rationale" in roles,
        "no_words": not concepts,
        "no_subject": not others & {"subjects", "topic", "noun"},
        "name": "topic" in others,
        "other_subject": "subjects" in others,
    }
    return {cue for cue, held in holds.items() if held}


def _phrase(text: str, cues: Cues) -> str:
    """The words whose use is asked about."""
    patterns = ["quoted", "named_phrase"]
    if "searching" in cues and cues & {"first", "last", "count", "since"}:
        patterns.append("spoken_phrase")
    for pattern in patterns:
        if match := matches(pattern, fold_in_place(text)):
            return text[slice(*match.span(match.lastindex or 0))].strip()
    return ""
