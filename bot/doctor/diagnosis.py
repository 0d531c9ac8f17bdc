"""What a check found, and how a probe becomes one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from knowledge.errors import CopomError


@dataclass(frozen=True)
class Diagnosis:
    name: str
    status: Literal["ok", "failed", "skipped"]
    detail: str
    fix: str = ""

    def __str__(self) -> str:
        found = f"{self.status:8}{self.name}: {self.detail}"
        return f"{found}\n{'':8}Fix: {self.fix}" if self.fix else found


class FaultError(CopomError):
    """A failure that knows a better fix than its check's usual one."""

    def __init__(self, detail: str, fix: str) -> None:
        super().__init__(detail)
        self.fix = fix


def check(name: str, probe: Callable[[], str], fix: str) -> Diagnosis:
    try:
        return Diagnosis(name, "ok", probe())
    except CopomError as error:
        return Diagnosis(
            name, "failed", str(error), error.fix if isinstance(error, FaultError) else fix
        )
