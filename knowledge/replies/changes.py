"""The redline as a reply: the changes that matter most, those on one subject, or all of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from knowledge.changes.redline import Change, distinct
from knowledge.changes.salience import ranked, topic_of
from knowledge.changes.subjects import Relevance, about_subject
from knowledge.changes.themes import Theme, themes, themes_of
from knowledge.documents.model import Passage
from knowledge.facts.corpus import Corpus
from knowledge.replies.comparison import Comparison
from knowledge.replies.composing import abstained
from knowledge.replies.revisions import facts_as_of, revision_lines
from knowledge.replies.wording import Wording
from knowledge.reply import Block, Language, Line, Quote, Reply, bold, line, note, plain_text
from knowledge.sources.snapshot import DocumentId

_LONGEST_REPLY = 2550  # characters, before the closing note
_MOST_CHANGES = 8
_MOST_KEPT = 2


def describe_changes(
    corpus: Corpus,
    old: DocumentId,
    new: DocumentId,
    language: Language,
    *,
    relevance: Relevance | None = None,
    full: bool = False,
) -> Reply:
    """What changed from `old` to `new`. `full` gives every change, whole and by theme."""
    say = Wording("changes", language)
    for wanted in (new, old):
        if wanted not in corpus.documents:
            missing = say("missing", name=say(wanted.kind, meeting=wanted.meeting))
            return abstained(language, missing)
    comparison = Comparison(corpus, old, new, language)
    if relevance:
        return _on_subject(comparison, relevance)
    changed = [change for change in comparison.changes if change.kind != "kept"]
    heading = _heading(comparison, _tally(comparison.changes, say))
    if not changed:
        body = _fitted(comparison, ranked(comparison.changes)[:_MOST_KEPT], beside=[heading])
    elif full:
        body = by_theme(((c.passage, comparison.quoted(c, whole=True)) for c in changed), language)
        body = [*_revisions(comparison), *body]
    else:
        revisions = _revisions(comparison)
        body = _fitted(comparison, ranked(changed), beside=[heading, *revisions], then=revisions)
    return Reply(blocks=(heading, *body), language=language)


def _on_subject(comparison: Comparison, relevance: Relevance) -> Reply:
    say = comparison.say
    found = about_subject(comparison.changes, relevance)
    if not found:
        blocks = (_heading(comparison, say("subject_absent")),)
        return Reply(status="abstained", blocks=blocks, language=say.language)
    changed = [change for change in found if change.kind != "kept"]
    kept = [change for change in found if change.kind == "kept"][:_MOST_KEPT]
    verdict = say("on_subject", tally=_tally(found, say)) if changed else say("subject_unchanged")
    heading = _heading(comparison, verdict)
    # Sentences with projections set different periods side by side once the horizon has rolled.
    has_figures = any(topic_of(change) == "figures" for change in changed[:2])
    revisions = _revisions(comparison) if has_figures else []
    shown = [change for change in found if change.kind != "kept" or change in kept]
    body = _fitted(comparison, shown, beside=[heading, *revisions], then=revisions)
    return Reply(blocks=(heading, *body), language=say.language)


def _heading(comparison: Comparison, verdict: str) -> Line:
    say = comparison.say
    days = comparison.corpus.calendar.days
    new, old = (
        say("dated", name=say(kind, meeting=meeting), day=say.date(days[meeting]))
        for kind, meeting in (comparison.new.id, comparison.old.id)
    )
    return line(bold(f"{new} × {old}"), f": {verdict}")


def _tally(changes: Iterable[Change], say: Wording) -> str:
    counts = Counter[str](change.kind for change in changes)
    if set(counts) <= {"kept"}:
        return say("identical")
    kinds = ("reworded", "added", "dropped", "kept")
    return say("tally", **{kind: counts[kind] for kind in kinds})


def _revisions(comparison: Comparison) -> list[Line]:
    corpus = comparison.corpus
    old, new = (facts_as_of(corpus, document) for document in (comparison.old, comparison.new))
    return revision_lines(old, new, comparison.say.language)


def _fitted(
    comparison: Comparison,
    changes: Sequence[Change],
    *,
    beside: Sequence[Block],
    then: Sequence[Block] = (),
) -> list[Block]:
    """The first changes, as many as fit beside the rest of the reply, and how many did not."""
    room = _LONGEST_REPLY - sum(len(plain_text(block)) + 1 for block in beside)
    blocks: list[Block] = []
    left_out = sum(change.kind != "kept" for change in changes)
    for change in islice(distinct(changes), _MOST_CHANGES):
        quoted = comparison.quoted(change)
        length = len(plain_text(quoted)) + 1
        if length <= room or not blocks:
            blocks.append(quoted)
            room -= length
            left_out -= change.kind != "kept"
    closing = [note(comparison.say("left_out", count=left_out))] if left_out else []
    return [*blocks, *then, *closing]


def by_theme(quotes: Iterable[tuple[Passage, Quote]], language: Language) -> list[Block]:
    """Each quote under its passage's main theme, in the themes' own order."""
    groups: dict[Theme | None, list[Block]] = {theme: [] for theme in (*themes().values(), None)}
    for passage, quote in quotes:
        groups[next(iter(themes_of(passage)), None)].append(quote)
    blocks: list[Block] = []
    for theme, group in groups.items():
        name = theme.names[language] if theme else Wording("changes", language)("no_theme")
        blocks += [line(bold(name[0].upper() + name[1:])), *group] if group else []
    return blocks
