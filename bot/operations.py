"""What each command does, in whichever process holds the data folder."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from bot import wiring
from bot.control import ControlRequest, Output
from bot.desk import Desk
from bot.wiring import Services
from evals.ablations import ablate
from evals.cases import Case, load_cases
from evals.question_sets import read_set
from evals.run import evaluate
from knowledge.errors import CopomError, NotReadyError
from knowledge.index.encoders import Encoders
from knowledge.index.generation import Generation
from knowledge.library.library import SAMPLE
from knowledge.library.status import describe_library
from knowledge.progress import Progress
from knowledge.reply import DocumentKind
from knowledge.sources.snapshot import Snapshot


def operate(services: Services, request: ControlRequest, progress: Progress) -> Output:
    serving = services.settings.source
    if request.source not in (None, serving):
        raise CopomError(f"`copom serve` is running on the source {serving}: drop --source.")
    operations = Operations(services, progress, source_named=request.source is not None)
    operation: Callable[..., Output] = getattr(operations, request.operation)
    return operation(**request.arguments)


@dataclass(frozen=True)
class Operations:
    services: Services
    progress: Progress
    source_named: bool

    def ask(self, question: str, history: list[str]) -> Output:
        desk = self._desk()
        return Output(
            replies=(desk.ask(question, thread=desk.thread_of(history), with_library=True),)
        )

    def gap(self, meetings: str, each: bool) -> Output:
        desk = self._desk()
        return Output(replies=tuple(desk.gaps(meetings)) if each else (desk.gap(meetings),))

    def digest(self, meetings: str, document: DocumentKind | None) -> Output:
        return Output(replies=tuple(self._desk().digests(meetings, document)))

    def facts(self, meetings: str) -> Output:
        replies = tuple(self._desk().facts(meetings))
        if not replies[0].data:
            raise CopomError(" ".join(replies[0].text.splitlines()[:-1]))
        return Output(replies=replies)

    def reindex(self, accept: Sequence[str] = ()) -> Output:
        reindexer = self.services.reindexer
        try:
            outcome = reindexer.run(progress=self.progress, by_operator=True, accept=accept)
        finally:  # second, so that a new ata doesn't wait; and whether or not the source is down
            if self.services.library:
                self.services.library.sync(self.progress)
        return self._with_library(
            outcome.report, outcome.model_dump(mode="json"), outcome.exit_code
        )

    def rollback(self) -> Output:
        restored = self.services.reindexer.rollback(self.progress)
        return Output(text=f"Generation {restored.id} is live, and held until `copom reindex`.")

    def status(self) -> Output:
        status = self.services.reindexer.status()
        return self._with_library(status.render(), status.to_json())

    def evaluate(
        self, cases_file: str | None, set_file: str | None, threshold: float | None, samples: int
    ) -> Output:
        settings, generation = self.services.settings, self._desk().generation()
        cases = read_set(Path(set_file)) if set_file else self._cases(cases_file)
        with wiring.examiners(settings, samples) as (writer, judge):
            spent = writer.spent_today if writer else None
            report = evaluate(
                generation,
                cases,
                writer=writer,
                spent=spent,
                judge=judge,
                retrieval=not set_file,
                progress=self.progress,
            )
            text, data = report.render(), report.to_json()
            if writer and not (generation.corpus.invented or set_file):
                from evals.claude import examine_writer  # it imports the Anthropic SDK

                found = examine_writer(generation, writer, self.progress)
                text, data = f"{text}\n\n{found.render()}", data | {"claude": asdict(found)}
        least = settings.gate_threshold if threshold is None else threshold
        fails = report.score < least or bool(report.wrong_results and not set_file)
        return Output(text=text, data=data, exit_code=int(fails))

    def ablate(self, cases_file: str | None, against: str | None) -> Output:
        settings = self.services.settings
        ablations = ablate(
            self._desk().generation(),
            self._cases(cases_file),
            expand=wiring.query_expansion(settings),
            rival=Encoders(against, settings.rerank_model, settings.cache_dir) if against else None,
            progress=self.progress,
        )
        return Output(text=ablations.render(), data=asdict(ablations))

    def _with_library(self, text: str, data: dict[str, object], exit_code: int = 0) -> Output:
        if (library := self.services.library) and library.folder:
            status = describe_library(library)
            text, data = f"{text}\n\n{status.render()}", data | {"library": status.model_dump()}
        return Output(text=text, data=data, exit_code=exit_code)

    def _cases(self, cases_file: str | None) -> list[Case]:
        extra = Path(cases_file) if cases_file else self.services.settings.golden_file
        return load_cases(self._desk().generation().corpus.invented, extra)

    def _desk(self) -> Desk:
        """The desk, once there is a generation for it to answer from."""
        desk = self.services.desk
        try:
            live = desk.generation()
        except NotReadyError:
            live = None
        if live is None or live.outdated:
            live = self.services.reindexer.ensure_live(self.progress)
        if (library := self.services.library) and library.folder == SAMPLE:
            library.ensure_read()
        if self.source_named:
            self._check_source(live)
        return desk

    def _check_source(self, live: Generation) -> None:
        """Data other than those that the user named must not answer in their place."""
        named, built_from = self.services.settings.source, live.manifest.source
        if named == built_from:
            return
        with suppress(CopomError):
            if _same(self.services.source.read().snapshot, live.snapshot()):
                return  # a copy, or the same folder moved
        raise CopomError(
            f"The index was built from {built_from or 'other data'}, not from {named}: "
            f"run `copom reindex --source {named}`, or use another COPOM_DATA_DIR."
        )


def _same(one: Snapshot, other: Snapshot) -> bool:
    def contents(snapshot: Snapshot) -> list[object]:
        parts = (getattr(snapshot, field.name) for field in fields(snapshot))
        return [list(part) if isinstance(part, Sequence) else part for part in parts]

    return contents(one) == contents(other)
