"""Only a damaged document, or another one, is rejected. Doubt withholds a fact."""

import datetime as dt
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from jobs.gate.tables import Tables
from jobs.intake import screen
from knowledge.facts.corpus import Corpus
from knowledge.index.building import checksum
from knowledge.sources.meeting_days import reconcile
from knowledge.sources.snapshot import DocumentId, Reading

NEW, OLD = DocumentId("comunicado", 6), DocumentId("ata", 3)
DECISION = re.compile(r"Ao fim do encontro.*?relevante\.")
VOTE = re.compile(r"Votaram por.*?Ômega\.")
TITLE = "Copom reduz a taxa Selic para 8,50% a.a."


def as_live(snapshot):
    """As much of a generation as the screening reads."""
    entries = {k: SimpleNamespace(checksum=checksum(raw)) for k, raw in snapshot.documents.items()}
    manifest = SimpleNamespace(**{name: getattr(snapshot, name) for name in Tables._fields})
    archive = SimpleNamespace(entries=entries, english=snapshot.english)
    return SimpleNamespace(archive=archive, manifest=manifest, corpus=Corpus.parse(snapshot))


def holding(snapshot, *raws):
    return replace(snapshot, documents={**snapshot.documents, **{raw.id: raw for raw in raws}})


def offer(live, *raws):
    offered = holding(live, *raws)
    held = {raw.id.meeting: raw.date for raw in offered.documents.values()}
    offered = replace(offered, calendar=reconcile(live.calendar, held))
    return screen(Reading(offered, {}), as_live(live), dt.date(2031, 9, 17))


def rewritten(raw, change, **fields):
    return replace(raw, body=change(raw.body.decode()).encode(), **fields)


@pytest.fixture(scope="module")
def raws(sample_snapshot):
    return sample_snapshot.documents


@pytest.fixture(scope="module")
def eve(sample_snapshot):
    documents = {key: raw for key, raw in sample_snapshot.documents.items() if key.meeting < 6}
    return replace(sample_snapshot, documents=documents, selic=sample_snapshot.selic[:-1])


def deciding(sentence):
    return lambda html: DECISION.sub(sentence, html)


SOUND = {
    "no list of voters": (lambda html: VOTE.sub("A decisão foi unânime.", html), TITLE),
    "no word of the vote": (lambda html: VOTE.sub("", html), TITLE),
    "one line": (lambda _: "<p>O Copom baixou a Selic a 8,5% ao ano.</p>", TITLE),
    "an aside": (deciding("O Copom quis, apesar da alta do café, situar a Selic em 8,50%."), TITLE),
    "no rate in the text": (deciding("O Copom fez mais um ajuste."), "Nota à imprensa"),
    "both rates in the title": (str, "Copom reduz a Selic de 9,00% para 8,50%"),
    "another verb in the title": (str, "Copom reduz a Selic para 8,50% e mantém o tom"),
    "an eighth of a point": (
        deciding("O Copom decidiu reduzir a taxa Selic em 0,125 ponto, para 8,875% a.a."),
        "Copom reduz a taxa Selic para 8,875% a.a.",
    ),
    "a title that disagrees": (str, "Copom reduz a taxa Selic para 8,25% a.a."),
}


@pytest.mark.parametrize(("change", "title"), SOUND.values(), ids=SOUND)
def test_a_comunicado_is_let_in_however_it_is_worded(eve, raws, change, title):
    intake = offer(eve, rewritten(raws[NEW], change, title=title))
    assert (intake.faults, list(intake.proposal.documents)) == ((), [NEW])


def test_the_last_text_with_a_new_decision_is_a_new_document(eve, raws):
    last = raws["comunicado", 5].body.decode()
    assert offer(eve, rewritten(raws[NEW], lambda _: last.replace("9,00", "8,50"))).faults == ()


def test_an_extraordinary_meeting_is_let_in_with_the_calendar_that_it_renumbers(eve, raws):
    day = dt.date(2031, 8, 22)
    brief = "<p>Em reunião extraordinária, o Copom decidiu reduzir a taxa Selic para 8,50%.</p>"
    raw = rewritten(raws[NEW], lambda _: brief, date=day, published=day)
    intake = offer(eve, raw)
    days = intake.corpus.calendar.days
    assert (intake.faults, days[6], days[7]) == ((), day, eve.calendar[6])
    damaged = offer(eve, rewritten(raw, lambda html: html[:60]))
    assert damaged.proposal.tables.calendar == eve.calendar


def misdecoded(encoding):
    return lambda html: html.encode().decode(encoding, "replace")


DAMAGED = {
    "one garbled word": (lambda html: html.replace("básica", "bÃ¡sica"), "garbled"),
    "an invisible half": (lambda html: html.replace("nível", "nÃ\xadvel"), "garbled"),
    "read as Windows-1252": (misdecoded("cp1252"), "garbled"),
    "read as Mac Roman": (misdecoded("mac_roman"), "accents"),
    "read as UTF-8": (lambda h: h.encode("cp1252", "ignore").decode(errors="replace"), "garbled"),
    "question marks": (lambda html: html.encode("ascii", "replace").decode(), "accents"),
    "cut among the voters": (lambda html: html[: html.index("Diretora Gama")], "breaks off"),
    "cut at a paragraph": (lambda html: html[: html.index("<table")], "breaks off"),
    "cut and closed": (lambda html: html[: html.index("Ao fim")] + "</p></div>", "ends before"),
    "only its opening": (lambda _: "<p>O Copom avalia o cenário externo.</p>", "ends before"),
    "empty": (lambda _: "<div></div>", "no paragraph"),
    "another body's": (lambda _: "<p>O conselho decidiu mudar o crédito rural.</p>", "neither"),
}


@pytest.mark.parametrize(("change", "reason"), DAMAGED.values(), ids=DAMAGED)
def test_a_damaged_comunicado_is_rejected(eve, raws, change, reason):
    (fault,) = offer(eve, rewritten(raws[NEW], change)).faults
    assert (fault.document, reason in fault.reason) == (NEW, True)


@pytest.mark.parametrize("holder", [NEW, OLD, DocumentId("ata", 6)])
@pytest.mark.parametrize("owner", [DocumentId("ata", 1), DocumentId("comunicado", 4)])
def test_any_other_documents_text_is_rejected_even_retouched(eve, raws, holder, owner):
    retouched = raws[owner].body.decode().replace("externo", "de fora", 1)
    (fault,) = offer(eve, rewritten(raws[holder], lambda _: retouched)).faults
    assert fault.document == holder
    assert f"{owner.kind} {owner.meeting}" in fault.reason


def test_of_two_that_arrive_with_one_text_the_one_that_it_fits_is_kept(eve, raws):
    offered = holding(eve, replace(raws["comunicado", 2], body=raws["comunicado", 5].body))
    (fault,) = screen(Reading(offered, {}), None, dt.date(2031, 9, 17)).faults
    assert str(fault) == "comunicado 2: its text is that of comunicado 5"


def test_an_ata_that_prints_the_date_of_a_meeting_not_on_file_is_rejected(eve, raws):
    documents = {key: raw for key, raw in eve.documents.items() if key != ("ata", 1)}
    misplaced = replace(raws["ata", 6], body=raws["ata", 1].body)
    (fault,) = offer(replace(eve, documents=documents), misplaced).faults
    assert str(fault) == "ata 6: its text gives the date of meeting 1"


WRONG_LIVE = {
    "another's text": lambda raws, html: raws["ata", 1].body.decode(),
    "garbled": lambda raws, html: misdecoded("cp1252")(html),
    "something else": lambda raws, html: "<p>Relatório do Copom sobre outro assunto.</p>" * 300,
}


@pytest.mark.parametrize("spoil", WRONG_LIVE.values(), ids=WRONG_LIVE)
def test_a_wrong_live_text_does_not_block_its_correction(eve, raws, spoil):
    wrong = rewritten(raws[OLD], lambda html: spoil(raws, html))
    intake = offer(holding(eve, wrong), raws[OLD])
    assert (intake.faults, list(intake.proposal.documents)) == ((), [OLD])


def test_a_wrong_live_copy_does_not_block_a_correction_of_its_original(eve, raws):
    live = holding(eve, replace(raws["ata", 1], body=raws[OLD].body))
    mended = rewritten(raws[OLD], lambda html: html.replace("externo", "de fora", 1))
    assert offer(live, mended).faults == ()


def test_a_sound_live_text_is_not_replaced_by_a_part_of_it(eve, raws):
    paragraph = re.compile(r'<p class="paragrafo">.*?</p>')
    (fault,) = offer(eve, rewritten(raws[OLD], lambda h: paragraph.sub("", h, count=6))).faults
    assert "it lost" in fault.reason


def test_a_history_that_contradicts_a_comunicado_withholds_the_rate_until_it_is_mended(
    eve, raws, sample_snapshot
):
    live, row = holding(eve, raws[NEW]), sample_snapshot.selic[-1]
    for target, rate in ((8.75, None), (8.5, 8.5)):
        offered = replace(live, selic=(*eve.selic, row._replace(target=target)))
        intake = screen(Reading(offered, {}), as_live(live), row.date)
        assert (intake.faults, intake.corpus.facts(6).selic) == ((), rate)
        assert any("the rate of meeting 6" in doubt for doubt in intake.doubts) == (rate is None)
        live = offered
