"""Whether a reading may be posted: code rules out facts of its own, and a second call the rest."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

from anthropic import transform_schema
from pydantic import BaseModel, ValidationError

from knowledge.data import load
from knowledge.facts.corpus import Corpus
from knowledge.text import fold
from knowledge.tracing import record, stage
from knowledge.writers.claude.client import ModelError, Request, final_text
from knowledge.writers.claude.draft import ReadingPart
from knowledge.writers.claude.evidence import Gathered, shortened, source_of
from knowledge.writers.claude.meter import Meter
from knowledge.writers.claude.prompts import prompt

_RULES = "writers/claude/readings"
_LONGEST = 600
_MOST_OUTPUT_TOKENS = 2500
# Latin letters and plain punctuation: so no digit, sign, link, mention or markup.
_PROSE = re.compile(r"(?:[A-Za-zÀ-ÖØ-öø-ÿ ,;()'’\"“”–—-]|[.:](?![A-Za-z]{2}))+")
_WORD = re.compile(r"[^\W\d_]+")
_NUMBERED_NAME = re.compile(r"\b[A-Za-z]{3,}-\d\d\b(?![,.]\d)")  # such as Covid-19
_QUOTED = re.compile(r"[\"“]([^\"”]*)[\"”]")


class Finding(BaseModel):
    reading: int
    comparison: str  # before the fault, so that the fault follows from it
    fault: Literal["direction", "speaker", "condition", "certainty", "added", "none"]


class Findings(BaseModel):
    findings: list[Finding]


def faults_of(
    readings: Sequence[ReadingPart], question: str, evidence: Gathered, corpus: Corpus, meter: Meter
) -> dict[ReadingPart, str | None]:
    """None for those that may be posted. Not being checked, for whatever reason, is a fault."""
    if not readings:
        return {}
    with stage("verify", draft_text=[each.reading for each in readings]):
        faults = {each: breach(each, evidence, corpus) for each in readings}
        if plain := [each for each, fault in faults.items() if not fault]:
            faults.update(zip(plain, _checked(plain, question, evidence, meter), strict=True))
        record(passed=not any(faults.values()), faults=list(filter(None, faults.values())))
    return faults


def breach(part: ReadingPart, evidence: Gathered, corpus: Corpus) -> str | None:
    """The rule that it breaks. These need no judgement, so they hold whatever the checker says."""
    rules, text = load(_RULES), " ".join(part.reading.split())
    passages = evidence.passages(part.about)
    results = (evidence.results[id_].text for id_ in part.about if id_ in evidence.results)
    english = filter(None, map(corpus.english, passages))
    source = " ".join([*(passage.text for passage in passages), *english, *results])
    said, cited = _spaced(text), _spaced(source)
    bare = _NUMBERED_NAME.sub(lambda name: "" if name[0] in source else name[0], text)
    if len(text) > _LONGEST or not _PROSE.fullmatch(bare) or _any_of(rules["figures"]).search(said):
        return "figure"
    if any(_spaced(words) not in cited for words in _QUOTED.findall(text)):
        return "quotation"
    members = (_spaced(member.short).strip() for member in corpus.roster.members)
    known = {*cited.split(), *rules["names"].split()}
    for group in map(_any_of, [*rules["borrowed"], *members]):
        if used := " ".join(group.findall(said)):
            if not group.search(cited):
                return "borrowed"
            known.update(used.split())
    for sentence in re.split(r"[.:] ", text):
        for place, word in enumerate(_WORD.findall(sentence)):
            is_known = word.islower() or fold(word) in known
            if not (is_known or (place == 0 and _is_ordinary(word, corpus))):
                return "name"
    return None


def _is_ordinary(word: str, corpus: Corpus) -> bool:
    """A capital that opens a sentence marks no name if the Copom ever writes the word without."""
    spaced = f" {word.lower()} "
    return fold(word) in load(_RULES)["openers"].split() or any(
        spaced in text for meeting in reversed(corpus.meetings) for text in _texts(meeting, corpus)
    )


def _texts(meeting: int, corpus: Corpus) -> Iterator[str]:
    yield from (p.text for document in corpus.documents_of(meeting) for p in document.paragraphs)
    yield from (english for _, english in corpus.english_sentences(meeting))


def _checked(
    readings: Sequence[ReadingPart], question: str, evidence: Gathered, meter: Meter
) -> list[str | None]:
    cases = [_case(number, each, evidence) for number, each in enumerate(readings, start=1)]
    content = "\n".join([prompt("question", text=question), *cases])
    request = Request(
        model=meter.model,
        max_tokens=_MOST_OUTPUT_TOKENS,
        system=prompt("checker"),
        messages=[{"role": "user", "content": content}],
        output_config={"format": {"type": "json_schema", "schema": transform_schema(Findings)}},
    )
    try:
        findings = Findings.model_validate_json(final_text(meter.call("check", request))).findings
    except (ModelError, ValidationError):
        findings = []
    record(comparisons_text=[finding.comparison for finding in findings])
    faults: dict[int, str | None] = {f.reading: None for f in findings}
    faults.update((f.reading, f.fault) for f in findings if f.fault != "none")
    return [faults.get(number, "unchecked") for number in range(1, len(readings) + 1)]


def _case(number: int, part: ReadingPart, evidence: Gathered) -> str:
    lines = [f'<case number="{number}">']
    for passage in evidence.passages(part.about):
        sentences = passage.paragraph.sentences
        lines.append(
            prompt(
                "cited",
                source=source_of(passage),
                before=" ".join(sentences[: passage.start][-1:]),
                text=passage.text,
                after=" ".join(sentences[passage.stop :][:1]),
            )
        )
    results = (evidence.results[id_] for id_ in part.about if id_ in evidence.results)
    lines += (prompt("computed", understood=r.understood, text=shortened(r.text)) for r in results)
    return "\n".join([*lines, prompt("reading", text=part.reading), "</case>"])


def _spaced(text: str) -> str:
    """Folded words, each between spaces."""
    return f" {' '.join(_WORD.findall(fold(text)))} "


@cache
def _any_of(phrases: str) -> re.Pattern[str]:
    """Of a list in readings.toml, whose phrases may be regular expressions."""
    return re.compile(rf"\b(?:{'|'.join(each.strip() for each in phrases.split(','))})\b")
