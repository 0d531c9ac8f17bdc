"""The Banco Central's site, Focus and SGS on loopback, serving a folder in their real shapes.

with FakeBancoCentral(folder) as bcb:
    bcb.withhold(280)
    ...  # `bcb.url` is the address of all three
    bcb.publish("comunicado", 280)
"""

import csv
import datetime as dt
import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.fakes import sgs
from tests.fakes.olinda import ENTITY_SETS, BadRequestError, load_rows, run_query
from tests.fakes.pdf import pdf_of

SITE = "/api/servico/sitebcb/"
ODATA = "/olinda/servico/Expectativas/versao/v1/odata/"
FAULTS = ("down", "error", "busy", "slow", "trickle", "html", "empty", "unchanged", "cut")

_KINDS = ("ata", "comunicado")
_LISTED = ("nroReuniao", "nro_reuniao", "dataReferencia", "dataPublicacao", "titulo")
_LONGEST_LIST = 81  # the real list of comunicados stops about there
_PART_OF_PATH = {
    "12Meses": "ipca_12m",
    "olinda": "focus",
    "bcdata.sgs": "prices",
    "copomminutes": "english",
    "historicotaxasjuros": "selic",
    "calendario": "calendar",
    "comunicados": "comunicados",
    "atas": "atas",
}
_STATUS = {"down": 503, "error": 500, "busy": 429, "html": 200, "unchanged": 304}
_ERROR_PAGE = (
    b"<!DOCTYPE html><html><body><h1>Servi&ccedil;o indispon&iacute;vel</h1></body></html>"
)
_MINUTES = "/content/copom/copomminutes/MINUTES {}.pdf"
_DAY = dt.timedelta(days=1)


@dataclass
class _Fault:
    mode: str
    part: str | None
    path: str
    times: int | None


class FakeBancoCentral:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.requests = []  # each one's path and query
        self.items = {
            (kind, int(path.stem)): json.loads(path.read_text(encoding="utf-8"))
            for kind in _KINDS
            for path in (self.folder / f"{kind}s").glob("*.json")
        }
        self.selic = self._table("selic.csv")
        self.calendar = {
            int(row["meeting"]): dt.date.fromisoformat(row["date"])
            for row in self._table("calendar.csv")
        }
        self.focus = {name: load_rows(self.folder, name) for name in ENTITY_SETS}
        self.prices = {code: sgs.load_months(self.folder, code) for code in sgs.FILES}
        self.english = {
            int(path.stem): path.read_text(encoding="utf-8")
            for path in (self.folder / "english").glob("*.txt")
        }
        self.pages = {
            int(row["meeting"]): row["id"] for row in self._table("comunicados/pages.csv")
        }
        self._withheld = set()
        self._focus_until = dt.date.max
        self._faults = []
        self._recovered = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.bcb = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.recover()
        self._server.shutdown()
        self._server.server_close()

    def withhold(self, *meetings):
        """Go back to just before these meetings: no documents, no rate, no later Focus or IPCA."""
        self._withheld |= {(kind, meeting) for kind in _KINDS for meeting in meetings}
        self._focus_until = self._friday_before(min(meetings))

    def publish(self, kind, meeting):
        """A comunicado brings its rate, and the surveys that were public by then."""
        self._withheld.discard((kind, meeting))
        self._focus_until = max(self._focus_until, self._friday_before(meeting))

    def release_focus(self, until=dt.date.max):
        self._focus_until = until

    def edit(self, kind, meeting, **fields):
        """Correct a document, or spoil it."""
        self.items[kind, meeting] = self.items[kind, meeting] | fields

    def fail(self, mode, part=None, *, path="", times=None):
        """Give one of FAULTS to a part's requests, or to those whose address holds `path`."""
        assert mode in FAULTS
        self._recovered.clear()
        self._faults.append(_Fault(mode, part, path, times))

    def recover(self):
        self._faults.clear()
        self._recovered.set()

    def fault_for(self, target):
        part = next((part for word, part in _PART_OF_PATH.items() if word in target), None)
        for fault in self._faults:
            if fault.part in (None, part) and fault.path in target and fault.times != 0:
                fault.times = fault.times and fault.times - 1
                return fault.mode
        return None

    def wait_for_recovery(self, timeout=None):
        return self._recovered.wait(timeout)

    def reply(self, path, query):
        """A PDF's bytes, a JSON value, or None for an unknown address."""
        if (entity_set := path.removeprefix(ODATA)) in ENTITY_SETS:
            until = str(self._focus_until)
            rows = [row for row in self.focus[entity_set] if row["Data"] <= until]
            return run_query(entity_set, rows, query)
        if series := sgs.PATH.fullmatch(path):
            # A month's figure is out by the 12th of the next.
            months = self.prices[int(series[1])].items()
            out = {
                month: value for month, value in months if month + 42 * _DAY <= self._focus_until
            }
            return sgs.run_query(out, query)
        if not path.startswith(SITE):
            return self._pdf(path)
        content = self._site(path.removeprefix(SITE), query)
        return None if content is None else {"conteudo": content}

    def _site(self, name, query):
        match name, query:
            case "copom/atas" | "copom/comunicados", {"quantidade": count, **rest} if not rest:
                items = list(self._published(name.removeprefix("copom/")[:-1]).values())
                limit = min(int(count), _LONGEST_LIST) if "comunicados" in name else int(count)
                return [
                    {key: item[key] for key in _LISTED if key in item} for item in items[:limit]
                ]
            case "copom/atas_detalhes" | "copom/comunicados_detalhes", {"nro_reuniao": meeting}:
                kind = name.removeprefix("copom/").removesuffix("s_detalhes")
                item = self._published(kind).get(int(meeting))
                return [item] if item else []
            case "atascopom/ultimas", {"quantidade": count, "filtro": ""}:
                return self._publications("ata")[: int(count)]
            case "comunicadoscopompublicacao/ultimas", {"quantidade": count, "filtro": ""}:
                return self._publications("comunicado")[: int(count)]
            case "copomminutes/ultimas", {"quantidade": count, "filtro": ""}:
                return self._minutes()[: int(count)]
            case "historicotaxasjuros", _ if not query:
                return self._history()
            case "calendario/anual", {"lista": "Reuniões do Copom"}:
                return self._schedule(query["inicioAgenda"], query["fimAgenda"])
        return None

    def _published(self, kind):
        keys = sorted(self.items.keys() - self._withheld, reverse=True)
        return {key[1]: self.items[key] for key in keys if key[0] == kind}

    def _publications(self, kind):
        return [
            {
                "DataReferencia": f"{item['dataReferencia']}T03:00:00Z",
                "Titulo": item["titulo"],
                "Url": urlsplit(item.get("urlPdfAta") or "").path or None,
                "LinkPagina": f"/controleinflacao/comunicadoscopom/{self.pages[meeting]}"
                if kind == "comunicado" and meeting in self.pages
                else None,
            }
            for meeting, item in self._published(kind).items()
        ]

    def _minutes(self):
        """They come out with the ata, and their address has spaces."""
        return [
            {
                "DataReferencia": f"{self.calendar[meeting]}T03:00:00Z",
                "Titulo": f"{meeting}th Copom Minutes",
                "Url": _MINUTES.format(meeting),
                "LinkPagina": f"/en/publications/copomminutes/minutes{meeting}",
            }
            for meeting in self._published("ata")
            if meeting in self.english
        ]

    def _pdf(self, path):
        for meeting, item in self._published("ata").items():
            if path == _MINUTES.format(meeting) and self.english.get(meeting) is not None:
                return pdf_of(self.english[meeting])
            if path == unquote(urlsplit(item.get("urlPdfAta") or "").path):
                file = self.folder / "atas" / f"{meeting:03}.pdf"
                if file.exists():
                    return file.read_bytes()
                if (text := file.with_suffix(".txt")).exists():
                    return pdf_of(text.read_text(encoding="utf-8"))
        return None

    def _history(self):
        """Newest first. It goes back to before there was a Selic target, with the TBC instead."""
        first = min((int(row["meeting"]) for row in self.selic), default=0)
        early = [
            {"meeting": meeting, "date": str(day), "between_meetings": "0", "target": 25}
            for meeting, day in self.calendar.items()
            if meeting < first and day.year < 2000
        ]
        periods, decided = [], {}
        for row in early + self.selic:
            meeting, day = int(row["meeting"]), dt.date.fromisoformat(row["date"])
            if ("comunicado", meeting) not in self._withheld:
                starts = f"{day + _DAY}T03:00:00Z"
                if periods:
                    periods[-1]["DataFimVigencia"] = f"{day}T03:00:00Z"
                periods.append(
                    {
                        "NumeroReuniaoCopom": float(meeting),
                        "ReuniaoExtraordinaria": False,
                        "DataReuniaoCopom": f"{decided.setdefault(meeting, day)}T03:00:00Z",
                        "Vies": "n/a",
                        "DataInicioVigencia": starts,
                        "DataFimVigencia": None,
                        "MetaSelic": float(row["target"]),
                        "descisaoMonocraticaPres": row["between_meetings"] == "1",
                    }
                )
        return periods[::-1]

    def _schedule(self, start, end):
        """An event for each of a meeting's two days, in no order and with no number."""
        if not all(day.startswith("'") and day.endswith("'") for day in (start, end)):
            raise BadRequestError("dates go in single quotes")
        days = [day - back for back in (0 * _DAY, _DAY) for day in self.calendar.values()]
        return [
            {"evento": "Reunião do Copom", "dataEvento": f"{day}T03:00:00Z"}
            for day in days
            if start <= f"'{day}'" <= end
        ]

    def _friday_before(self, meeting):
        day = self.calendar[meeting]
        return day - dt.timedelta(days=day.weekday() + 3)

    def _table(self, name):
        path = self.folder / name
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
        return list(csv.DictReader(lines))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # a client may hang up on a reply that it refuses
            super().handle()

    def do_GET(self):
        bcb = self.server.bcb
        bcb.requests.append(self.path)
        fault = bcb.fault_for(self.path)
        if fault == "slow":
            bcb.wait_for_recovery()
        if fault in _STATUS:
            self._send(_STATUS[fault], "text/html", b"" if fault == "unchanged" else _ERROR_PAGE)
        else:
            self._send(*self._answer(bcb, empty=fault == "empty"), fault)

    def _answer(self, bcb, empty):
        url = urlsplit(self.path)
        like_a_browser = self.headers.get("User-Agent", "").startswith("Mozilla/")
        if not like_a_browser or self.headers.get("Referer") != "https://www.bcb.gov.br/":
            return 403, "text/html", _ERROR_PAGE
        try:
            if "+" in url.query or "%24" in url.query:
                raise BadRequestError("a space is %20, and $ is not encoded")
            reply = bcb.reply(unquote(url.path), dict(parse_qsl(url.query, keep_blank_values=True)))
        except (BadRequestError, KeyError, ValueError) as error:
            return 400, "text/plain", str(error).encode()
        except sgs.RefusedError as error:
            return error.status, "application/json", b'{"erro": {}}'
        if reply is None:
            return 404, "text/html", _ERROR_PAGE
        kind = "application/pdf" if isinstance(reply, bytes) else "application/json"
        if self.headers.get("Accept") != kind:
            return 406, "text/html", _ERROR_PAGE
        if isinstance(reply, bytes):
            return 200, kind, b"" if empty else reply
        if empty and isinstance(reply, list):
            reply = []
        elif empty:
            reply = reply | {"value" if "value" in reply else "conteudo": []}
        return (
            200,
            "application/json; charset=utf-8",
            json.dumps(reply, ensure_ascii=False).encode(),
        )

    def _send(self, status, content_type, body, fault=None):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if fault == "cut":
            body, self.close_connection = body[: len(body) // 2], True
        while fault == "trickle" and body and not self.server.bcb.wait_for_recovery(0.02):
            self.wfile.write(body[:1])
            body = body[1:]
        self.wfile.write(body)

    def log_message(self, *_):
        """Keep the tests' output clean."""
