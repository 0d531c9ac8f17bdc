"""The decision: the rate, the step, the bias, the vote, and what the dissenters wanted."""

from typing import Literal

from knowledge.documents.model import Passage
from knowledge.facts.corpus import Corpus
from knowledge.facts.model import Dissent, MeetingFacts, Vote
from knowledge.facts.statements import read_band_decision, read_title
from knowledge.replies.citations import cite
from knowledge.replies.composing import (
    abstained,
    answered,
    move_in_words,
    name_of,
    not_on_file,
    quoted,
)
from knowledge.replies.series_citations import cite_rate, cite_selic
from knowledge.replies.wording import Wording
from knowledge.reply import Block, Language, Line, Reply, bold, bullet, line, note

Lead = Literal["rate", "vote"]
_MOST_QUOTES = 6  # in place of one fact


def describe_decision(
    corpus: Corpus, meeting: int, language: Language, *, lead: Lead = "rate"
) -> Reply:
    if absent := not_on_file(corpus, meeting, language):
        return absent
    facts, say = corpus.facts(meeting), Wording("decision", language)
    if facts.selic is None:
        return _no_rate(corpus, facts, say)
    quotes = [quoted(passage) for passage in _evidence(facts, lead)]
    reply = answered(
        language,
        *decision_lines(corpus, meeting, language, lead=lead),
        *quotes,
        _later_moves(corpus, meeting, say),
    )
    return reply.changed(status="abstained") if lead == "vote" and not facts.vote else reply


def decision_lines(
    corpus: Corpus, meeting: int, language: Language, *, lead: Lead = "rate"
) -> list[Block]:
    """The headline and who voted for what. Only a fact that is withheld brings quotes."""
    facts, say = corpus.facts(meeting), Wording("decision", language)
    if facts.selic is None:
        return list(_no_rate(corpus, facts, say).blocks)
    vote = facts.vote
    rate_sources = cite_rate(facts, language) + ([cite(facts.bias.passage)] if facts.bias else [])
    parts = [
        (_rate_in_words(facts, facts.selic, say), rate_sources),
        (_vote_or_doubt(facts, say), [cite(vote.passage)] if vote else []),
    ]
    if lead == "vote":
        parts.reverse()
    headline = f"{name_of(corpus, meeting, language)}: {'; '.join(words for words, _ in parts)}"
    lines: list[Block] = [line(bold(headline), citing=[c for _, cited in parts for c in cited])]
    if vote and vote.dissent:
        lines.append(dissent_line(vote.dissent, language))
    if vote and vote.majority and (vote.dissent or lead == "vote"):
        names = say.listed(vote.majority)
        lines.append(bullet(say("majority", names=names), citing=[cite(vote.passage)]))
    if vote and not vote.unanimous and not (vote.dissent and vote.dissent.names):
        lines.append(note(say("unnamed")))
    return lines + _unread(facts)


def vote_in_words(vote: Vote | None, language: Language) -> str:
    say = Wording("decision", language)
    if vote is None:
        return say("vote_unknown")
    if vote.votes_for is None:
        return say("unanimous_uncounted")
    key = "unanimous" if vote.unanimous else "split"
    return say(key, won=vote.votes_for, lost=vote.votes_against)


def dissent_line(dissent: Dissent, language: Language) -> Line:
    say = Wording("decision", language)
    wanted = wish_in_words(dissent, language) or say("wish_unknown")
    key = "dissent_named" if dissent.names else "dissent"
    words = say(key, wanted=wanted, names=say.listed(dissent.names))
    return bullet(words, citing=[cite(dissent.passage)])


def wish_in_words(dissent: Dissent, language: Language) -> str:
    """Empty where the text gives neither the step nor the rate."""
    say = Wording("decision", language)
    parts = [
        None if dissent.change_bp is None else move_in_words(dissent.change_bp, language),
        None if dissent.rate is None else say("selic_at", rate=say.rate(dissent.rate)),
        say(f"bias_{dissent.bias}") if dissent.bias else None,
    ]
    return ", ".join(filter(None, parts))


def _vote_or_doubt(facts: MeetingFacts, say: Wording) -> str:
    unread = any(doubt.fact == "vote" and doubt.passages for doubt in facts.withheld)
    return say("vote_unread") if unread else vote_in_words(facts.vote, say.language)


def _unread(facts: MeetingFacts) -> list[Block]:
    """The Copom's own sentences, where ours would have stood. An ata may repeat its comunicado."""
    passages: dict[str, Passage] = {}
    for doubt in facts.withheld:
        for passage in doubt.passages[:_MOST_QUOTES]:
            passages.setdefault(passage.text, passage)
    return [quoted(passage) for passage in passages.values()]


def _rate_in_words(facts: MeetingFacts, selic: float, say: Wording) -> str:
    if facts.change_bp is None or facts.previous is None:
        words = say("selic_at", rate=say.rate(selic))
    elif facts.change_bp == 0:
        words = say("held", rate=say.rate(selic))
    else:
        move = move_in_words(facts.change_bp, say.language)
        words = say("moved", rate=say.rate(selic), move=move, previous=say.rate(facts.previous))
    return f"{words}, {say(f'bias_{facts.bias.value}')}" if facts.bias else words


def _evidence(facts: MeetingFacts, lead: Lead) -> list[Passage]:
    """The decision's sentence, and any on the vote that the reply doesn't already spell out."""
    passages, vote = [facts.stated.passage] if facts.stated else [], facts.vote
    if vote and vote.dissent and not vote.dissent.names:
        passages.append(vote.dissent.passage)
    elif vote and lead == "vote" and not vote.majority:
        passages.append(vote.passage)
    shown = {passage for doubt in facts.withheld for passage in doubt.passages}
    return [passage for passage in dict.fromkeys(passages) if passage not in shown]


def _later_moves(corpus: Corpus, meeting: int, say: Wording) -> Line | None:
    moves = corpus.moves_after(meeting)
    if not moves:
        return None
    listed = say.listed(f"{say.rate(move.target)} ({say.date(move.date)})" for move in moves)
    return line(
        say("later_moves", moves=listed), citing=[cite_selic(m, say.language) for m in moves]
    )


def _no_rate(corpus: Corpus, facts: MeetingFacts, say: Wording) -> Reply:
    language, name = say.language, name_of(corpus, facts.meeting, say.language)
    band = next(filter(None, map(read_band_decision, corpus.documents_of(facts.meeting))), None)
    if band:
        return abstained(language, say("band", name=name), quoted(band))
    blocks = _unread(facts)
    if (comunicado := corpus.document("comunicado", facts.meeting)) and read_title(
        comunicado
    ).level:
        blocks.insert(0, line(say("title_says", title=comunicado.title)))
    if facts.recorded:
        words = say("history_says", rate=say.rate(facts.recorded.target))
        blocks.append(line(words, citing=[cite_selic(facts.recorded, language)]))
    if facts.vote:
        words = say("vote_alone", vote=vote_in_words(facts.vote, language))
        blocks.append(line(words, citing=[cite(facts.vote.passage)]))
    return abstained(language, say("conflict" if facts.conflict else "unread", name=name), *blocks)
