"""Answers that are the documents' own sentences."""

from knowledge.documents.citations import cite
from knowledge.questions.intents import may_want_decision
from knowledge.questions.question import Question
from knowledge.replies.decision import decision_lines
from knowledge.reply import Reply, Thread, bold, line, quote
from knowledge.writers.tools import Tools

MOST_QUOTES = 3
MEETINGS_A_YEAR = 8
_YEARS_BACK = 3


def best_passages(question: Question, tools: Tools) -> Reply:
    scope, cues = question.scope, question.cues
    if 1 < len(scope.meetings) <= MOST_QUOTES and scope.basis != "all":
        return _passages_of_each(question, tools)
    reply = tools.search(question.subject, scope.meetings, scope.documents)
    meeting, *others = scope.meetings
    if others:
        return reply
    if reply.status == "answered":
        decided = decision_lines(tools.corpus, meeting, tools.language)[:1]
        return reply.followed_by(*decided) if cues & {"decision", "rate"} else reply
    if may_want_decision(cues) and "other_subject" not in cues:
        return tools.facts(meeting, "rate")
    if scope.basis == "latest" and cues & {"copom", "speech", "projection", "assumed"}:
        return _elsewhere(question, tools) or reply
    return reply


def _elsewhere(question: Question, tools: Tools) -> Reply | None:
    """The latest meeting doesn't say, and none was named: look back a year at a time.

    The newest comes first, since an estimate from 2023 may have been revised in 2024.
    """
    meetings, scope = tools.corpus.meetings, question.scope
    earlier = meetings[-2::-1][: MEETINGS_A_YEAR * _YEARS_BACK]
    years = [
        sorted(earlier[n : n + MEETINGS_A_YEAR]) for n in range(0, len(earlier), MEETINGS_A_YEAR)
    ]
    for among in (*years, meetings):
        found = tools.search(question.subject, among, scope.documents)
        if found.status == "answered":
            warning = line(bold(tools.say("only_elsewhere", meeting=scope.meetings[0])))
            quotes = sorted(found.blocks, key=lambda each: -(each.citations[0].meeting or 0))
            return found.changed(blocks=(warning, *quotes), thread=Thread(meetings=meetings))
    return None


def numbered_paragraph(question: Question, tools: Tools) -> Reply:
    (meeting,), number = question.scope.meetings, question.paragraph
    kind = next(iter(question.scope.documents), tools.corpus.documents_of(meeting)[-1].kind)
    document = tools.corpus.document(kind, meeting)
    if document is None:
        return tools.missing(kind, meeting)
    quotes = tuple(
        quote(cite(document.whole(paragraph)))
        for paragraph in document.paragraphs
        if paragraph.role == "body" and paragraph.number == number
    )
    return Reply(blocks=quotes, language=tools.language) if quotes else tools.abstain("not_found")


def _passages_of_each(question: Question, tools: Tools) -> Reply:
    """Every meeting named gets its turn before any gets a second quote."""
    scope = question.scope
    replies = [tools.search(question.subject, (m,), scope.documents) for m in scope.meetings]
    found = [reply.blocks for reply in reversed(replies) if reply.status == "answered"]
    if not found:
        return replies[0]
    in_turn = [blocks[turn] for turn in range(MOST_QUOTES) for blocks in found if blocks[turn:]]
    silent = [
        line(tools.say("not_found_in", meeting=meeting))
        for meeting, reply in zip(scope.meetings, replies, strict=True)
        if reply.status == "abstained"
    ]
    return Reply(blocks=(*in_turn[:MOST_QUOTES], *silent), language=tools.language)
