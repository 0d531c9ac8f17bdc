"""One meeting against Focus: the Selic, and inflation period by period."""

from knowledge.facts.corpus import Corpus
from knowledge.facts.expectations import SelicGap, gap_json, inflation_gaps, selic_gap
from knowledge.facts.model import MeetingFacts, basis_points
from knowledge.replies.composing import answered, move_in_words, name_of, not_on_file
from knowledge.replies.inflation_gap import inflation_blocks, inflation_chart
from knowledge.replies.outlook import describe_next
from knowledge.replies.series_citations import cite_focus, cite_rate, cite_surveys
from knowledge.replies.wording import Wording
from knowledge.reply import Chart, Language, Line, Reply, Series, bold, line, note


def describe_gap(corpus: Corpus, meeting: int, language: Language) -> Reply:
    """Abstains when Focus has nothing to compare. A meeting yet to come gets what Focus expects."""
    if absent := not_on_file(corpus, meeting, language):
        upcoming = meeting in corpus.calendar.days and meeting > corpus.latest
        reply = describe_next(corpus, language, meeting=meeting) if upcoming else absent
        return reply.changed(data=reply.data or gap_json(SelicGap(meeting, None), []))
    facts, say = corpus.facts(meeting), Wording("gap", language)
    selic, inflation = selic_gap(corpus, meeting), inflation_gaps(corpus, meeting)
    compared = [gap for gap in inflation if gap.gap is not None]
    name = name_of(corpus, meeting, language)
    indicative = _indicative_line(corpus, selic, say)
    blocks = [
        _selic_line(facts, selic, name, say),
        _survey_line(selic, say),
        indicative,
        *inflation_blocks(corpus, meeting, inflation, language),
    ]
    chart = inflation_chart(meeting, compared, language) or _selic_chart(facts, selic, say)
    return answered(language, *blocks, chart).changed(
        status="answered" if selic.survey or indicative or compared else "abstained",
        data=gap_json(selic, inflation),
    )


def expectation_line(corpus: Corpus, meeting: int, language: Language) -> Line:
    """The decision against Focus in one line, for a message that has already given the rate."""
    say, gap = Wording("gap", language), selic_gap(corpus, meeting)
    words = against_focus(gap, language)
    if gap.survey:
        return line(words, citing=[cite_focus(gap.survey, meeting, language)])
    label = corpus.calendar.focus_label(meeting)
    last = corpus.focus.newest("Selic", label, corpus.facts(meeting).date) if label else None
    if last is None:
        return line(words)
    words += " " + say("last_survey", day=say.date(last.date))
    return line(words, citing=[cite_focus(last, meeting, language)])


def against_focus(gap: SelicGap, language: Language) -> str:
    """The verdict. A difference from a stale survey is never called a surprise."""
    say = Wording("gap", language)
    if gap.survey is None:
        return say("no_survey")
    expected = {"day": say.date(gap.survey.date), "rate": say.rate(gap.survey.median)}
    if gap.difference_bp is None:
        return say("stale_expected" if gap.stale else "expected", **expected)
    verdict = "differs" if gap.difference_bp else "matches"
    difference = say.basis_points(gap.difference_bp)
    return say(f"stale_{verdict}" if gap.stale else verdict, difference=difference, **expected)


def _selic_line(facts: MeetingFacts, gap: SelicGap, name: str, say: Wording) -> Line:
    if facts.selic is None:
        decided = say("conflict" if facts.conflict else "no_rate")
    else:
        decided = say("decided", rate=say.rate(facts.selic))
    if facts.change_bp is not None:
        decided += f" ({move_in_words(facts.change_bp, say.language)})"
    survey = [cite_focus(gap.survey, facts.meeting, say.language)] if gap.survey else []
    verdict = against_focus(gap, say.language)
    sources = [*cite_rate(facts, say.language), *survey]
    return line(bold(f"{name}: {decided}. {verdict}"), citing=sources)


def _survey_line(gap: SelicGap, say: Wording) -> Line | None:
    if gap.survey is None:
        return None
    count, recent = gap.survey.respondents, gap.last_five_days
    parts = [
        say("respondents", count=count) if count else say("no_respondents"),
        say("five_days", rate=say.rate(recent.median)) if recent else say("no_five_days"),
    ]
    rows = [gap.survey, recent] if recent else [gap.survey]
    return note(" · ".join(parts), citing=cite_surveys(rows, gap.meeting, say.language))


def _indicative_line(corpus: Corpus, gap: SelicGap, say: Wording) -> Line | None:
    """Lacking the right survey, the nearest thing, labelled for what it is."""
    if gap.decided is None or (gap.survey and not gap.stale):
        return None
    focus, day = corpus.focus, corpus.facts(gap.meeting).date
    label = corpus.calendar.focus_label(gap.meeting)
    candidates = {"unpublished": label and focus.unpublished_at("Selic", label, day)}
    following = corpus.calendar.days.get(gap.meeting + 1)
    if gap.survey is None and following and following.year > day.year:
        # The year's last decision is also its year-end rate.
        candidates = {
            "year_end": focus.before_decision("Selic", str(day.year), day),
            **candidates,
            "year_end_unpublished": focus.unpublished_at("Selic", str(day.year), day),
        }
    for key, row in candidates.items():
        if row:
            words = say(
                key,
                day=say.date(row.date),
                year=day.year,
                rate=say.rate(row.median),
                difference=say.basis_points(basis_points(gap.decided, row.median)),
            )
            return line(words, citing=[cite_focus(row, gap.meeting, say.language)])
    return None


def _selic_chart(facts: MeetingFacts, gap: SelicGap, say: Wording) -> Chart | None:
    if gap.survey is None or facts.change_bp is None or facts.previous is None:
        return None
    expected = basis_points(gap.survey.median, facts.previous)
    return Chart(
        shape="bar",
        title=say("selic_chart", meeting=facts.meeting),
        categories=(say("focus_stale" if gap.stale else "focus"), "Copom"),
        series=(Series(name=say("step"), values=(expected, facts.change_bp)),),
    )
