"""Each published series, declared once. The folder, the mirror and the gate all go by these."""

from collections.abc import Mapping
from dataclasses import dataclass

from knowledge.sources.snapshot import INDICATORS, TWELVE_MONTHS, Indicator, PriceIndex, SourcePart


@dataclass(frozen=True)
class Survey:
    """One table of the Focus survey."""

    file: str
    entity_set: str  # its name in the Olinda service
    indicators: tuple[Indicator, ...]
    reference: str | None  # the column that says what is expected; None: the next twelve months
    part: SourcePart = "focus"
    optional: bool = False  # whether the service may have no rows of it


@dataclass(frozen=True)
class Monthly:
    """A price index's change in each month, in percent."""

    file: str
    code: int  # its number in the SGS service
    largest: float  # the most that a month can plausibly change, either way


SURVEYS = (
    Survey("focus/selic.csv", "ExpectativasMercadoSelic", ("Selic",), "Reuniao"),
    Survey("focus/anuais.csv", "ExpectativasMercadoAnuais", INDICATORS, "DataReferencia"),
    Survey(
        "focus/trimestrais.csv",
        "ExpectativasMercadoTrimestrais",
        ("IPCA",),
        "DataReferencia",
        optional=True,
    ),
    Survey(
        "focus/ipca_12m.csv",
        "ExpectativasMercadoInflacao12Meses",
        ("IPCA",),
        None,
        part="ipca_12m",
        optional=True,
    ),
)

PRICES: Mapping[PriceIndex, Monthly] = {
    "ipca": Monthly("series/ipca.csv", 433, largest=4),
    "free": Monthly("series/ipca_livres.csv", 11428, largest=4),
    "administered": Monthly("series/ipca_administrados.csv", 4449, largest=9),
}


def part_of(reference: str) -> SourcePart:
    """The part that a Focus row comes with, and is held back with."""
    return "ipca_12m" if reference == TWELVE_MONTHS else "focus"
