"""`copom serve`: HTTP, the control channel, Slack and the schedule, until a signal stops them."""

import logging
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from bot import operations
from bot.control import running_serve
from bot.control_server import listening
from bot.dispatch import claim_data_folder
from bot.logs import start_logging
from bot.read_ahead import reading_ahead
from bot.settings import Settings
from bot.terminal import showing_progress
from bot.web.app import create_app
from bot.web.server import WebServer
from bot.web.service import BuildStatus
from bot.wiring import Services, open_services
from evals.cases import read_cases
from jobs.schedule import Schedule
from knowledge.errors import CopomError, NotReadyError

log = logging.getLogger(__name__)


def run(settings: Settings) -> None:
    start_logging(logging.INFO)
    # SIGTERM then unwinds as Ctrl-C does, even from the middle of the first build.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if running_serve(settings.data_dir):
        raise CopomError(f"`copom serve` is already running on {settings.data_dir}.")
    claim_data_folder(settings)
    if settings.golden_file:  # else the first to miss it would be the gate, on decision night
        try:
            read_cases(settings.golden_file)
        except CopomError as error:
            raise CopomError(f"COPOM_GOLDEN_FILE: {error}") from None
    try:
        with open_services(settings) as services, serving(services):
            threading.Event().wait()
    except KeyboardInterrupt:
        log.info("Stopped.")


@contextmanager
def serving(services: Services) -> Iterator["Server"]:
    """Yields once everything is up. Leaving stops each part, in the reverse order."""
    with ExitStack() as stack:
        server = Server(services)
        server.start(stack)
        yield server


class Server:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._build = BuildStatus()
        self._schedule = Schedule(services.reindexer, library=services.library)
        self._checks: dict[str, Callable[[], bool]] = {
            "generation": self._is_live,
            "scheduler": lambda: self._schedule.alive,
        }
        settings = services.settings
        app = create_app(
            services.desk,
            services.answers,
            health=lambda: {name: check() for name, check in self._checks.items()},
            build_status=lambda: self._build,
            metrics=services.telemetry.metrics.page,
            token=settings.api_token.get_secret_value() if settings.api_token else None,
            public_url=str(settings.public_url) if settings.public_url else None,
            workers=settings.workers,
        )
        self.web = WebServer(app, settings.host, settings.port)

    def start(self, stack: ExitStack) -> None:
        services = self._services
        stack.enter_context(
            listening(services.settings.data_dir, partial(operations.operate, services))
        )
        self.web.start()
        stack.callback(self.web.stop)
        log.info("Open %s", self.web.url)
        self._watch_status()
        stack.callback(self._schedule.stop)
        self._open_generation()
        self._connect_slack(stack)
        self._schedule.start(after_an_error=self._build.error is not None)
        self._warm_up()
        stack.enter_context(reading_ahead(services.generations))
        log.info("Ready.")

    def _open_generation(self) -> None:
        with showing_progress() as show:

            def progress(task: str, done: int, total: int) -> None:
                self._build = BuildStatus(task, done, total)
                show(task, done, total)

            try:
                self._services.reindexer.ensure_live(progress)
            except CopomError as error:
                # The page shows why, and the schedule tries again.
                self._build = BuildStatus(error=str(error))
                log.error("%s", error)

    def _warm_up(self) -> None:
        """Load what any first search or count would wait for. The rest is read ahead later."""
        try:
            generation = self._services.desk.generation()
            generation.encoders.warm()
            generation.index.load()
            generation.corpus.warm()
        except NotReadyError:
            pass
        except Exception as error:  # the questions that don't meet the fault are still answered
            log.error("%s", error, exc_info=not isinstance(error, CopomError))

    def _connect_slack(self, stack: ExitStack) -> None:
        settings = self._services.settings
        if not (settings.slack_bot_token or settings.slack_app_token):
            log.info("Slack is off: SLACK_BOT_TOKEN and SLACK_APP_TOKEN are not set.")
            return
        from bot.slack.app import SlackBot

        bot = SlackBot(settings, self._services.desk)
        stack.callback(bot.stop)
        self._checks = self._checks | {"slack": lambda: bot.healthy}
        bot.start()

    def _watch_status(self) -> None:
        telemetry, reindexer = self._services.telemetry, self._services.reindexer

        def ages() -> dict[str, float]:
            checks, now = reindexer.ledger.state.checks, reindexer.clock()
            return {
                p: (now - c.succeeded).total_seconds() for p, c in checks.items() if c.succeeded
            }

        def score() -> float | None:
            last = reindexer.ledger.state.last
            return last.verdict.score if last else None

        def rejections() -> dict[str, float]:
            standing, now = reindexer.ledger.state.rejections, reindexer.clock()
            return {rejection.name: (now - rejection.at).total_seconds() for rejection in standing}

        telemetry.metrics.watch_rejections(rejections)
        telemetry.metrics.watch_source_ages(ages)
        telemetry.metrics.watch_gate_score(score)

    def _is_live(self) -> bool:
        try:
            self._services.desk.generation()
        except NotReadyError:
            return False
        return True
