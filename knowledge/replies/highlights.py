"""The few sentences of a digest: what a comunicado changed, and what an ata adds to it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from knowledge.changes.redline import Change, ChangeKind, Precedents, distinct, prose
from knowledge.changes.salience import Topic, is_cosmetic, ranked, topic_of
from knowledge.changes.shortening import shortened
from knowledge.changes.words import mark_additions
from knowledge.documents.citations import cite
from knowledge.documents.model import Document, Passage
from knowledge.facts.corpus import Corpus
from knowledge.replies.comparison import Comparison, citations_of, previous_document, quote_change
from knowledge.reply import Block, Language, Line, Quote, bold, line, note
from knowledge.search.roles import roles_of
from knowledge.wording import Wording

_SHORT_COMUNICADO = 6  # sentences: until 2016 the whole text was the signal
# Characters of quotes, about two screens of a phone. An ata has fewer figures above them.
_COMUNICADO_ROOM, _ATA_ROOM = 1700, 1950
_ALWAYS_SHOWN = 5
_MOST_OF_A_GROUP = 4
_BULLET = "•"
_WATCHED_ROLES = ("upside_risk", "downside_risk", "fiscal")

# Each turn takes the best sentence left of its group, for as long as there is room.
_COMUNICADO_TURNS = (
    *("guidance", "guidance_dropped", "risks", "guidance", "risks", "other", "guidance"),
    *("guidance_kept", "risks_dropped", "risks", "other", "guidance_dropped", "other"),
)
_ATA_TURNS = ("added", "added", "reworded", "dropped", "added", "reworded", "added", "dropped")


def comunicado_highlights(corpus: Corpus, document: Document, language: Language) -> list[Block]:
    say = Wording("digest", language)
    previous = previous_document(corpus, document.id)
    if previous is None:
        return _main_sentences(document, say)
    comparison = Comparison(corpus, previous, document.id, language)
    if len(prose(document)) <= _SHORT_COMUNICADO:
        return _section(say("text_against", meeting=previous.meeting), _whole_text(comparison))

    def best(topic: Topic, *kinds: ChangeKind) -> Iterable[Quote]:
        on_topic = (change for change in comparison.changes if topic_of(change) == topic)
        return map(comparison.quoted, _best(on_topic, *kinds))

    groups = {
        "guidance": best("guidance", "added", "reworded"),
        "guidance_dropped": best("guidance", "dropped"),
        "guidance_kept": best("guidance", "kept"),
        "risks": best("risks", "added", "reworded"),
        "risks_dropped": best("risks", "dropped"),
        "other": best("other", "added", "reworded"),
    }
    shown = _take_turns(groups, _COMUNICADO_TURNS, _COMUNICADO_ROOM)
    guidance = shown["guidance"] + shown["guidance_dropped"] + shown["guidance_kept"]
    return [
        *_section(say("guidance"), guidance),
        *_section(say("risks"), shown["risks"] + shown["risks_dropped"]),
        *_section(say("other"), shown["other"]),
        *_unchanged(comparison, say),
        *_left_out(comparison, [quoted for quotes in shown.values() for quoted in quotes], say),
    ]


def ata_highlights(corpus: Corpus, document: Document, language: Language) -> list[Block]:
    say = Wording("digest", language)
    previous = previous_document(corpus, document.id)
    if previous is None:
        return _main_sentences(document, say)
    comparison = Comparison(corpus, previous, document.id, language)
    comunicados = [corpus.document("comunicado", m) for m in (document.meeting, previous.meeting)]
    news = _unannounced(comparison, list(filter(None, comunicados)))
    kinds: tuple[ChangeKind, ...] = ("added", "reworded", "dropped")
    groups = {
        str(kind): [_ata_quote(c, comparison, say) for c in _best(news, kind)] for kind in kinds
    }
    shown = _take_turns(groups, _ATA_TURNS, _ATA_ROOM)
    heading = "new" if comunicados[0] else "new_without_comunicado"
    return [
        *_section(say(heading, meeting=previous.meeting), shown["added"]),
        *_section(say("reworded"), shown["reworded"]),
        *_section(say("dropped", meeting=previous.meeting), shown["dropped"]),
        *_unchanged(comparison, say),
    ]


def _take_turns(
    groups: Mapping[str, Iterable[Quote]], turns: Sequence[str], room: int
) -> dict[str, list[Quote]]:
    waiting = {name: iter(quotes) for name, quotes in groups.items()}
    shown: dict[str, list[Quote]] = {name: [] for name in groups}
    for turn, name in enumerate(turns):
        if quoted := next(waiting[name], None):
            length = sum(len(run.text) for run in quoted.runs)
            if turn < _ALWAYS_SHOWN or length <= room:
                shown[name].append(quoted)
                room -= length
    return shown


def _unannounced(comparison: Comparison, comunicados: Sequence[Document]) -> list[Change]:
    """An ata's changes, less what the comunicados had already told."""
    announced = Precedents(comunicados)
    published = Precedents([*comunicados, comparison.old])
    news = []
    for change in comparison.changes:
        if change.kind == "kept" or topic_of(change) in ("figures", "routine"):
            continue
        near = (published if change.kind == "added" else announced).nearest(change.passage)
        if change.kind == "dropped":
            news += [] if near or comparison.paraphrase(change) else [change]
        elif near is None:
            news.append(change)
        elif near.entered:
            news.append(min(near, change, key=lambda candidate: len(candidate.entered)))
    return news


def _ata_quote(change: Change, comparison: Comparison, say: Wording) -> Quote:
    if change.before is None:
        similar = comparison.paraphrase(change)
        remark = comparison.say("close_to", tag=cite(similar).tag) if similar else ""
        return quote_change(change, _BULLET + remark)
    kind, meeting = change.before.document.id
    if change in comparison.changes:
        return quote_change(change, say("against", meeting=meeting))
    # The sentence elaborates on another and doesn't replace it, so no word of that one is struck.
    runs = shortened(mark_additions(change.before.text, change.passage.text))
    lead = say(f"beyond_{kind}", meeting=meeting)
    return Quote(lead=lead, runs=runs, citations=citations_of(change))


def _unchanged(comparison: Comparison, say: Wording) -> list[Line]:
    """The subjects on which the document repeats the previous one word for word."""
    same = {}
    for role in _WATCHED_ROLES:
        changes = [change for change in comparison.changes if _speaks_of(role, change)]
        if changes and all(change.kind == "kept" for change in changes):
            same[say(f"role_{role}")] = cite(changes[0].passage)
    kind, meeting = comparison.old.id
    text = say(f"as_in_{kind}", meeting=meeting, subjects=say.listed(same))
    return [line(text, citing=same.values())] if same else []


def _left_out(comparison: Comparison, shown: Sequence[Quote], say: Wording) -> list[Line]:
    """So that a short digest is never read as "nothing else moved in the guidance or the risks"."""
    cited = {quoted.citations for quoted in shown}
    unseen = [
        change
        for change in comparison.changes
        if change.kind != "kept"
        and topic_of(change) in ("guidance", "risks")
        and citations_of(change) not in cited
    ]
    sources = [cite(change.passage) for change in unseen]
    return [note(say("left_out", count=len(unseen)), citing=sources)] if unseen else []


def _speaks_of(role: str, change: Change) -> bool:
    return any(role in roles_of(_with_antecedent(passage)) for passage in change.passages)


def _with_antecedent(passage: Passage) -> Passage:
    """A sentence such as "Esse risco se intensifica…" goes on with the subject of the last."""
    refers_back = passage.start > 0 and passage.text.startswith(("Ess", "Ta"))
    return replace(passage, start=passage.start - 1) if refers_back else passage


def _whole_text(comparison: Comparison) -> list[Quote]:
    """Every sentence but the list of voters, and then the best of those that left."""
    changes = [change for change in comparison.changes if topic_of(change) != "routine"]
    said = [change for change in changes if change.kind != "dropped"]
    shown = *said, *_best(changes, "dropped")[:2]
    return [comparison.quoted(change, whole=True) for change in shown]


def _main_sentences(document: Document, say: Wording) -> list[Block]:
    """For the first document on file, which has nothing to be compared with."""
    best = _best((Change("added", passage) for passage in prose(document)), "added")
    return _section(say("text"), [quote_change(change, _BULLET) for change in best])


def _best(changes: Iterable[Change], *kinds: ChangeKind) -> list[Change]:
    wanted = ranked(c for c in changes if c.kind in kinds and not is_cosmetic(c))
    return list(islice(distinct(wanted), _MOST_OF_A_GROUP))


def _section(title: str, quotes: Sequence[Quote]) -> list[Block]:
    return [line(bold(title)), *quotes] if quotes else []
