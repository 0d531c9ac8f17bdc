"""Periods are keyed as a year ("2027") or a quarter ("2028Q1")."""


def quarter_key(year: int, quarter: int) -> str:
    return f"{year}Q{quarter}"


def is_quarter(period: str) -> bool:
    return "Q" in period


def canonical(period: str) -> str:
    """Twelve months to a fourth quarter are that calendar year."""
    return period.removesuffix("Q4")


def same_period(one: str, other: str) -> bool:
    return canonical(one) == canonical(other)


def period_end(period: str) -> tuple[int, int]:
    """The year and quarter in which a period ends: its sort key."""
    year, _, quarter = period.partition("Q")
    return int(year), int(quarter or 4)


def four_quarters_to(period: str) -> list[str]:
    year, quarter = period_end(period)
    last = year * 4 + quarter - 1
    return [quarter_key(count // 4, count % 4 + 1) for count in range(last - 3, last + 1)]
