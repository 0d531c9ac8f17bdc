"""SGS, the time-series service, with its limits."""

import csv
import datetime as dt
import re

FILES = {433: "ipca.csv", 11428: "ipca_livres.csv", 4449: "ipca_administrados.csv"}
PATH = re.compile(r"/dados/serie/bcdata\.sgs\.(\d+)/dados")


class RefusedError(Exception):
    def __init__(self, status):
        self.status = status


def load_months(folder, code):
    path = folder / "series" / FILES[code]
    rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines() if path.exists() else [])
    return {dt.date.fromisoformat(row["data"]): float(row["valor"]) for row in rows}


def run_query(months, query):
    if set(query) != {"formato", "dataInicial", "dataFinal"} or query["formato"] != "json":
        raise RefusedError(400)
    first, last = (
        dt.date(*map(int, reversed(query[end].split("/")))) for end in ("dataInicial", "dataFinal")
    )
    if last > first.replace(year=first.year + 10):
        raise RefusedError(406)
    if not (found := sorted(month for month in months if first <= month <= last)):
        raise RefusedError(404)
    return [{"data": f"{month:%d/%m/%Y}", "valor": f"{months[month]:.2f}"} for month in found]
