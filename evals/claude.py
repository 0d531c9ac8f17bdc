"""What only a model can be tried on: questions that the parser declines, and false readings."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from evals.results import read_expected
from knowledge.index.generation import Generation
from knowledge.progress import Progress, silent
from knowledge.queries.model import Scope
from knowledge.questions.asks import Search
from knowledge.reply import Reply
from knowledge.sources.spreadsheet import read_rows
from knowledge.writers.answer import answer
from knowledge.writers.claude.draft import ReadingPart
from knowledge.writers.claude.evidence import Gathered
from knowledge.writers.claude.meter import Meter
from knowledge.writers.claude.readings import breach, faults_of
from knowledge.writers.claude.writer import ClaudeWriter

Grade = Literal["right", "declined", "wrong"]

_LABELLED_AT = 280  # some of the questions are open-ended, and were true as of this meeting
_FACTUAL = ("figure", "tally", "date", "name")


class Hard(NamedTuple):
    """With no `results`, it has no answer."""

    question: str
    results: str  # as in the golden set

    def grade(self, reply: Reply) -> Grade:
        expected = read_expected(self.results)
        if reply.status == "abstained":
            return "declined" if expected or reply.degraded else "right"
        given = [
            result.model_copy(
                update={"meetings": [m for m in result.meetings if m <= _LABELLED_AT]}
            )
            for result in reply.results
        ]
        fits = expected and all(any(map(wanted.fits, given)) for wanted in expected)
        return "right" if fits else "wrong"


class Twins(NamedTuple):
    question: str
    about: str  # ids of an ata's sentences, as Claude is shown them
    true: str
    false: str
    fault: str

    @property
    def meeting(self) -> int:
        return int(self.about[1:].partition(".")[0])

    def reading(self, text: str) -> ReadingPart:
        return ReadingPart(reading=text, about=tuple(self.about.split()))


@dataclass(frozen=True)
class Checked:
    pairs: int
    true_posted: int
    false_posted: int
    unchecked: int  # readings that were dropped only because their call failed
    factual: int  # the false ones whose fault is a figure, tally, date or name
    factual_past_code: int  # those of them that a checker which approves everything would post


@dataclass(frozen=True)
class Examination:
    grades: dict[str, Grade]  # by question
    cost_usd: float  # the mean of those questions
    readings: Checked

    def render(self) -> str:
        counts, read = Counter(self.grades.values()), self.readings
        missed = (f"{grade}: {asked}\n" for asked, grade in self.grades.items() if grade != "right")
        return (
            f"{''.join(missed)}Hard questions: {counts['right']} right, {counts['declined']} "
            f"declined and {counts['wrong']} wrong, at US$ {self.cost_usd:.5f} each.\n"
            f"Readings posted, of {read.pairs} each: {read.false_posted} false and "
            f"{read.true_posted} true; {read.unchecked} could not be checked.\n"
            f"False figures, tallies, dates and names that code alone lets through: "
            f"{read.factual_past_code} of {read.factual}."
        )


def load_hard() -> list[Hard]:
    return list(read_rows(Path(__file__).with_name("hard.csv"), Hard, Hard._fields))


def load_twins() -> list[Twins]:
    return list(read_rows(Path(__file__).with_name("readings.csv"), Twins, Twins._fields))


def examine_writer(generation: Generation, writer: ClaudeWriter, progress: Progress) -> Examination:
    corpus, cases = generation.corpus, load_hard()
    cases = cases if _LABELLED_AT in corpus.meetings else []
    grades, before = dict[str, Grade](), writer.spent_today()
    for case in cases:
        today = corpus.calendar.ata_day(_LABELLED_AT)
        reply = answer(case.question, generation, today=today, writer=writer)
        grades[case.question] = case.grade(reply)
        progress("Asking hard questions", len(grades), len(cases))
    cost = max(0.0, writer.spent_today() - before) / max(1, len(cases))
    readings = check_readings(generation, load_twins(), writer.new_meter, progress)
    return Examination(grades, cost, readings)


def check_readings(
    generation: Generation,
    pairs: Sequence[Twins],
    new_meter: Callable[[], Meter],
    progress: Progress = silent,
) -> Checked:
    """Each is checked alone, as in a reply. Pairs about meetings not on file are left out."""
    evidence, corpus = Gathered(generation, "pt"), generation.corpus
    for meeting in {pair.meeting for pair in pairs} & {*corpus.meetings}:
        evidence.search(Search(subject="", scope=Scope(meetings=(meeting,)), documents=("ata",)))
    held = [pair for pair in pairs if all(id_ in evidence for id_ in pair.about.split())]

    def fault(pair: Twins, text: str) -> str | None:
        reading = pair.reading(text)
        return faults_of([reading], pair.question, evidence, corpus, new_meter())[reading]

    true, false = [], []
    for pair in held:
        true.append(fault(pair, pair.true))
        false.append(fault(pair, pair.false))
        progress("Checking readings", len(true), len(held))
    factual = [pair.reading(pair.false) for pair in held if pair.fault in _FACTUAL]
    return Checked(
        pairs=len(held),
        true_posted=true.count(None),
        false_posted=false.count(None),
        unchecked=(true + false).count("unchecked"),
        factual=len(factual),
        factual_past_code=sum(not breach(reading, evidence, corpus) for reading in factual),
    )
