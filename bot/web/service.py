"""What the web layer needs from the rest of the bot."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from bot.desk import Desk
from bot.web.answers import SavedAnswers


@dataclass(frozen=True)
class BuildStatus:
    """How far the first build has got, or why it stopped."""

    task: str = ""
    done: int = 0
    total: int = 0
    error: str | None = None


@dataclass(frozen=True)
class Service:
    desk: Desk
    answers: SavedAnswers
    health: Callable[[], Mapping[str, bool]]
    build_status: Callable[[], BuildStatus]
    metrics: Callable[[], bytes]


async def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _asker(request: Request) -> str:
    return f"http:{request.client.host if request.client else 'unknown'}"


Serving = Annotated[Service, Depends(service_of)]
Asker = Annotated[str, Depends(_asker)]
"""Who a question is charged to, for the limit on each user's questions."""
