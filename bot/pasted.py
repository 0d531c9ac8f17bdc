"""What comes with a question and is no part of it: emoji, and links that may name a meeting."""

import re
from collections.abc import Collection, Iterable
from urllib.parse import unquote

from knowledge.facts.corpus import Corpus

LINK = re.compile(r"\b(?:https?://|www\.)[^\s<>]*[^\s<>.,;:!?)\"']", re.IGNORECASE)

_EMOJI = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d]")
_HOST_AND_PATH = re.compile(r"(?:https?://)?(\[[^]]*]|[^/:?#]*)(?::\d+)?([^#]*)")
_IN_OUR_READER = re.compile(r"(?:/|[?&]new=)(?:ata|comunicado)[/-](\d{1,3})(?![^/?&])")
_AT_THE_BANK = re.compile(r"(?:copom[ _-]?|minutes[ _-]?|nro_reuniao=)(\d{2,3})(?!\d)")


def own_words(text: str) -> str:
    return " ".join(_EMOJI.sub(" ", LINK.sub(" ", text)).split())


def linked_meetings(text: str, corpus: Corpus, our_hosts: Collection[str]) -> tuple[int, ...]:
    """The meetings of the documents that the text links to, at the Banco Central or our reader."""
    found: set[int] = set()
    for host, path in map(_located, LINK.findall(text)):
        if host in our_hosts:
            found.update(map(int, _IN_OUR_READER.findall(path)))
        elif f".{host}".endswith(".bcb.gov.br"):
            found.update(_at_the_bank(path, corpus))
    return tuple(sorted(found & corpus.calendar.days.keys()))


def _at_the_bank(path: str, corpus: Corpus) -> Iterable[int]:
    """A PDF has the number, an ata's page the decision's day, and a comunicado's only an id."""
    if numbers := _AT_THE_BANK.findall(path):
        return map(int, numbers)
    page = path.partition("?")[0].rstrip("/")
    days = corpus.calendar.days
    if "copom" in page and (dated := [m for m in days if page.endswith(f"/{days[m]:%d%m%Y}")]):
        return dated
    if not any(map(str.isdigit, page)):  # a listing, to which many documents point
        return ()
    return [d.meeting for d in corpus.documents.values() if _located(d.url)[1] == page]


def _located(link: str) -> tuple[str, str]:
    """A link's host, and its path with its query."""
    parts = _HOST_AND_PATH.match(link.lower())
    return (parts[1], unquote(parts[2])) if parts else ("", "")
