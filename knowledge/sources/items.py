"""An ata or a comunicado as the Banco Central's API gives it, and as a folder keeps it."""

import datetime as dt
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, ValidationError

from knowledge.errors import CopomError
from knowledge.reply import DocumentKind
from knowledge.sources.files import read_text
from knowledge.sources.snapshot import DocumentId, RawDocument

# Some services give a day as its midnight in Brasília, written in UTC: "2026-09-16T03:00:00Z".
Day = Annotated[dt.date, BeforeValidator(lambda value: str(value)[:10])]


class Item(BaseModel):
    meeting: int = Field(validation_alias=AliasChoices("nroReuniao", "nro_reuniao"), gt=0, lt=1000)
    date: Day = Field(validation_alias="dataReferencia")
    published: Day | None = Field(None, validation_alias="dataPublicacao")
    title: str = Field(validation_alias="titulo")
    html: str | None = Field(None, validation_alias=AliasChoices("textoAta", "textoComunicado"))
    pdf_url: str | None = Field(None, validation_alias="urlPdfAta")

    def as_served(self, kind: DocumentKind) -> dict[str, object]:
        """The item under the API's names, which differ between the two kinds."""
        common = {"dataReferencia": str(self.date), "titulo": self.title}
        if kind == "comunicado":
            return {"nro_reuniao": self.meeting, **common, "textoComunicado": self.html}
        return {
            "nroReuniao": self.meeting,
            **common,
            "dataPublicacao": self.published and str(self.published),
            "urlPdfAta": self.pdf_url,
            "textoAta": self.html,
        }


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    field = ".".join(map(str, problem["loc"]))
    return f"{field}: {problem['msg']}" if field else problem["msg"]


def read_document(path: Path, filed_as: DocumentId) -> RawDocument:
    """Read `NNN.json` and, if it holds no text, the `NNN.txt` or `NNN.pdf` beside it."""
    try:
        item = Item.model_validate_json(read_text(path))
    except ValidationError as error:
        raise CopomError(f"{path}: {first_problem(error)}.") from None
    form, body = _body(path, item)
    published = item.published or item.date
    return RawDocument(
        filed_as, item.meeting, item.date, published, item.title, form, body, item.pdf_url or None
    )


def _body(path: Path, item: Item) -> tuple[Literal["html", "text", "pdf"], bytes]:
    if item.html:
        return "html", item.html.encode()
    if (text := path.with_suffix(".txt")).exists():
        return "text", read_text(text).encode()
    if (pdf := path.with_suffix(".pdf")).exists():
        return "pdf", pdf.read_bytes()
    raise CopomError(f"{path}: it holds no text, and there is no {text.name} or {pdf.name}.")
