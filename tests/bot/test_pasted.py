from dataclasses import replace

import pytest

from bot.pasted import linked_meetings, own_words
from knowledge.facts.corpus import Corpus
from knowledge.sources.snapshot import DocumentId

BANK = "https://www.bcb.gov.br"


@pytest.fixture(scope="module")
def corpus(sample_snapshot):
    key = DocumentId("comunicado", 2)
    paged = replace(sample_snapshot.documents[key], page_url=f"{BANK}/detalhenoticia/4417/nota")
    documents = {**sample_snapshot.documents, key: paged}
    return Corpus.parse(replace(sample_snapshot, documents=documents))


def test_links_and_emoji_are_no_part_of_the_question():
    asked = "e o fiscal 🙏🏽 no 1° tri (https://example.org/ata/3?x=1)? www.example.org/2024 ❤️"
    assert own_words(asked) == "e o fiscal no 1° tri ( )?"


@pytest.mark.parametrize(
    ("link", "meetings"),
    [
        ("https://copom.example/desk/ata/4?at=3&quote=0a1b#quote", (4,)),
        ("http://localhost:8000/comunicado/3.", (3,)),
        ("https://copom.example/redline?old=ata-1&new=ata-5", (5,)),
        ("https://copom.example/ata/999", ()),
        ("https://elsewhere.example/ata/4", ()),
        (BANK + "/publicacoes/atascopom/{day:%d%m%Y}#:~:text=O%20Copom%2003", (5,)),
        ("www.bcb.gov.br/en/publications/copomminutes/{day:%d%m%Y}/", (5,)),
        (BANK + "/content/copom/atascopom/Copom03-not2031050703.pdf", (3,)),
        (BANK + "/detalhenoticia/4417/nota?utm=1", (2,)),
        (BANK + "/controleinflacao/comunicadoscopom/cronologicos", ()),
        (BANK + ".elsewhere.example/publicacoes/atascopom/{day:%d%m%Y}", ()),
    ],
)
def test_a_link_to_the_bank_or_our_reader_names_its_meeting(corpus, link, meetings):
    text = f"quem divergiu nessa? {link.format(day=corpus.calendar.days[5])}"
    assert linked_meetings(text, corpus, {"copom.example", "localhost"}) == meetings
