"""Claude's draft as a reply. Code writes every word of it but the readings'."""

from collections.abc import Collection, Iterator, Sequence

from knowledge.queries.execution import meetings_in
from knowledge.queries.model import Scope
from knowledge.questions.asks import ASKS, Declined, Part, Search
from knowledge.replies.citations import cite
from knowledge.replies.composing import abstained
from knowledge.replies.phrasing import Phrasing
from knowledge.replies.suggestions import next_questions
from knowledge.replies.wording import Wording
from knowledge.reply import Block, Reply, bold, line, quote
from knowledge.writers.claude.draft import ClaudeDraft, ReadingPart, Refusal, ids_of
from knowledge.writers.claude.toolbox import Toolbox
from knowledge.writers.extractive import echo, merged, thread_after, write_part


def compose(draft: ClaudeDraft, readings: Collection[ReadingPart], toolbox: Toolbox) -> Reply:
    """Of the draft's readings, only `readings` are shown. What the others cite still is."""
    evidence = toolbox.evidence
    posted = [evidence.results[id_] for id_ in draft.ids if id_ in evidence.results]
    quoted = sorted({passage.document.meeting for passage in evidence.passages(draft.ids)})
    if quoted:
        posted.append(_search_of(quoted, toolbox))
    blocks = [*_blocks(draft, readings, toolbox), *_guess(draft, posted, toolbox)]
    if not draft.declined:
        return merged(posted, blocks)
    refusal = _refusal(draft.declined, toolbox, alone=not blocks)
    reply = merged([*posted, refusal], [*blocks, *refusal.blocks])
    return reply.changed(unanswered=refusal.unanswered)


def _blocks(
    draft: ClaudeDraft, readings: Collection[ReadingPart], toolbox: Toolbox
) -> Iterator[Block]:
    """A reading is followed by whatever it cites that has not been shown yet."""
    evidence, say = toolbox.evidence, Wording("claude", toolbox.question.language)
    shown: set[str] = set()
    for part in dict.fromkeys(draft.parts):
        if isinstance(part, ReadingPart) and part in readings:
            sources = map(cite, evidence.passages(part.about))
            yield line(bold(say("reading")), " " + " ".join(part.reading.split()), citing=sources)
        new = [id_ for id_ in dict.fromkeys(ids_of(part)) if id_ not in shown]
        shown.update(new)
        for id_ in new:
            yield from evidence.results[id_].blocks if id_ in evidence.results else ()
        yield from (quote(cite(passage)) for passage in evidence.passages(new))


def _search_of(meetings: Sequence[int], toolbox: Toolbox) -> Reply:
    """What quotes from these meetings, or a search of them in vain, leave to footer and thread."""
    question, corpus = toolbox.question, toolbox.generation.corpus
    say, searches = Wording("answers", question.language), toolbox.evidence.searches
    asked = next((ask for ask in searches if ask.subject.strip()), Search(subject=question.text))
    ask = asked.model_copy(update={"scope": Scope(meetings=tuple(meetings)), "premises": ()})
    hinted = (p.basis for p in question.parts if meetings_in(p.ask.scope, corpus) == meetings)
    where = Phrasing(corpus, question.language).meetings(meetings)
    reply = Reply(blocks=(), language=question.language)
    thread = thread_after(ask, reply, toolbox.generation)
    return reply.changed(
        understood=f"{say('ask_search')}, {where}{say('basis_' + next(hinted, 'all'))}",
        thread=thread,
        suggestions=next_questions(ask, thread, corpus, say),
    )


def _guess(draft: ClaudeDraft, posted: Sequence[Reply], toolbox: Toolbox) -> Iterator[Block]:
    corpus, language = toolbox.generation.corpus, toolbox.question.language
    if draft.guess and posted:
        meetings, said = meetings_in(draft.guess.scope, corpus), _askers(draft.guess.words, toolbox)
    else:
        meetings, said = _unproved(posted, toolbox), ""
    if meetings:
        say, where = Wording("claude", language), Phrasing(corpus, language).meetings(meetings)
        yield line(bold(say("guess_of" if said else "guess", words=echo(said), meetings=where)))


def _unproved(posted: Sequence[Reply], toolbox: Toolbox) -> list[int]:
    """Meetings that neither the parser nor a query chose are a guess, even if Claude didn't say.

    So are dates and a search's meetings, but only where the parser saw a meeting described.
    """
    parts, corpus = toolbox.question.parts, toolbox.generation.corpus
    described = any(isinstance(p.ask, Declined) and p.ask.reason == "unplaced" for p in parts)
    given = {meeting for p in parts if p.basis != "all" for meeting in p.ask.scope.meetings}
    chosen: set[int] = set()
    for ask in ASKS.validate_python([ask for reply in posted for ask in reply.thread.asks]):
        by_number = not isinstance(ask, Search) and not {*ask.scope.meetings} <= given
        if by_number or (described and not (ask.scope.of or ask.scope.is_open)):
            chosen.update(meetings_in(ask.scope, corpus))
    return sorted(chosen)


def _refusal(refusal: Refusal, toolbox: Toolbox, *, alone: bool) -> Reply:
    question, corpus = toolbox.question, toolbox.generation.corpus
    say, part = Wording("answers", question.language), " ".join(p.text for p in question.parts)
    words = _askers(refusal.words, toolbox) or part
    if refusal.reason == "not_found":
        reply = abstained(question.language, say("not_found"))
        searched = (meetings_in(ask.scope, corpus) for ask in toolbox.evidence.searches)
        if alone and (meetings := sorted(set().union(*searched) & {*corpus.meetings})):
            search = _search_of(meetings, toolbox)
            reply = reply.changed(understood=search.understood, thread=search.thread)
    else:
        declined = Declined(refusal.reason, words=(echo(words),))
        reply = write_part(Part(part, declined), question, toolbox.generation)
    if alone:
        return reply
    heading = line(bold(say("unanswered", part=echo(words))))
    return reply.changed(blocks=(heading, *reply.blocks), unanswered=(words,))


def _askers(words: str, toolbox: Toolbox) -> str:
    """Only the asker's own words can be repeated to them."""
    words = " ".join(words.split())
    asked = " ".join(toolbox.question.text.split())
    return words if words.casefold() in asked.casefold() else ""
