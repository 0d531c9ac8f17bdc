"""Each feature, and the time that it takes through Slack, HTTP and the command line."""

import queue
import time
from typing import NamedTuple

from tests.fakes.slack import FakeSlack

SUBJECTS = ("pandemia", "crise hídrica", "greve", "apagão", "El Niño", "Argentina", "petróleo")
PHRASES = ("cautela", "serenidade", "parcimônia", "vigilante", "desancoragem", "hiato", "choque")
THEMES = ("fiscal", "crédito", "câmbio", "ambiente externo", "salários", "petróleo", "emprego")
QUESTIONS = {
    "fact": "Qual foi a decisão da reunião {meeting}?",
    "computed": "Quantas altas de mais de 50 pb houve desde {year}?",
    "members": "Quem mais divergiu desde {year}?",
    "wording, all documents": 'Em quantas atas aparece "{phrase}"?',
    "topic": "O que a ata {meeting} diz sobre o mercado de trabalho?",
    "all-meetings search": "Em que ata o Copom explicou o efeito de {subject} nos preços?",
    "change": "O que mudou no comunicado {meeting}?",
    "timeline": "Como evoluiu o discurso sobre {theme} desde 2020?",
    "timeline, all meetings": "Como evoluiu o discurso sobre {theme} desde 1998?",
}
COMMANDS = {
    "gap": ("gap", "{meeting}"),
    "gap, whole history": ("gap", "21-{meeting}"),
    "digest": ("digest", "{meeting}"),
}
FEATURES = (*QUESTIONS, *COMMANDS)


class Request(NamedTuple):
    command: str  # ask, gap or digest
    text: str


def requests(feature, meetings):
    """No two are the same, so that no cache can hold the next one's answer."""
    command, text = COMMANDS.get(feature) or ("ask", QUESTIONS[feature])
    each = zip(reversed(meetings), SUBJECTS, PHRASES, THEMES, range(2000, 2020), strict=False)
    for meeting, subject, phrase, theme, year in each:
        words = {"subject": subject, "phrase": phrase, "theme": theme}
        yield Request(command, text.format(meeting=meeting, year=year, **words))


class TimedSlack(FakeSlack):
    def __init__(self):
        super().__init__()
        self._arrivals = queue.SimpleQueue()

    def respond(self, path, token, arguments):
        arrived = time.monotonic()
        response = super().respond(path, token, arguments)
        if path.endswith("chat.postMessage") or path.startswith("/hooks/"):
            self._arrivals.put(arrived)
        return response

    def seconds(self, request):
        """From the mention, or the slash command, to the first message of its reply."""
        if request.command == "gap":
            sent = self.command(request.text).sent
        elif request.command == "digest":
            sent = self.mention(f"Resuma a ata {request.text}").sent
        else:
            sent = self.mention(request.text).sent
        while (arrived := self._arrivals.get(timeout=60)) < sent:
            pass  # the rest of an earlier reply
        return arrived - sent


def http_seconds(serve, request):
    start = time.perf_counter()
    if request.command == "ask":
        assert serve.ask(request.text)["status"] == "answered", request
    else:
        serve.http.get(f"/{request.command}", params={"meeting": request.text}).raise_for_status()
    return time.perf_counter() - start
