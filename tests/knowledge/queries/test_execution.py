"""The executor against plain loops over the raw files."""

import datetime as dt
import json
import random

import pytest

from knowledge.facts.corpus import Corpus
from knowledge.queries.execution import execute
from knowledge.queries.model import Query
from knowledge.sources.folder import read_folder
from tests.knowledge.queries import loops

LABELS = ("date", "meeting", "year", "month", "direction")


@pytest.fixture(scope="module")
def invented_folder(tmp_path_factory):
    """Six years of meetings, with moves between them and surveys of every age, or none."""
    folder, draw = tmp_path_factory.mktemp("invented"), random.Random(1)
    calendar, selic = ["meeting,date"], ["meeting,date,between_meetings,target"]
    surveys = ["Indicador,Data,Reuniao,Mediana,baseCalculo"]
    ahead = ["Indicador,Data,Suavizada,Mediana,baseCalculo"]
    rate, step = 20.0, 0
    for meeting in range(1, 49):
        year, place = 2041 + (meeting - 1) // 8, (meeting - 1) % 8
        day = dt.date(year, 1, 22) + dt.timedelta(weeks=6 * place)
        day += dt.timedelta((2 - day.weekday()) % 7)
        step = draw.choice([step, step, step, 0, 0.25, -0.25, 0.5, -0.75])
        rate += step
        calendar.append(f"{meeting},{day}")
        selic.append(f"{meeting},{day},0,{rate}")
        for age in draw.sample([0, 2, 5, 6, 9, 14, 15, 20], 2):
            dated, median = day - dt.timedelta(age), rate + draw.choice([0, 0, 0.25, -0.125])
            surveys.append(f"Selic,{dated},R{place + 1}/{year},{median},{draw.choice('0001')}")
            ahead.append(f"IPCA,{dated},S,{draw.randint(300, 700) / 100},0")
        if meeting % 11 == 0:
            rate -= 0.5
            selic.append(f"{meeting},{day + dt.timedelta(12)},1,{rate}")
    months = (dt.date(2040 + n // 12, n % 12 + 1, 1) for n in range(80))
    prices = ["data,valor", *(f"{month},{draw.randint(-30, 120) / 100}" for month in months)]
    text = f"<p>O Copom decidiu fixar a taxa Selic em {rate:.2f}% a.a.</p>".replace(".", ",", 1)
    item = {"nro_reuniao": 48, "dataReferencia": str(day), "titulo": "Copom"}
    files = {
        "calendar.csv": calendar,
        "selic.csv": selic,
        "focus/selic.csv": surveys,
        "focus/ipca_12m.csv": ahead,
        "series/ipca.csv": prices,
        "comunicados/048.json": [json.dumps(item | {"textoComunicado": text})],
    }
    for name, lines in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def invented_corpus(invented_folder):
    return Corpus.parse(read_folder(invented_folder))


def some_condition(draw, rows):
    name = draw.choice([name for name in rows[0] if name != "date"])
    if name == "step" and draw.random() < 0.5:
        return {"field": name, "op": draw.choice(["=", "<", ">="]), "other": "previous_step"}
    values = draw.choices([row[name] for row in rows if row[name] is not None], k=2)
    op = draw.choice(["=", "!=", *([] if name == "direction" else ["<", "<=", ">", ">="])])
    return {"field": name, "op": op, "value": values if op in ("=", "!=") else values[0]}


def some_scope(draw, rows):
    since, until = sorted(row["date"] for row in draw.sample(rows, 2))
    scopes = [{"since": since, "until": until}, {"until": until}]
    if "meeting" in rows[0]:
        named = [row["meeting"] for row in draw.sample(rows, 25)]
        inner = {
            "scope": {},
            "where": [some_condition(draw, rows)],
            "fields": [],
            "measure": "list",
        }
        shift = draw.choice([-1, 0, 1, 2])
        scopes += [{}, {"meetings": named, "since": since}, {"of": inner, "shift": shift}]
    return draw.choice(scopes)


def some_query(draw, rows):
    of_meetings = "meeting" in rows[0]
    measures = ["list", "count", "exists", "sum", "mean", "change"]
    measure = draw.choice(measures + ["streak", "duration"] * of_meetings)
    where = [some_condition(draw, rows) for _ in range(draw.choice([0, 1, 1, 2]))]
    query = {"scope": some_scope(draw, rows), "where": where, "measure": measure, "fields": []}
    if measure in ("streak", "duration"):
        return query | {"where": [{"field": "direction", "op": "!=", "value": "cut"}]}
    if measure not in ("count", "exists"):
        query["fields"] = [draw.choice([name for name in rows[0] if name not in LABELS])]
    if measure in ("count", "sum", "mean") and draw.random() < 0.5:
        query["group_by"] = draw.choice(["year", "month", *["direction"] * of_meetings])
    if query["fields"] and draw.random() < 0.5:
        order = draw.choice(["first", "last", "highest", "lowest", "largest", "smallest"])
        query["pick"] = {"order": order, "nth": draw.randint(1, 3), "take": draw.randint(1, 3)}
    return query


@pytest.mark.parametrize("source", ["invented", "real"])
@pytest.mark.parametrize(
    ("table", "read"), [("meetings", loops.meetings), ("series", loops.months)]
)
def test_the_executor_agrees_with_plain_loops(request, source, table, read):
    corpus = request.getfixturevalue(f"{source}_corpus")
    rows, draw, with_rows = read(request.getfixturevalue(f"{source}_folder")), random.Random(7), 0
    for _ in range(300):
        query = some_query(draw, rows)
        value, found = loops.run(rows, query)
        outcome = execute(Query.model_validate(query | {"table": table}), corpus)
        assert sorted(row.date for row in outcome.rows) == [row["date"] for row in found], query
        groups = {g.key: g.value for g in outcome.groups if g.rows and g.value is not None}
        given = groups if "group_by" in query else outcome.value
        assert given == pytest.approx(value, abs=1e-4), query
        with_rows += bool(found)
    assert with_rows > 150
