"""`copom ask --batch`: a line of JSON in, a line of JSON out."""

from collections.abc import Iterable

from pydantic import BaseModel, ValidationError

from bot.dispatch import Call
from bot.terminal import print_json
from knowledge.errors import BadInputError
from knowledge.reply import Reply, line
from knowledge.sources.items import first_problem


class BatchLine(BaseModel):
    question: str
    history: list[str] | None = None


def answer_lines(lines: Iterable[str], call: Call) -> list[str]:
    """Returns what was wrong with the bad lines. Each still gets its line of output."""
    problems = []
    for number, text in enumerate(lines, start=1):
        if not text.strip():
            continue
        try:
            asked = _read(text)
            (reply,) = call("ask", question=asked.question, history=asked.history or []).replies
        except BadInputError as error:
            problems.append(f"Line {number}: {error}")
            reply = Reply(
                status="abstained",
                blocks=(line(problems[-1]),),
                data={"error": str(error)},
                timings_ms={"total": 0},
            )
        print_json(reply.to_json())
    return problems


def _read(text: str) -> BatchLine:
    try:
        return BatchLine.model_validate_json(text)
    except ValidationError as error:
        raise BadInputError(first_problem(error)) from None
