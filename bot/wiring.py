"""The one place where settings become clients and services. Optional ones are imported lazily."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bot.desk import Desk
from bot.settings import Settings
from bot.slack.store import SlackStore
from bot.slang import SlangFile
from bot.telemetry.recording import Telemetry
from bot.web.answers import SavedAnswers
from bot.web.links import reader_link
from evals.cases import load_cases
from evals.run import evaluate
from jobs.digests import Digests
from jobs.notices import Notices
from jobs.outbox import Clock, Outbox
from jobs.reindex import Reindexer, utc_now
from knowledge.errors import CopomError
from knowledge.index.encoders import Encoders
from knowledge.index.generation import Generation
from knowledge.index.generations import Generations
from knowledge.library.library import SAMPLE, Library
from knowledge.replies.flash import Chooser
from knowledge.reply import Citation
from knowledge.sources.source import Source, open_source

if TYPE_CHECKING:
    from anthropic import Anthropic

    from evals.judge import Judge
    from knowledge.writers.claude.writer import ClaudeWriter

JUDGE_SAMPLES = 3
_SPEND = "spend.sqlite3"
_EVAL_SPEND = "eval-spend.sqlite3"


@dataclass(frozen=True)
class Services:
    settings: Settings
    source: Source
    generations: Generations
    desk: Desk
    answers: SavedAnswers
    reindexer: Reindexer
    telemetry: Telemetry
    writer: "ClaudeWriter | None"
    library: Library | None


@contextmanager
def open_services(settings: Settings, clock: Clock = utc_now) -> Iterator[Services]:
    """Takes the data folder for this process, until the block ends."""
    slang = SlangFile(settings.slang_file) if settings.slang_file else None
    with ExitStack() as stack:
        encoders = Encoders(settings.embedding_model, settings.rerank_model, settings.cache_dir)
        generations = stack.enter_context(closing(_generations(settings, encoders)))
        telemetry = stack.enter_context(closing(Telemetry(settings)))
        link = partial(reader_link, str(settings.public_url)) if settings.public_url else None
        writer = _writer(settings, _SPEND, settings.daily_budget_usd, stack)
        source = open_source(
            settings.source,
            settings.data_dir / "mirror",
            bcb_url=str(settings.bcb_url),
            focus_url=str(settings.focus_url),
            sgs_url=str(settings.sgs_url) if settings.sgs_url else None,
        )
        reindexer = Reindexer(
            source,
            generations,
            threshold=settings.gate_threshold,
            golden_file=settings.golden_file,
            notices=_notices(settings, generations.folder, link, clock, stack),
            after_new_ata=partial(_judged_score, settings) if writer else None,
            clock=clock,
        )
        stack.callback(reindexer.close)
        public = [str(settings.public_url.host)] if settings.public_url else []
        hosts = {"localhost", "127.0.0.1", "[::1]", settings.host, *public}
        answers = SavedAnswers(settings.data_dir / "answers.sqlite3", settings.trace_retention_days)
        stack.callback(answers.close)
        library = _library(settings, generations.folder, answers, stack)
        desk = Desk(generations, reindexer, telemetry, writer, link, hosts, library, slang)
        yield Services(
            settings, source, generations, desk, answers, reindexer, telemetry, writer, library
        )


def anthropic_client(settings: Settings) -> "Anthropic | None":
    if settings.anthropic_api_key is None:
        return None
    from knowledge.writers.claude.client import connect

    base_url = str(settings.anthropic_base_url) if settings.anthropic_base_url else None
    return connect(settings.anthropic_api_key.get_secret_value(), base_url)


@contextmanager
def examiners(
    settings: Settings, samples: int
) -> Iterator["tuple[ClaudeWriter, Judge] | tuple[None, None]"]:
    """A writer and a judge that share a budget of their own, and never spend the desk's."""
    with ExitStack() as stack:
        writer = _writer(settings, _EVAL_SPEND, settings.eval_daily_budget_usd, stack)
        if writer is None:
            yield None, None
        else:
            from evals.judge import Judge

            yield writer, Judge(writer.client, settings.judge_model, writer.ledger, samples)


def query_expansion(settings: Settings) -> Callable[[str], str] | None:
    if (client := anthropic_client(settings)) is None:
        return None
    from knowledge.writers.claude.expansion import expand_query

    return partial(expand_query, client, settings.model)


def _generations(settings: Settings, encoders: Encoders) -> Generations:
    key = settings.qdrant_api_key
    return Generations(
        settings.data_dir,
        encoders,
        qdrant_url=settings.qdrant_url,
        qdrant_api_key=key.get_secret_value() if key else None,
        source=settings.source,
    )


def _library(
    settings: Settings, index: Path, answers: SavedAnswers, stack: ExitStack
) -> Library | None:
    """The desk's folder or else, with the sample, its invented one. Each has its own store."""
    folder, store = settings.library_dir, settings.data_dir / "library.sqlite3"
    if folder is None and settings.source == "sample":
        return stack.enter_context(closing(Library(SAMPLE, index / store.name)))
    if folder is None and not store.exists():
        return None

    def forget(kept: Collection[str]) -> None:
        answers.forget_files(kept)
        with closing(SlackStore(settings)) as slack:  # whether or not this process is in Slack
            slack.forget_files(kept)

    return stack.enter_context(closing(Library(folder, store, forget)))


def _writer(settings: Settings, ledger: str, usd: float, stack: ExitStack) -> "ClaudeWriter | None":
    if (client := anthropic_client(settings)) is None:
        return None
    from knowledge.writers.claude.limits import Limits
    from knowledge.writers.claude.writer import ClaudeWriter

    limits = Limits(
        deadline_seconds=settings.deadline_seconds,
        model_calls=settings.max_model_calls,
        question_tokens=settings.max_question_tokens,
        user_questions_per_minute=settings.user_questions_per_minute,
        daily_budget_usd=usd,
    )
    writer = ClaudeWriter(
        client, settings.model, limits, settings.data_dir / ledger, web_domains=settings.web_domains
    )
    return stack.enter_context(closing(writer))


def _chooser(settings: Settings, stack: ExitStack) -> Chooser | None:
    if (client := anthropic_client(settings)) is None:
        return None
    from knowledge.writers.claude.flash import ClaudeChooser

    spend = settings.data_dir / _SPEND
    chooser = ClaudeChooser(client, settings.model, spend, settings.daily_budget_usd)
    return stack.enter_context(closing(chooser))


def _notices(
    settings: Settings,
    folder: Path,
    link: Callable[[Citation], str] | None,
    clock: Clock,
    stack: ExitStack,
) -> Notices:
    if not (settings.slack_bot_token and (settings.digest_channels or settings.operators_channel)):
        return Notices()
    from bot.slack.publisher import SlackPublisher

    publisher = stack.enter_context(closing(SlackPublisher(settings)))
    outbox = Outbox(
        folder / "outbox.sqlite3",
        publisher,
        clock,
        desk=settings.digest_channels,
        operators=[settings.operators_channel] if settings.operators_channel else [],
    )
    stack.callback(outbox.close)
    choose = _chooser(settings, stack) if settings.digest_channels else None
    digests = Digests(folder / "digests.sqlite3", outbox, clock, link=link, choose=choose)
    stack.callback(digests.close)
    return Notices(outbox, digests, settings.post_preview, settings.post_focus_note)


def _judged_score(settings: Settings, generation: Generation) -> float:
    cases = load_cases(generation.corpus.invented, settings.golden_file)
    with examiners(settings, JUDGE_SAMPLES) as (writer, judge):
        report = evaluate(generation, cases, writer=writer, judge=judge, retrieval=False)
    if report.judge_score is None:
        raise CopomError("The judge gave no usable score: see `copom eval`.")
    return report.judge_score
