"""An invented Copom and market, written as a source folder with all that the real services hold."""

import csv
import datetime as dt
import json
import random

from knowledge.facts.business_days import last_business_day

DAY = dt.timedelta(days=1)
SCHEDULED = [
    dt.date(year, month, 22) + (2 - dt.date(year, month, 22).weekday()) % 7 * DAY
    for year in (2040, 2041, 2042)
    for month in (1, 3, 4, 6, 7, 9, 10, 11)
]
EXTRAORDINARY = dt.date(2041, 2, 15)
FIRST_DAY, LAST_DAY = dt.date(2040, 5, 10), dt.date(2041, 5, 10)  # of the year that is lived
HELD = dict(enumerate(sorted(d for d in [*SCHEDULED, EXTRAORDINARY] if d < LAST_DAY), start=1))
AS_PDF, UNDATED, SPLIT = 5, 6, 7  # the meetings with such an ata, or vote

_MEMBERS = ["Diretora Alfa (presidente)", "Diretor Beta", "Diretora Gama", "Diretor Delta"]
_SUBJECTS = ["O crédito às famílias", "A produção agrícola", "O comércio varejista", "A indústria"]
_SUBJECTS += ["O preço dos serviços", "A arrecadação", "O salário médio", "A exportação de grãos"]
_VERBS = ["avançou", "recuou", "surpreendeu", "oscilou", "perdeu fôlego", "ganhou força"]
_PLACES = ["no Sul", "no Nordeste", "nas capitais", "no interior", "em todo o país", "no litoral"]


def write_world(folder, seed):
    """Returns the rate that each meeting sets."""
    chance, rates = random.Random(seed), {0: 11.0}
    for meeting in HELD:
        rates[meeting] = rates[meeting - 1] + chance.choice([-0.5, -0.25, 0, 0.25, 0.75])
        _write_meeting(folder, meeting, rates, chance)
    decisions = [(meeting, day, 0, rates[meeting]) for meeting, day in HELD.items()]
    _write(folder / "selic.csv", "meeting,date,between_meetings,target", decisions)
    _write(folder / "calendar.csv", "meeting,date", enumerate(SCHEDULED, start=1))
    _write_surveys(folder / "focus", chance)
    months = [dt.date(year, month, 1) for year in range(2038, 2042) for month in range(1, 13)]
    for name in ("ipca", "ipca_livres", "ipca_administrados"):
        changes = [(month, round(chance.uniform(-0.3, 1.1), 2)) for month in months]
        _write(folder / "series" / f"{name}.csv", "data,valor", changes)
    return rates


def percent(rate):
    return f"{rate:.2f}%".replace(".", ",")


def _write_meeting(folder, meeting, rates, chance):
    day, rate, before = HELD[meeting], rates[meeting], rates[meeting - 1]
    verb, move = "mantém", f"manter a taxa Selic em {percent(rate)} a.a."
    if rate != before:
        verb, to = ("eleva", "elevar") if rate > before else ("reduz", "reduzir")
        move = f"{to} a taxa Selic para {percent(rate)} a.a."
    closing = [f"Diante disso, o Copom decidiu {move}", _vote(meeting)]
    title = f"Copom {verb} a taxa Selic {'em' if rate == before else 'para'} {percent(rate)} a.a."
    brief = [f"Em reunião extraordinária, o Copom decidiu {move}", "A decisão foi unânime."]
    text = brief if day == EXTRAORDINARY else [*_prose(chance, 2), *closing]
    common = {"dataReferencia": str(day)}
    comunicado = {"nro_reuniao": meeting, "titulo": title, "textoComunicado": _html(text)}
    _save(folder / "comunicados" / f"{meeting:03}.json", json.dumps(comunicado | common))

    numbered = [f"{n}. {text}" for n, text in enumerate([*_prose(chance, 4), *closing], start=1)]
    ata = {
        "nroReuniao": meeting,
        "titulo": f"{meeting}ª Reunião",
        "dataPublicacao": None if meeting == UNDATED else str(ata_day(day)),
        "urlPdfAta": f"https://www.bcb.gov.br/content/copom/atascopom/Copom {meeting}.pdf",
        "textoAta": None if meeting == AS_PDF else _html(numbered),
    }
    _save(folder / "atas" / f"{meeting:03}.json", json.dumps(ata | common))
    if meeting == AS_PDF:
        _save(folder / "atas" / f"{meeting:03}.txt", "\n".join(numbered))


def ata_day(decided):
    return decided + (8 - decided.weekday()) * DAY


def _vote(meeting):
    *others, last = _MEMBERS[:-1] if meeting == SPLIT else _MEMBERS
    vote = f"Votaram por essa decisão os seguintes membros do Comitê: {', '.join(others)} e {last}."
    return f"{vote} Ficou vencido o {_MEMBERS[-1]}." if meeting == SPLIT else vote


def _prose(chance, paragraphs):
    return [
        f"{subject} {chance.choice(_VERBS)} {chance.choice(_PLACES)}, na avaliação do Comitê, "
        f"com variação de {percent(chance.uniform(0, 9))} no período."
        for subject in chance.sample(_SUBJECTS, paragraphs)
    ]


def _html(paragraphs):
    return "<div>" + "".join(f"<p>{text}</p>" for text in paragraphs) + "</div>"


def _write_surveys(folder, chance):
    """Every business day, from early enough that the new year has the mirror thin some out."""
    levels, first = {}, dt.date(2039, 12, 1)
    days = (first + n * DAY for n in range((LAST_DAY - first).days))
    tables = {"selic": [], "anuais": [], "trimestrais": [], "ipca_12m": []}

    def ask(table, indicator, day, reference, usual, bases=(0,)):
        key = table, indicator, reference
        levels[key] = median = round(levels.get(key, usual) + chance.gauss(0, 0.01), 4)
        tables[table] += [(indicator, day, reference, median, median, 90, base) for base in bases]

    for day in (day for day in days if last_business_day(day) == day):
        for coming in [scheduled for scheduled in SCHEDULED if scheduled >= day][:2]:
            label = f"R{SCHEDULED.index(coming) % 8 + 1}/{coming.year}"
            ask("selic", "Selic", day, label, 11, bases=(0, 1))
        for indicator, usual in {"IPCA": 4.1, "Selic": 10, "PIB Total": 2, "Câmbio": 5}.items():
            ask("anuais", indicator, day, day.year, usual)
        ask("anuais", "IPCA", day, day.year + 1, 3.8)
        for ahead in (0, 1):  # a quarter's own inflation, far below the year's
            year, quarter = divmod(4 * day.year + (day.month - 1) // 3 + ahead, 4)
            ask("trimestrais", "IPCA", day, f"{quarter + 1}/{year}", 1)
        ask("ipca_12m", "IPCA", day, "S", 4)
    for table, rows in tables.items():
        reference = {"selic": "Reuniao", "ipca_12m": "Suavizada"}.get(table, "DataReferencia")
        header = f"Indicador,Data,{reference},Mediana,Media,numeroRespondentes,baseCalculo"
        _write(folder / f"{table}.csv", header, rows)


def _write(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])


def _save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
