"""A folder with several times the text: the real meetings, then invented ones up to 999.

Meeting numbers end at 999, so the invented atas are longer than real ones. They are made of real
paragraphs, so the vector cache serves them, and then a decision to hold the last real rate.
"""

import datetime as dt
import html
import json
import re
import shutil
from itertools import cycle

LAST_MEETING = 999
BETWEEN_MEETINGS, UNTIL_THE_ATA = dt.timedelta(weeks=5), dt.timedelta(days=6)
_ON_THE_RATE = re.compile("decid|selic|taxa básica", re.IGNORECASE)  # would contradict the hold


def text_size(documents):
    return sum(len(sentence.text) for document in documents for sentence in document.sentences())


def enlarge(source, corpus, folder, times):
    shutil.copytree(source, folder, copy_function=shutil.copyfile)
    documents = corpus.documents.values()
    paragraphs = [p.text for d in documents for p in d.paragraphs if p.role == "body"]
    filling = cycle(text for text in paragraphs if not _ON_THE_RATE.search(text))
    rate = f"{corpus.selic[-1].target:.2f}".replace(".", ",")
    closing = [f"O Copom decidiu manter a taxa Selic em {rate}% a.a.", "Todos votaram a favor."]
    meetings = range(corpus.latest + 1, LAST_MEETING + 1)
    share = (times - 1) * text_size(documents) / len(meetings)
    day, written = corpus.calendar.days[corpus.latest], 0
    for count, meeting in enumerate(meetings, start=1):
        day = corpus.calendar.days.get(meeting, day + BETWEEN_MEETINGS)
        texts = []
        written += sum(map(len, closing))
        while written < count * share:
            texts.append(next(filling))
            written += len(texts[-1])
        numbered = enumerate([*texts, *closing], start=1)
        item = {
            "nroReuniao": meeting,
            "dataReferencia": str(day),
            "dataPublicacao": str(day + UNTIL_THE_ATA),
            "titulo": f"{meeting}ª Reunião",
            "textoAta": "".join(f"<p>{n}. {html.escape(text)}</p>" for n, text in numbered),
        }
        (folder / "atas" / f"{meeting:03}.json").write_text(json.dumps(item), encoding="utf-8")
