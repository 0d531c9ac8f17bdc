"""A desk with fixed answers, for testing Slack apart from search."""

import threading

from knowledge.reply import Chart, Citation, Reply, Series, Thread, line, note, quote


def cited(paragraph=16, text="O Comitê inventado prefere esperar para ver.", **fields):
    return Citation(
        **{
            "document": "ata",
            "meeting": 901,
            "paragraph": paragraph,
            "position": paragraph,
            "quote": text,
            "url": "https://example.org/ata#:~:text=O%20Comit",
            "label": f"Ata 901 · §{paragraph}",
            "tag": f"A901 §{paragraph}",
            **fields,
        }
    )


class FakeDesk:
    """Clear `open` to hold every question; set `answer` to an exception or a reply to give it."""

    def __init__(self):
        self.asked = []
        self.votes = []
        self.answer = None
        self.open = threading.Event()
        self.open.set()
        self.swapped = threading.Event()  # clear it to hold the threads that have a meeting
        self.swapped.set()

    def ask(self, text, *, thread, user, with_library=False):
        self.asked.append((text, thread, user))
        self.open.wait()
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer or Reply(
            blocks=(line(f"Resposta: {text}"), quote(cited()), note("extrativo")),
            thread=Thread(meetings=(901,), questions=(*thread.questions, text)),
            trace_id="ab12",
        )

    def caught_up(self, thread, *, wait):
        return not thread.meetings or self.swapped.wait(None if wait else 0)

    def dated_meeting(self, text):
        return 262 if "maio de 2024" in text else None

    def gap(self, argument):
        series = (Series(name="Copom", values=(4.0, -0.5)),)
        chart = Chart(shape="bar", title="IPCA", categories=("2040", "2041"), series=series)
        blocks = (line(f"Gap: {argument}", citing=[cited()]), chart)
        return self.answer or Reply(blocks=blocks, thread=Thread(meetings=(901,)))

    def home(self):
        return self.answer or self.gap("home")

    def passage(self, citation):
        return Reply(blocks=(line(f"Contexto de {citation.tag}"),))

    def feedback(self, trace_id, user, helpful):
        self.votes.append((trace_id, user, helpful))
