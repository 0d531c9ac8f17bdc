"""Claude's draft as a reply. Code writes every word of it but the readings'."""

from collections.abc import Collection, Iterator, Sequence

from knowledge.queries.execution import meetings_in
from knowledge.queries.model import Scope
from knowledge.questions.asks import Declined, Part, Search
from knowledge.replies.citations import cite
from knowledge.replies.composing import abstained
from knowledge.replies.phrasing import Phrasing
from knowledge.replies.suggestions import next_questions
from knowledge.replies.wording import Wording
from knowledge.reply import Block, Reply, bold, line, quote
from knowledge.writers.claude.draft import Draft, ReadingPart, Refusal, ids_of
from knowledge.writers.claude.toolbox import Toolbox
from knowledge.writers.extractive import thread_after

_LONGEST_ECHO = 120


def compose(draft: Draft, readings: Collection[ReadingPart], toolbox: Toolbox) -> Reply:
    """Of the draft's readings, only `readings` are shown. What the others cite still is."""
    evidence, language = toolbox.evidence, toolbox.question.language
    posted = [evidence.results[id_] for id_ in draft.ids if id_ in evidence.results]
    quoted = sorted({passage.document.meeting for passage in evidence.passages(draft.ids)})
    if quoted:
        posted.append(_search_of(quoted, toolbox))
    blocks = [*_blocks(draft, readings, toolbox), *_guess(draft, posted, toolbox)]
    if draft.declined:
        posted.append(refusal := _refusal(draft.declined, toolbox, alone=not blocks))
        blocks += refusal.blocks
    answered = [reply for reply in posted if reply.status == "answered"]
    asks = tuple(ask for reply in posted for ask in reply.thread.asks)
    last = (answered or posted)[-1]
    return Reply(
        status="answered" if answered else "abstained",
        blocks=tuple(blocks),
        language=language,
        understood="; ".join(dict.fromkeys(filter(None, (each.understood for each in posted)))),
        results=tuple(result for reply in answered for result in reply.results),
        unanswered=tuple(dict.fromkeys(words for reply in posted for words in reply.unanswered)),
        suggestions=last.suggestions,
        thread=last.thread.model_copy(update={"asks": asks}),
    )


def _blocks(draft: Draft, readings: Collection[ReadingPart], toolbox: Toolbox) -> Iterator[Block]:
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


def _guess(draft: Draft, posted: Sequence[Reply], toolbox: Toolbox) -> Iterator[Block]:
    """Where the parser saw a meeting only described, Claude's is a guess even if it didn't say."""
    question, corpus = toolbox.question, toolbox.generation.corpus
    say, words = Wording("claude", question.language), Phrasing(corpus, question.language)
    described = any(
        isinstance(part.ask, Declined) and part.ask.reason == "unplaced" for part in question.parts
    )
    if draft.guess and posted:
        meetings, echo = meetings_in(draft.guess.scope, corpus), _echo(draft.guess.words, toolbox)
    elif described and posted:
        scopes = (Scope.model_validate(ask["scope"]) for r in posted for ask in r.thread.asks)
        chosen = (scope for scope in scopes if not (scope.of or scope.is_open))
        meetings, echo = sorted({m for scope in chosen for m in meetings_in(scope, corpus)}), ""
    else:
        return
    if meetings:
        key = "guess_of" if echo else "guess"
        yield line(bold(say(key, words=echo, meetings=words.meetings(meetings))))


def _refusal(refusal: Refusal, toolbox: Toolbox, *, alone: bool) -> Reply:
    question, corpus = toolbox.question, toolbox.generation.corpus
    say, echo = Wording("answers", question.language), _echo(refusal.words, toolbox)
    whole = " ".join(part.text for part in question.parts)
    if refusal.reason == "not_found":
        reply = abstained(question.language, say("not_found"))
        searched = (meetings_in(ask.scope, corpus) for ask in toolbox.evidence.searches)
        if alone and (meetings := sorted(set().union(*searched))):
            search = _search_of(meetings, toolbox)
            reply = reply.changed(understood=search.understood, thread=search.thread)
    else:
        words = (echo or whole[:_LONGEST_ECHO],)
        reply = toolbox.written(Part(whole, Declined(refusal.reason, words=words)))
    if alone:
        return reply.changed(unanswered=tuple(part.text for part in question.parts))
    heading = line(bold(say("unanswered", part=echo or whole[:_LONGEST_ECHO])))
    return reply.changed(blocks=(heading, *reply.blocks), unanswered=(echo or whole,))


def _echo(words: str, toolbox: Toolbox) -> str:
    """Only the asker's own words can be repeated to them."""
    words = " ".join(words.split())
    asked = " ".join(toolbox.question.text.split())
    return words[:_LONGEST_ECHO] if words.casefold() in asked.casefold() else ""
