"""The part of OData that the Focus service speaks, with its strictness."""

import csv
import operator
import random
import re

ENTITY_SETS = {
    "ExpectativasMercadoSelic": ("selic.csv", ["Reuniao"]),
    "ExpectativasMercadoAnuais": ("anuais.csv", ["IndicadorDetalhe", "DataReferencia"]),
    "ExpectativasMercadoTrimestrais": ("trimestrais.csv", ["DataReferencia"]),
    "ExpectativasMercadoInflacao12Meses": ("ipca_12m.csv", ["Suavizada"]),
}
_NUMBERS = dict.fromkeys(["Media", "Mediana", "DesvioPadrao", "Minimo", "Maximo"], float) | {
    "numeroRespondentes": int,
    "baseCalculo": int,
}
_COMPARISON = re.compile(r"(\w+) (eq|ge|gt|le|lt) (?:'([^']*)'|(\d+))")
_OPTIONS = {"$format", "$filter", "$select", "$orderby", "$top", "$skip"}


class BadRequestError(Exception):
    """The real service would refuse this."""


def columns_of(entity_set):
    return ["Indicador", "Data", *ENTITY_SETS[entity_set][1], *_NUMBERS]


def load_rows(folder, entity_set):
    path = folder / "focus" / ENTITY_SETS[entity_set][0]
    if not path.exists():
        return []
    return [
        {
            name: _NUMBERS.get(name, str)(row[name]) if row.get(name) else None
            for name in columns_of(entity_set)
        }
        for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines())
    ]


def run_query(entity_set, rows, query):
    if set(query) - _OPTIONS or query.get("$format") != "json":
        raise BadRequestError(f"options {sorted(query)}")
    columns = columns_of(entity_set)
    selected = query["$select"].split(",") if "$select" in query else columns
    order = [key.split() for key in query.get("$orderby", "").split(",") if key]
    if unknown := {*selected, *(key[0] for key in order)} - set(columns):
        raise BadRequestError(f"columns {sorted(unknown)}")
    found = list(rows)
    for clause in filter(None, query.get("$filter", "").split(" and ")):
        if " or " in clause and not (clause.startswith("(") and clause.endswith(")")):
            raise BadRequestError(f"'and' binds tighter than the 'or' of {clause}")
        tests = [_comparison(text, columns) for text in clause.strip("()").split(" or ")]
        found = [row for row in found if any(test(row) for test in tests)]
    # Rows that tie come in another order for every query, as they may from the real service.
    random.Random(str(query)).shuffle(found)
    for name, *direction in reversed(order):
        found.sort(key=operator.itemgetter(name), reverse=direction == ["desc"])
    page = found[int(query.get("$skip", 0)) :][: int(query.get("$top", len(found)))]
    return {
        "@odata.context": f"$metadata#{entity_set}",
        "value": [{name: row[name] for name in selected} for row in page],
    }


def _comparison(text, columns):
    match = _COMPARISON.fullmatch(text)
    if not match or match[1] not in columns or (match[1] in _NUMBERS) != bool(match[4]):
        raise BadRequestError(f"filter {text}")
    compare, value = getattr(operator, match[2]), int(match[4]) if match[4] else match[3]
    return lambda row: compare(row[match[1]], value)
