"""The daily spend cap. Money is set aside on disk before a call, and corrected after it."""

import datetime as dt
from pathlib import Path
from typing import NamedTuple

from knowledge.clock import sao_paulo
from knowledge.storage import Database
from knowledge.writers.claude.client import ModelError
from knowledge.writers.claude.limits import SecondsClock

_MIGRATIONS = ["CREATE TABLE spend (day TEXT PRIMARY KEY, usd REAL NOT NULL DEFAULT 0)"]


class Reservation(NamedTuple):
    day: str
    usd: float


class SpendLedger:
    """Spend by São Paulo day. A reservation that a crash leaves unsettled counts as spent."""

    def __init__(self, path: Path, daily_usd: float, clock: SecondsClock) -> None:
        self._database = Database(path, _MIGRATIONS)
        self._daily_usd = daily_usd
        self._clock = clock

    def reserve(self, usd: float) -> Reservation:
        day = self._today()
        with self._database.transaction() as db:
            db.execute("INSERT OR IGNORE INTO spend (day) VALUES (?)", [day])
            # One statement tests and adds, so it holds across processes as well as threads.
            granted = db.execute(
                "UPDATE spend SET usd = usd + :usd WHERE day = :day AND usd + :usd <= :cap",
                {"usd": usd, "day": day, "cap": self._daily_usd},
            ).rowcount
        if not granted:
            raise ModelError("budget")
        return Reservation(day, usd)

    def settle(self, reservation: Reservation, usd: float) -> None:
        with self._database.transaction() as db:
            db.execute(
                "UPDATE spend SET usd = usd + ? WHERE day = ?",
                [usd - reservation.usd, reservation.day],
            )

    def spent_today(self) -> float:
        with self._database.transaction() as db:
            query = "SELECT total(usd) FROM spend WHERE day = ?"
            return float(db.execute(query, [self._today()]).fetchone()[0])

    def close(self) -> None:
        self._database.close()

    def _today(self) -> str:
        now = sao_paulo(dt.datetime.fromtimestamp(self._clock(), dt.UTC))
        return now.date().isoformat()
