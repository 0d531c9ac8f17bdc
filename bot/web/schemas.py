"""The API's bodies, as OpenAPI describes them."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from knowledge.reply import CitedSource


class AskRequest(BaseModel):
    question: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] = Field(
        description="In Portuguese or English, at most 4,000 characters.",
        examples=["O que mudou no comunicado?"],
    )


class _Open(BaseModel):
    """Later versions may add fields."""

    model_config = ConfigDict(extra="allow")


class CitationJson(_Open):
    document: CitedSource
    meeting: int | None
    section: str
    paragraph: int | None
    quote: str = Field(description="Of an ata or a comunicado, whole consecutive sentences.")
    url: str
    label: str
    file: str | None = Field(None, description="Of one of the desk's files, its path.")
    page: int | None = None
    translation: str | None = Field(None, description="The quote, in the official English.")


class ResultJson(_Open):
    value: bool | int | float | str | None = Field(
        description="Null if the meetings are the answer."
    )
    unit: str | None
    meetings: list[int] = Field(description="Those that the answer is or counts.")


class Answer(_Open):
    status: Literal["answered", "abstained"]
    text: str = Field(description="Everything that the reply says, unformatted.")
    citations: list[CitationJson] = Field(description="Best first.")
    understood: str = Field(description="The question, as it was read.")
    results: list[ResultJson] = Field(description="One for each thing asked; a list's total first.")
    unanswered: list[str] = Field(description="The words of each part that was declined.")
    writer: Literal["claude", "extractive"]
    model: str | None
    degraded: bool = Field(description="Whether something that is configured failed.")
    generation: str | None
    trace_id: str | None
    timings_ms: dict[str, float]


class SelicAgainstFocus(_Open):
    decided: float | None
    expected: float | None
    survey_date: dt.date | None
    stale: bool | None = Field(description="If true, the difference is not a surprise.")
    surprise_bp: float | None


class InflationAgainstFocus(_Open):
    period: str
    copom: float | None
    focus: float | None
    gap: float | None


class GapAnswer(Answer):
    """The figures are there when one meeting is named."""

    meeting: int | None = None
    selic: SelicAgainstFocus | None = None
    inflation: list[InflationAgainstFocus] = []


class Health(BaseModel):
    status: Literal["ok", "failing"]
    checks: dict[str, bool]


class Problem(BaseModel):
    detail: str
