"""The writer that needs no model: it carries out each part's ask, or says why it can't."""

from collections.abc import Sequence

from knowledge.index.generation import Generation
from knowledge.queries.execution import meetings_in
from knowledge.queries.model import Query, Scope
from knowledge.questions.asks import Ask, Declined, Part, Preview, Question, Redline, Search
from knowledge.questions.parsing import MOST_FOLLOWED
from knowledge.replies import notices
from knowledge.replies.suggestions import next_questions
from knowledge.replies.wording import Wording
from knowledge.reply import Block, Reply, Thread, bold, line, note
from knowledge.writers.asks import perform

_MEETINGS_A_YEAR = 8
_YEARS_BACK = 3
_LONGEST_ECHO = 120


def write(question: Question, generation: Generation) -> Reply:
    return joined(question, [write_part(part, question, generation) for part in question.parts])


def joined(question: Question, replies: Sequence[Reply]) -> Reply:
    """One reply of each part's: the answers first, then what was left, by name."""
    say = Wording("answers", question.language)
    blocks = [block for reply in replies if reply.status == "answered" for block in reply.blocks]
    unanswered: list[str] = []
    for part, reply in zip(question.parts, replies, strict=True):
        if reply.status == "answered":
            unanswered += reply.unanswered
        else:
            unanswered += reply.unanswered or [part.text]
            named = [line(bold(say("unanswered", part=echo(part.text))))] if replies[1:] else []
            blocks += [*named, *reply.blocks]
    blocks += (note(say("set_aside", words=echo(aside))) for aside in question.asides)
    return merged(replies, blocks).changed(unanswered=tuple(unanswered))


def merged(replies: Sequence[Reply], blocks: Sequence[Block]) -> Reply:
    """`blocks`, with the results, restatements and asks of all these replies."""
    answered = [reply for reply in replies if reply.status == "answered"]
    last = (answered or replies)[-1]
    asks = tuple(ask for reply in replies for ask in reply.thread.asks)
    return Reply(
        status="answered" if answered else "abstained",
        blocks=tuple(blocks),
        language=last.language,
        understood="; ".join(filter(None, (reply.understood for reply in replies))),
        results=tuple(result for reply in answered for result in reply.results),
        suggestions=next((r.suggestions for r in replies if r.status == "abstained"), ())
        or last.suggestions,
        thread=last.thread.model_copy(update={"asks": asks}),
    )


def thread_after(ask: Ask, reply: Reply, generation: Generation) -> Thread:
    """A follow-up is about the few meetings asked about, or else the one that was found."""
    meetings: Sequence[int] = meetings_in(ask.scope, generation.corpus)
    if len(meetings) > MOST_FOLLOWED:
        cited = [citation.meeting for citation in reply.citations if citation.meeting][:1]
        found = reply.results[0].meetings if reply.results else cited
        is_picked = isinstance(ask, Query) and ask.pick and len(found) <= MOST_FOLLOWED
        meetings = found if len(found) == 1 or is_picked else ()
    documents = () if isinstance(ask, Query | Preview) else ask.documents
    stored = (ask.model_dump(mode="json"),)
    return Thread(meetings=tuple(meetings), documents=documents, asks=stored)


def write_part(part: Part, question: Question, generation: Generation) -> Reply:
    language, today = question.language, question.today
    ask, corpus, say = part.ask, generation.corpus, Wording("answers", language)
    if isinstance(ask, Declined):
        return notices.describe_declined(ask, corpus, say)
    if (absent := _absent(ask, generation)) is not None:
        reply = notices.describe_absent(absent, corpus, today, say)
    else:
        reply = perform(ask, generation, language)
    basis = say(f"basis_{part.basis}")
    reply = reply.changed(understood=reply.understood and reply.understood + basis)
    if isinstance(ask, Search) and part.looks_back and reply.status == "abstained":
        ask, reply = _elsewhere(ask, generation, say) or (ask, reply)
    thread = thread_after(ask, reply, generation)
    offered = next_questions(ask, thread, corpus, say) if reply.status == "answered" else ()
    return reply.changed(thread=thread, suggestions=offered)


def _absent(ask: Ask, generation: Generation) -> int | None:
    """A meeting that the ask can't do without, and of which there is no document."""
    corpus, named = generation.corpus, ask.scope.meetings
    missing = [meeting for meeting in named if meeting not in corpus.meetings]
    if isinstance(ask, Preview) or not missing:
        return None
    if isinstance(ask, Query):
        of_dates = ask.table == "focus" or {*ask.fields} & {"date", "ata_day"}
        is_recorded = any(corpus.facts(meeting).recorded for meeting in missing)
        return missing[0] if len(missing) == len(named) and not (of_dates or is_recorded) else None
    is_pair = isinstance(ask, Redline) and len(named) == 2
    return missing[0] if is_pair or len(missing) == len(named) else None


def _elsewhere(ask: Search, generation: Generation, say: Wording) -> tuple[Search, Reply] | None:
    """The latest meeting doesn't say, and none was named: look back a year at a time.

    The newest comes first, since an estimate from 2023 may have been revised in 2024.
    """
    meetings = generation.corpus.meetings
    earlier = meetings[-2::-1][: _MEETINGS_A_YEAR * _YEARS_BACK]
    years = [earlier[n : n + _MEETINGS_A_YEAR] for n in range(0, len(earlier), _MEETINGS_A_YEAR)]
    for among in (*years, meetings):
        wider = ask.model_copy(update={"scope": Scope(meetings=among), "premises": ()})
        found = perform(wider, generation, say.language)
        if found.status == "answered":
            warning = line(bold(say("only_elsewhere", meeting=ask.scope.meetings[-1])))
            quotes = [block for block in found.blocks if block.citations]
            quotes.sort(key=lambda each: -(each.citations[0].meeting or 0))
            return wider, found.changed(blocks=(warning, *quotes))
    return None


def echo(words: str) -> str:
    return words if len(words) <= _LONGEST_ECHO else words[:_LONGEST_ECHO] + "…"
