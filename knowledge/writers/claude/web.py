"""The web, through Anthropic's own search. We fetch nothing, and post only what it cites."""

import html
from collections.abc import Sequence
from urllib.parse import urlsplit

from anthropic.types import CitationsWebSearchResultLocation, Message, WebSearchResultBlock

from knowledge.replies.wording import Wording
from knowledge.reply import Citation, Language, Reply, bold, line, note, quote
from knowledge.tracing import record
from knowledge.writers.claude.client import ModelError, Request, require_finished
from knowledge.writers.claude.meter import Meter
from knowledge.writers.claude.prompts import prompt

_MOST_SEARCHES = 2
_MOST_PASSAGES = 4
_MOST_OUTPUT_TOKENS = 2000


def search_web(text: str, language: Language, domains: Sequence[str], meter: Meter) -> Reply:
    """The request holds the asker's words alone: no document, file or earlier question."""
    message = meter.call("web", web_request(meter.model, text, domains))
    say = Wording("claude", language)
    found = _passages(message, domains, say)[:_MOST_PASSAGES]
    record(evidence=[cited.tag for cited in found])
    understood = say("web_search", domains=", ".join(domains))
    if not found:
        require_finished(message)
        blocks = (line(say("web_nothing")),)
        return Reply(status="abstained", blocks=blocks, language=language, understood=understood)
    shown = (line(bold(say("web_heading"))), *map(quote, found), note(say("web_caution")))
    return Reply(blocks=shown, language=language, understood=understood)


def web_request(model: str, text: str, domains: Sequence[str]) -> Request:
    return Request(
        model=model,
        max_tokens=_MOST_OUTPUT_TOKENS,
        system=prompt("web"),
        messages=[{"role": "user", "content": prompt("question", text=text)}],
        tools=[
            {
                "type": "web_search_20250305",
                "name": "web_search",
                "allowed_domains": list(domains),
                "max_uses": _MOST_SEARCHES,
            }
        ],
    )


def _passages(message: Message, domains: Sequence[str], say: Wording) -> list[Citation]:
    outcomes = [b.content for b in message.content if b.type == "web_search_tool_result"]
    searches = [outcome for outcome in outcomes if isinstance(outcome, list)]
    if outcomes and not searches:  # a search that fails is still a 200
        raise ModelError("unavailable")
    pages = {page.url: page for each in searches for page in each if _is_in(page.url, domains)}
    return list(
        dict.fromkeys(
            _citation(cited, pages[cited.url], say)
            for block in message.content
            if block.type == "text"
            for cited in block.citations or ()
            if cited.type == "web_search_result_location" and cited.url in pages
        )
    )


def _is_in(url: str, domains: Sequence[str]) -> bool:
    """The service keeps to the domains too, but a link that we post is ours to answer for."""
    address = urlsplit(url)
    plain = address.scheme in ("http", "https") and not {"@", "\\"} & {*address.netloc}
    return plain and any(f".{address.hostname}".endswith(f".{domain}") for domain in domains)


def _citation(
    cited: CitationsWebSearchResultLocation, page: WebSearchResultBlock, say: Wording
) -> Citation:
    date = say("web_date", date=page.page_age) if page.page_age else say("web_undated")
    return Citation(
        document="web",
        meeting=None,
        quote=" ".join(html.unescape(cited.cited_text).split()),
        url=page.url,
        label=f"Web · {page.url} · {date}",
        tag=f"web {urlsplit(page.url).hostname}",
    )
