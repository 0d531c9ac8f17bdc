"""How the Copom revised its projections. Only equal periods are compared."""

from knowledge.documents.model import Document
from knowledge.facts.corpus import Corpus
from knowledge.facts.meeting import read_facts
from knowledge.facts.model import Figures, MeetingFacts, Scenario, figure_for
from knowledge.periods import period_end, same_period
from knowledge.replies.composing import sources
from knowledge.replies.wording import Wording
from knowledge.reply import Citation, Language, Line, bold, line, note


def facts_as_of(corpus: Corpus, document: Document) -> MeetingFacts:
    """A meeting's facts as they stood when the document came out: a comunicado precedes its ata."""
    if document.kind == "ata":
        return corpus.facts(document.meeting)
    return facts_in(corpus, document)


def facts_in(corpus: Corpus, document: Document) -> MeetingFacts:
    day = corpus.calendar.days[document.meeting]
    return read_facts(document.meeting, day, [document], corpus.selic)


def revision_lines(old: MeetingFacts | None, new: MeetingFacts, language: Language) -> list[Line]:
    """The headline scenario against the old one, its horizon, and the other scenarios."""
    headline = new.headline
    if headline is None:
        return []
    say = Wording("revisions", language)
    before = old.headline if old else None
    title = bold(say("title", scenario=say(headline.name)))
    text, cited = _compared(before.ipca if before else {}, headline.ipca, say)
    lines = [line(title, " ", text, citing=cited)]
    if before and before.name != headline.name:
        changed = say("other_scenario", scenario=say(before.name))
        lines.append(note(changed, citing=sources(before.ipca.values())))
    lines += _horizon(old, new, say)
    lines += (_aside(s, say) for s in new.scenarios if s.ipca and s is not headline)
    if new.fx:
        old_fx = old.fx if old else None
        moved = movement(old_fx.value if old_fx else None, new.fx.value, say, places=2)
        lines.append(line(say("fx", moved=moved), citing=sources([new.fx, old_fx])))
    return lines


def horizon_lines(old: MeetingFacts | None, new: MeetingFacts, language: Language) -> list[Line]:
    """The horizon's projection. Where it has no earlier figure, the nearest that has one too."""
    headline = new.headline
    if headline is None:
        return []
    say = Wording("revisions", language)
    before = old.projections if old and old.headline and old.headline.name == headline.name else {}
    periods = sorted(headline.ipca, key=period_end)
    horizon = next((p for p in periods if new.horizon and same_period(p, new.horizon.value)), None)
    if horizon:
        revised = [period for period in periods if figure_for(before, period)]
        periods = [horizon] if horizon in revised else [horizon, *revised[-1:]]
    rolled = horizon and old and old.horizon and not same_period(old.horizon.value, horizon)
    parts, cited = [], list[Citation]()
    for period in periods:
        figure, earlier = headline.ipca[period], figure_for(before, period)
        name = say("new_horizon" if rolled else "the_horizon") if period == horizon else ""
        moved = movement(earlier.value if earlier else None, figure.value, say)
        parts.append(f"{say.period(period)}{name}: {moved}")
        cited += sources([figure, earlier])
    title = say("title", scenario=say(headline.name))
    likeliest = (_aside(scenario, say) for scenario in new.scenarios if scenario.likeliest)
    return [line(f"{title} {' · '.join(parts)}", citing=cited), *likeliest]


def movement(old: float | None, new: float, say: Wording, *, places: int = 1) -> str:
    """Such as "3,7 → 3,8" or "5,10 (=)"; the new value alone where there was none before."""
    shown = say.exact(new, places)
    if old is None:
        return shown
    return f"{shown} (=)" if old == new else f"{say.exact(old, places)} → {shown}"


def _compared(old: Figures, new: Figures, say: Wording) -> tuple[str, tuple[Citation, ...]]:
    parts, compared = [], []
    for period, figure in new.items():
        before = figure_for(old, period)
        moved = movement(before.value if before else None, figure.value, say)
        unmatched = say("unmatched") if old and not before else ""
        parts.append(f"{say.period(period)}: {moved}{unmatched}")
        compared.append(before)
    return " · ".join(parts), sources([*new.values(), *compared])


def _horizon(old: MeetingFacts | None, new: MeetingFacts, say: Wording) -> list[Line]:
    if new.horizon is None:
        return []
    period = new.horizon.value
    figure = figure_for(new.projections, period)
    text = say("horizon", period=say.period(period))
    if figure:
        text += f", {say.exact(figure.value)}%"
    before = old.horizon if old else None
    if before is None or same_period(before.value, period):
        return [line(text, citing=sources([new.horizon]))]
    text += say("rolled", period=say.period(before.value))
    return [line(text, citing=sources([new.horizon, before]))]


def _aside(scenario: Scenario, say: Wording) -> Line:
    text, cited = _compared({}, scenario.ipca, say)
    name = say(scenario.name)
    if scenario.rate_path == "constant" and scenario.name != "constant":
        name += say("at_constant_rate")
    if scenario.likeliest:
        name += say("likeliest")
    return line(say("aside", scenario=name, figures=text), citing=cited)
