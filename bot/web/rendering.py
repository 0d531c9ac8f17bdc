"""Templates into pages, in the browser's language. `?csv=2` gives a page's second table."""

from functools import cache
from http import HTTPStatus
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.tables import Rows, csv_of, is_wide
from bot.web.links import reader_link
from bot.web.plots import plot_chart
from knowledge.replies.citations import cite, place_of
from knowledge.replies.wording import Wording
from knowledge.reply import Citation, Language


class NotFoundError(Exception):
    """Its argument is the sentence of pages.toml that says what is missing."""


def wording_for(request: Request) -> Wording:
    """Portuguese, unless the browser lists English and no Portuguese."""
    listed = request.headers.get("accept-language", "").lower()
    return Wording("pages", "en" if "en" in listed and "pt" not in listed else "pt")


def root_of(request: Request) -> str:
    """Links are relative, so that the pages work under any path that a proxy gives them."""
    return "/".join([".."] * (request.scope["path"].count("/") - 1)) or "."


def render(request: Request, page: str, code: int = 200, /, **values: object) -> Response:
    root, say = root_of(request), wording_for(request)
    tables: dict[str, tuple[Rows, Language]] = {}

    def csv_link(rows: Rows, language: Language | None = None) -> str:
        number = str(len(tables) + 1)
        tables[number] = rows, language or say.language
        return "?" + urlencode({**request.query_params, "csv": number})

    def link(citation: Citation) -> str:
        """Empty for an invented survey, which has nowhere to lead."""
        address = reader_link(root, citation)
        return "" if values.get("invented") and not address.startswith(root) else address

    template = _templates().get_template(f"{page}.html")
    given = {"invented": False, **values}
    html = template.render(given, page=page, say=say, root=root, link=link, csv_link=csv_link)
    if code != HTTPStatus.OK or (wanted := request.query_params.get("csv")) is None:
        return HTMLResponse(html, code)
    if wanted not in tables:
        raise NotFoundError("no_table")
    rows, language = tables[wanted]
    return csv_response(csv_of([rows], language), f"copom-{page}-{wanted}")


def csv_response(content: bytes, name: str) -> Response:
    disposition = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return Response(content, headers=disposition, media_type="text/csv")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(cite=cite, is_wide=is_wide, place_of=place_of, plot_chart=plot_chart)
    return templates
