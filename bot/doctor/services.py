"""Checks of the services that the bot calls."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

from pydantic import BaseModel, Field

from bot.doctor.diagnosis import Diagnosis, FaultError, check
from bot.settings import Settings
from bot.slack.api import SlackApi, SlackRefusedError
from bot.telemetry import environment
from bot.telemetry.export import accepts_spans
from bot.wiring import anthropic_client
from knowledge.errors import CopomError
from knowledge.index import store
from knowledge.sources.bcb.documents import SITE
from knowledge.sources.bcb.focus import ODATA
from knowledge.sources.bcb.mirror import sgs_beside
from knowledge.sources.bcb.prices import decade
from knowledge.sources.bcb.service import RemoteService, new_client
from knowledge.sources.series import PRICES, SURVEYS
from knowledge.sources.source import open_source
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


class _Documents(BaseModel):
    conteudo: list[Any] = Field(min_length=1)


class _Surveys(BaseModel):
    value: list[Any] = Field(min_length=1)


def check_slack(settings: Settings) -> list[Diagnosis]:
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
            return [Diagnosis("Slack", "failed", "there is no bot token.", "Set SLACK_BOT_TOKEN.")]
        return [Diagnosis("Slack", "skipped", "its tokens are not set, so it is off.")]
    api = SlackApi(settings)
    bot = check("Slack bot token", partial(_bot_token, api), _CHECK_NETWORK)
    app = check("Slack app token", partial(_app_token, api, settings), _CHECK_NETWORK)
    if bot.status == "failed":
        return [bot, app]
    memberships = [
        check(f"Channel {channel}", partial(_membership, api, channel, settings), _CHECK_NETWORK)
        for channel in channels
    ]
    return [bot, app, *memberships]


def _slack_call(api: SlackApi, method: str, fix: str, **arguments: str) -> dict[str, Any]:
    try:
        return api.call(method, **arguments)
    except SlackRefusedError as error:
        raise FaultError(f"Slack says {error.code}.", fix) from None


def _bot_token(api: SlackApi) -> str:
    fix = "Copy the xoxb- token from the app's OAuth & Permissions page to SLACK_BOT_TOKEN."
    identity = _slack_call(api, "auth.test", fix)
    granted = identity["headers"].get("x-oauth-scopes", "").replace(",", " ").split()
    if missing := SCOPES.difference(granted):
        fix = "Update the app from deploy/slack-manifest.yaml, and reinstall it."
        raise FaultError(f"it lacks {', '.join(sorted(missing))}.", fix)
    return f"it has every scope, in {identity.get('team')}."


def _app_token(api: SlackApi, settings: Settings) -> str:
    fix = "Make an xapp- token with connections:write in Basic Information; set SLACK_APP_TOKEN."
    if settings.slack_app_token is None:
        raise FaultError("it is not set.", fix)
    # This only issues an address. Connecting to it would take questions from a running bot.
    token = settings.slack_app_token.get_secret_value()
    _slack_call(api, "apps.connections.open", fix, app_token=token)
    return "it can open a socket."


def _membership(api: SlackApi, channel: str, settings: Settings) -> str:
    fix = "Give the channel's id (C…), not its name, and type /invite @copom in it."
    about = _slack_call(api, "conversations.info", fix, channel=channel).get("channel", {})
    if not about.get("is_member"):
        raise FaultError("the bot is not a member.", "Type /invite @copom in it.")
    if about.get("is_ext_shared") and channel in settings.library_channels:
        raise FaultError(
            "it is shared with another organisation, so the library never answers in it.",
            "Take it out of COPOM_LIBRARY_CHANNELS.",
        )
    shared = " It is shared with another organisation." if about.get("is_ext_shared") else ""
    return f"the bot is a member.{shared}"


def check_anthropic(settings: Settings) -> list[Diagnosis]:
    domains = settings.web_domains
    no_web = Diagnosis("Web", "skipped", "COPOM_WEB_DOMAINS is not set, so it is off.")
    if (client := anthropic_client(settings)) is None:
        keyless = Diagnosis(
            "Web", "failed", "it has domains, and no key.", "Set ANTHROPIC_API_KEY."
        )
        skipped = Diagnosis("Anthropic", "skipped", "there is no key, so answers are extractive.")
        return [skipped, keyless if domains else no_web]

    def probe(name: str, suspect: str, request: Request) -> Diagnosis:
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
            return Diagnosis(name, "failed", str(error), fixes.get(error.reason, _CHECK_NETWORK))
        return Diagnosis(name, "ok", "it answers.")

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


def check_qdrant(settings: Settings) -> Diagnosis:
    if (url := settings.qdrant_url) is None:
        return Diagnosis("Qdrant", "skipped", "it is embedded; `copom status` shows what is live.")

    def probe() -> str:
        key = settings.qdrant_api_key.get_secret_value() if settings.qdrant_api_key else None
        client = store.connect(url, key, _TIMEOUT_SECONDS)
        try:
            with closing(client):
                return f"the server has {len(client.get_collections().collections)} collections."
        except Exception as error:  # noqa: BLE001 - it raises its own, JSON's and assertions
            cause = getattr(error, "status_code", type(error).__name__)
            raise CopomError(f"the server gave no list of collections ({cause}).") from None

    return check("Qdrant", probe, "Start it; check COPOM_QDRANT_URL and COPOM_QDRANT_API_KEY.")


def check_source(settings: Settings) -> list[Diagnosis]:
    def read_folder() -> str:
        reading = open_source(settings.source, settings.data_dir, bcb_url="", focus_url="").read()
        if reading.faults:
            raise FaultError(" ".join(reading.faults.values()), "Correct or remove the file.")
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
        return [check("Source", read_folder, "Set COPOM_SOURCE to bcb, sample or a folder.")]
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
    return [check(name, probe, fix) for name, probe in probes.items()]


def check_collector() -> Diagnosis:
    environment.prepare()
    fix = "Start it; check OTEL_EXPORTER_OTLP_ENDPOINT (OTLP over HTTP) and its headers."
    try:
        endpoint = environment.endpoint("traces")
    except CopomError as error:
        return Diagnosis("Collector", "failed", str(error), fix)
    if endpoint is None:
        return Diagnosis("Collector", "skipped", "no endpoint is set, so no traces are exported.")
    if accepts_spans(endpoint):
        return Diagnosis("Collector", "ok", "it accepts traces.")
    return Diagnosis("Collector", "failed", "it did not accept an empty batch of traces.", fix)
