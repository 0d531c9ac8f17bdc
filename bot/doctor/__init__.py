"""`copom doctor`: each thing that the bot depends on, checked, with how to fix it."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from pydantic import BaseModel, Field

from bot.settings import Settings
from bot.slack.access import channel_refusal
from bot.slack.api import SlackApi, SlackRefusedError
from bot.telemetry import environment
from bot.telemetry.export import accepts_spans
from bot.web.access import is_loopback
from bot.wiring import anthropic_client
from evals.cases import read_cases
from knowledge.errors import CopomError
from knowledge.index import models, store
from knowledge.library.folder import entries
from knowledge.sources.bcb.documents import SITE
from knowledge.sources.bcb.focus import ODATA
from knowledge.sources.bcb.mirror import sgs_beside
from knowledge.sources.bcb.prices import decade
from knowledge.sources.bcb.service import RemoteService, new_client
from knowledge.sources.series import PRICES, SURVEYS
from knowledge.sources.source import open_source
from knowledge.storage import check_file
from knowledge.writers.claude.client import Deadline, ModelError, Request, send
from knowledge.writers.claude.web import web_request

SCOPES = frozenset(
    {
        "app_mentions:read", "im:history", "chat:write", "commands", "reactions:write",
        "channels:history", "groups:history", "channels:read", "groups:read",
    }
)  # fmt: skip
_TIMEOUT_SECONDS = 5
_CHECK_NETWORK = "Check this machine's connection, proxy and firewall."


@dataclass(frozen=True)
class Finding:
    name: str
    status: Literal["ok", "failed", "skipped"]
    detail: str
    fix: str = ""

    def __str__(self) -> str:
        found = f"{self.status:8}{self.name}: {self.detail}"
        return f"{found}\n{'':8}Fix: {self.fix}" if self.fix else found


class _FaultError(CopomError):
    """A failure that knows a better fix than its check's usual one."""

    def __init__(self, detail: str, fix: str) -> None:
        super().__init__(detail)
        self.fix = fix


class _Documents(BaseModel):
    conteudo: list[Any] = Field(min_length=1)


class _Surveys(BaseModel):
    value: list[Any] = Field(min_length=1)


def diagnose(settings: Settings) -> list[Finding]:
    """Nothing is changed or posted, so this can run beside `serve`."""
    return [
        _check("Settings", partial(_consistent, settings), "Correct COPOM_GOLDEN_FILE."),
        _check(
            "Stored state", partial(_state, settings), "docs/operations.md says what each holds."
        ),
        *(_model(settings, model) for model in (settings.embedding_model, settings.rerank_model)),
        _library(settings),
        *_slack(settings),
        *_anthropic(settings),
        _qdrant(settings),
        *_source(settings),
        _collector(),
    ]


def _check(name: str, probe: Callable[[], str], fix: str) -> Finding:
    try:
        return Finding(name, "ok", probe())
    except CopomError as error:
        return Finding(
            name, "failed", str(error), error.fix if isinstance(error, _FaultError) else fix
        )


def _consistent(settings: Settings) -> str:
    folders = {"COPOM_DATA_DIR": settings.data_dir, "COPOM_CACHE_DIR": settings.cache_dir}
    for variable, folder in folders.items():
        nearest = next(
            path for path in (folder, *folder.absolute().parents) if os.path.lexists(path)
        )
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise _FaultError(f"{folder} can't be written.", f"Change its owner, or {variable}.")
    if not (is_loopback(settings.host) or settings.api_token):
        raise _FaultError("COPOM_HOST is not loopback.", "Set COPOM_API_TOKEN too.")
    if settings.golden_file:
        read_cases(settings.golden_file)
    return f"the state is in {settings.data_dir}."


def _state(settings: Settings) -> str:
    files = sorted(settings.data_dir.glob("*.sqlite3")) + sorted(
        settings.data_dir.glob("*/*.sqlite3")
    )
    for path in files:
        check_file(path)
    return f"{len(files)} SQLite files are sound."


def _model(settings: Settings, model: str) -> Finding:
    name = f"Model {model}"
    match models.is_sound(model, settings.cache_dir):
        case None:
            return Finding(name, "skipped", "it is fetched when it is first needed.")
        case True:
            return Finding(name, "ok", "it loads.")
        case False:
            fix = (
                "Start `copom serve`, which makes a cached model again; restore a folder of yours."
            )
            return Finding(name, "failed", "its files are damaged.", fix)


def _library(settings: Settings) -> Finding:
    folder, channels = settings.library_dir, settings.library_channels
    if folder is None and not channels:
        return Finding("Library", "skipped", "COPOM_LIBRARY_DIR is not set.")

    def probe() -> str:
        if folder is None:
            raise CopomError("COPOM_LIBRARY_CHANNELS is set, but there is no folder.")
        if not (folder.is_dir() and os.access(folder, os.R_OK | os.X_OK)):
            raise CopomError(f"{folder} is not a folder that can be read.")
        if settings.data_dir.is_relative_to(folder):
            raise CopomError(f"{folder} holds COPOM_DATA_DIR, whose files are not the desk's.")
        for channel in channels:
            if channel_refusal(settings, channel, shared=False):
                raise _FaultError(
                    f"the bot doesn't answer in {channel}.", "Add it to COPOM_ALLOWED_CHANNELS."
                )
        where = ", ".join(channels) or "no channel of Slack"
        return f"{folder} has {len(list(entries(folder)))} files, which answer in {where}."

    return _check("Library", probe, "Set COPOM_LIBRARY_DIR to the folder of the desk's files.")


def _slack(settings: Settings) -> list[Finding]:
    operators = [settings.operators_channel] if settings.operators_channel else []
    channels = dict.fromkeys(
        [
            *settings.digest_channels,
            *operators,
            *settings.allowed_channels,
            *settings.library_channels,
        ]
    )
    if settings.slack_bot_token is None:
        if settings.slack_app_token or channels:
            return [Finding("Slack", "failed", "there is no bot token.", "Set SLACK_BOT_TOKEN.")]
        return [Finding("Slack", "skipped", "its tokens are not set, so it is off.")]
    api = SlackApi(settings)
    bot = _check("Slack bot token", partial(_bot_token, api), _CHECK_NETWORK)
    app = _check("Slack app token", partial(_app_token, api, settings), _CHECK_NETWORK)
    if bot.status == "failed":
        return [bot, app]
    memberships = [
        _check(f"Channel {channel}", partial(_membership, api, channel, settings), _CHECK_NETWORK)
        for channel in channels
    ]
    return [bot, app, *memberships]


def _slack_call(api: SlackApi, method: str, fix: str, **arguments: str) -> dict[str, Any]:
    try:
        return api.call(method, **arguments)
    except SlackRefusedError as error:
        raise _FaultError(f"Slack says {error.code}.", fix) from None


def _bot_token(api: SlackApi) -> str:
    fix = "Copy the xoxb- token from the app's OAuth & Permissions page to SLACK_BOT_TOKEN."
    identity = _slack_call(api, "auth.test", fix)
    granted = identity["headers"].get("x-oauth-scopes", "").replace(",", " ").split()
    if missing := SCOPES.difference(granted):
        fix = "Update the app from deploy/slack-manifest.yaml, and reinstall it."
        raise _FaultError(f"it lacks {', '.join(sorted(missing))}.", fix)
    return f"it has every scope, in {identity.get('team')}."


def _app_token(api: SlackApi, settings: Settings) -> str:
    fix = "Make an xapp- token with connections:write in Basic Information; set SLACK_APP_TOKEN."
    if settings.slack_app_token is None:
        raise _FaultError("it is not set.", fix)
    # This only issues an address. Connecting to it would take questions from a running bot.
    token = settings.slack_app_token.get_secret_value()
    _slack_call(api, "apps.connections.open", fix, app_token=token)
    return "it can open a socket."


def _membership(api: SlackApi, channel: str, settings: Settings) -> str:
    fix = "Give the channel's id (C…), not its name, and type /invite @copom in it."
    about = _slack_call(api, "conversations.info", fix, channel=channel).get("channel", {})
    if not about.get("is_member"):
        raise _FaultError("the bot is not a member.", "Type /invite @copom in it.")
    if about.get("is_ext_shared") and channel in settings.library_channels:
        raise _FaultError(
            "it is shared with another organisation, so the library never answers in it.",
            "Take it out of COPOM_LIBRARY_CHANNELS.",
        )
    shared = " It is shared with another organisation." if about.get("is_ext_shared") else ""
    return f"the bot is a member.{shared}"


def _anthropic(settings: Settings) -> list[Finding]:
    domains = settings.web_domains
    no_web = Finding("Web", "skipped", "COPOM_WEB_DOMAINS is not set, so it is off.")
    if (client := anthropic_client(settings)) is None:
        keyless = Finding("Web", "failed", "it has domains, and no key.", "Set ANTHROPIC_API_KEY.")
        skipped = Finding("Anthropic", "skipped", "there is no key, so answers are extractive.")
        return [skipped, keyless if domains else no_web]

    def probe(name: str, suspect: str, request: Request) -> Finding:
        """Only a real request, here of a few tokens, shows that the account has credit."""
        fixes = {
            "bad_key": "Put a valid key in ANTHROPIC_API_KEY.",
            "bad_request": f"Check {suspect}, and the account's credit.",
            "budget": "Add credit to the account.",
            "rate_limited": "Try again in a minute.",
        }
        try:
            send(client, {**request, "max_tokens": 16}, Deadline(settings.deadline_seconds))
        except ModelError as error:
            return Finding(name, "failed", str(error), fixes.get(error.reason, _CHECK_NETWORK))
        return Finding(name, "ok", "it answers.")

    chosen = {"COPOM_MODEL": settings.model, "COPOM_JUDGE_MODEL": settings.judge_model}
    hello = Request(model="", max_tokens=0, messages=[{"role": "user", "content": "Oi"}])
    # The tool is declared but can't be used, so no search is billed.
    web: Request = {**web_request(settings.model, "Oi", domains), "tool_choice": {"type": "none"}}
    suspect = "that Anthropic's Console allows web search on COPOM_WEB_DOMAINS"
    with client:
        return [
            *(probe(f"Anthropic {m}", name, {**hello, "model": m}) for name, m in chosen.items()),
            probe("Web", suspect, web) if domains else no_web,
        ]


def _qdrant(settings: Settings) -> Finding:
    if (url := settings.qdrant_url) is None:
        return Finding("Qdrant", "skipped", "it is embedded; `copom status` shows what is live.")

    def probe() -> str:
        key = settings.qdrant_api_key.get_secret_value() if settings.qdrant_api_key else None
        client = store.connect(url, key, _TIMEOUT_SECONDS)
        try:
            with closing(client):
                return f"the server has {len(client.get_collections().collections)} collections."
        except Exception as error:  # noqa: BLE001 - it raises its own, JSON's and assertions
            cause = getattr(error, "status_code", type(error).__name__)
            raise CopomError(f"the server gave no list of collections ({cause}).") from None

    return _check("Qdrant", probe, "Start it; check COPOM_QDRANT_URL and COPOM_QDRANT_API_KEY.")


def _source(settings: Settings) -> list[Finding]:
    def read_folder() -> str:
        reading = open_source(settings.source, settings.data_dir, bcb_url="", focus_url="").read()
        if reading.faults:
            raise _FaultError(" ".join(reading.faults.values()), "Correct or remove the file.")
        return f"{settings.source} has {len(reading.snapshot.documents)} documents."

    def fetch(url: object, path: str, query: dict[str, object], model: type[BaseModel]) -> str:
        with new_client() as client:
            RemoteService(client, str(url), _TIMEOUT_SECONDS).json(path, query, model)
        return "it answers."

    def fetch_prices() -> str:
        url = str(settings.sgs_url or sgs_beside(str(settings.bcb_url)))
        with new_client() as client:
            months = decade(RemoteService(client, url, _TIMEOUT_SECONDS), PRICES["ipca"].code, 2022)
        return f"it gave {len(months)} months of IPCA."

    if settings.source != "bcb":
        return [_check("Source", read_folder, "Set COPOM_SOURCE to bcb, sample or a folder.")]
    fix = f"{_CHECK_NETWORK} If it is down, the bot serves what it has and catches up later."
    atas = partial(fetch, settings.bcb_url, f"{SITE}/copom/atas", {"quantidade": 1}, _Documents)
    one_row = {"$top": 1, "$format": "json"}
    focus = partial(
        fetch, settings.focus_url, f"{ODATA}/{SURVEYS[0].entity_set}", one_row, _Surveys
    )
    probes: dict[str, Callable[[], str]] = {
        "Banco Central": atas,
        "Focus": focus,
        "SGS": fetch_prices,
    }
    return [_check(name, probe, fix) for name, probe in probes.items()]


def _collector() -> Finding:
    environment.prepare()
    fix = "Start it; check OTEL_EXPORTER_OTLP_ENDPOINT (OTLP over HTTP) and its headers."
    try:
        endpoint = environment.endpoint("traces")
    except CopomError as error:
        return Finding("Collector", "failed", str(error), fix)
    if endpoint is None:
        return Finding("Collector", "skipped", "no endpoint is set, so no traces are exported.")
    if accepts_spans(endpoint):
        return Finding("Collector", "ok", "it accepts traces.")
    return Finding("Collector", "failed", "it did not accept an empty batch of traces.", fix)
