"""What the bot says, in Portuguese and English: one TOML file an area, and figures' formats."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from knowledge.clock import MONTHS
from knowledge.data import load
from knowledge.decimals import half_up
from knowledge.periods import is_quarter, period_end
from knowledge.reply import Language


def messages(area: str) -> dict[str, Any]:
    return load(f"replies/wording/{area}")


@dataclass(frozen=True)
class Wording:
    """`Wording("gap", "pt")("no_survey", meeting=267)` fills `no_survey.pt` of gap.toml."""

    area: str
    language: Language

    def __call__(self, key: str, /, **values: object) -> str:
        template: str = messages(self.area)[key][self.language]
        return template.format(**values)

    def number(self, value: float, places: int = 2, *, signed: bool = False) -> str:
        """Rounded half up, as the Banco Central prints: 14,00 or −0.4."""
        rounded = half_up(value, places)
        sign = "−" if rounded < 0 else "+" if signed and rounded > 0 else ""
        return sign + f"{abs(rounded):.{places}f}".replace(".", self._format("decimal_mark"))

    def exact(self, value: float, at_least: int = 1) -> str:
        """With every decimal that the value has, up to four: 3,2 and 3,75 and 13,625."""
        decimals = len(f"{value:.4f}".rstrip("0").partition(".")[2])
        return self.number(value, max(at_least, decimals))

    def rate(self, value: float) -> str:
        return f"{self.exact(value, at_least=2)}%"

    def basis_points(self, value: float, *, signed: bool = True) -> str:
        places = 0 if float(value).is_integer() else 1
        return self._format("basis_points", value=self.number(value, places, signed=signed))

    def date(self, day: dt.date) -> str:
        return self._format("date", day=day, month=self._month_name(day.month)[:3])

    def month(self, day: dt.date) -> str:
        return self._format("month", day=day, month=self._month_name(day.month))

    def period(self, key: str) -> str:
        """A year as it is; "2028Q1" as 1T28 or 1Q28."""
        if not is_quarter(key):
            return key
        year, quarter = period_end(key)
        return self._format("quarter", quarter=quarter, year=str(year)[2:])

    def listed(self, items: Iterable[object]) -> str:
        """Joined as "a, b e c"."""
        words = [str(item) for item in items]
        return self._format("and").join(filter(None, [", ".join(words[:-1]), *words[-1:]]))

    def _format(self, key: str, /, **values: object) -> str:
        return Wording("formats", self.language)(key, **values)

    def _month_name(self, month: int) -> str:
        return MONTHS[self.language].split()[month - 1]
