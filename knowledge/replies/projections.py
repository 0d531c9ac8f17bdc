"""The Copom's inflation projections, by scenario and period."""

from collections.abc import Sequence

from knowledge.facts.corpus import Corpus
from knowledge.facts.model import Figures, MeetingFacts, PriceIndex, Scenario, figure_for
from knowledge.facts.targets import inflation_target
from knowledge.periods import period_end, same_period
from knowledge.queries.inflation import choose_scenario
from knowledge.replies.citations import cite
from knowledge.replies.composing import (
    MISSING,
    abstained,
    answered,
    name_of,
    not_on_file,
    quoted,
    sources,
)
from knowledge.replies.wording import Wording
from knowledge.reply import Block, Language, Line, Reply, Table, bold, bullet, line, note


def describe_projections(
    corpus: Corpus,
    meeting: int,
    language: Language,
    *,
    index: PriceIndex = "ipca",
    periods: Sequence[str] = (),
    scenario: str | None = None,
) -> Reply:
    """Leads with the periods and the scenario asked for, and shows the others briefly."""
    if absent := not_on_file(corpus, meeting, language):
        return absent
    facts, say = corpus.facts(meeting), Wording("figures", language)
    name, prices = name_of(corpus, meeting, language), say(f"index_{index}")
    having = [each for each in facts.scenarios if each.figures(index)]
    if not having:
        return abstained(language, say("no_projection", name=name, index=prices))
    chosen = choose_scenario(having, scenario)
    if chosen is None:
        others = [scenario_line(each, index, say) for each in having]
        return abstained(language, say("no_scenario", name=name), *others)

    figures = chosen.figures(index)
    asked = {
        period: figure
        for period, figure in figures.items()
        if not periods or any(same_period(period, wanted) for wanted in periods)
    }
    if not asked:
        reason = say("no_period", name=name, periods=say.listed(map(say.period, periods)))
        return abstained(language, reason, *(scenario_line(each, index, say) for each in having))
    rest = {period: figure for period, figure in figures.items() if period not in asked}
    lacking = [say.period(period) for period in periods if not figure_for(figures, period)]
    sentence = next((f.passage for f in asked.values() if not f.passage.paragraph.rows), None)
    return answered(
        language,
        line(
            bold(say("projection", name=name, index=prices, figures=in_words(asked, say))),
            f" ({scenario_in_words(chosen, say)})",
            citing=sources(asked.values()),
        ),
        line(say("other_periods", figures=in_words(rest, say)), citing=sources(rest.values()))
        if rest
        else None,
        note(say("lacking", periods=say.listed(lacking))) if lacking else None,
        *(scenario_line(each, index, say) for each in having if each is not chosen),
        horizon_line(facts, language),
        _previous_line(corpus, meeting, chosen, index, say),
        quoted(sentence) if sentence else None,
    )


def scenario_in_words(scenario: Scenario, say: Wording) -> str:
    parts = [
        say(f"scenario_{scenario.name}"),
        say(f"path_{scenario.rate_path}")
        if scenario.rate_path and scenario.name != "constant"
        else None,
        say("fx_at", rate=say.number(scenario.fx.value)) if scenario.fx else None,
        say("likeliest") if scenario.likeliest else None,
    ]
    return ", ".join(filter(None, parts))


def scenario_line(scenario: Scenario, index: PriceIndex, say: Wording) -> Line:
    figures = scenario.figures(index)
    words = say("in_scenario", scenario=scenario_in_words(scenario, say))
    return bullet(f"{words} {in_words(figures, say)}", citing=sources(figures.values()))


def in_words(figures: Figures, say: Wording) -> str:
    """Such as "3,8% em 2027 · 3,2% em 1T28"."""
    say = Wording("series", say.language)
    return " · ".join(
        say("figure_in", value=say.exact(figure.value), period=say.period(period))
        for period, figure in figures.items()
    )


def horizon_line(facts: MeetingFacts, language: Language) -> Line | None:
    """The relevant horizon, with its projection against the target where there is one."""
    say = Wording("figures", language)
    if facts.horizon is None and (years := facts.horizon_years):
        return line(say("horizon", period=say.listed(years.value)), citing=[cite(years.passage)])
    if facts.horizon is None:
        return None
    period = facts.horizon.value
    words = say("horizon", period=say.period(period))
    figure, target = figure_for(facts.projections, period), inflation_target(period_end(period)[0])
    if figure and target:
        distance = round(figure.value - target, 2)
        side = "above_target" if distance > 0 else "below_target" if distance < 0 else "on_target"
        words += say(
            side,
            value=say.exact(figure.value),
            distance=say.exact(abs(distance)),
            target=say.exact(target),
        )
    if figure and facts.headline and len(facts.scenarios) > 1:
        words += f" ({say(f'scenario_{facts.headline.name}')})"
    return line(words, citing=[cite(facts.horizon.passage), *sources([figure])])


def projection_blocks(facts: MeetingFacts, language: Language) -> list[Block]:
    """The headline scenario as a table, and a line for each of the others."""
    say, headline = Wording("figures", language), facts.headline
    if headline is None:
        return []
    rows = {
        "row_ipca": headline.ipca,
        "row_free": headline.free,
        "row_administered": headline.administered,
    }

    def cell(figures: Figures, period: str) -> str:
        figure = figure_for(figures, period)
        return say.exact(figure.value) if figure else MISSING

    targets = (inflation_target(period_end(period)[0]) for period in headline.ipca)
    table = Table(
        header=("%", *map(say.period, headline.ipca)),
        rows=(
            *(
                (say(label), *(cell(figures, period) for period in headline.ipca))
                for label, figures in rows.items()
                if figures
            ),
            (say("row_target"), *(say.exact(t) if t else MISSING for t in targets)),
        ),
        citations=sources(figure for figures in rows.values() for figure in figures.values()),
    )
    title = say("projections", scenario=scenario_in_words(headline, say))
    others = [each for each in facts.scenarios if each is not headline and each.ipca]
    return [
        line(title, citing=sources([headline.fx])),
        table,
        *(scenario_line(each, "ipca", say) for each in others),
    ]


def _previous_line(
    corpus: Corpus, meeting: int, scenario: Scenario, index: PriceIndex, say: Wording
) -> Line | None:
    """The same scenario one meeting earlier, for the same periods only."""
    if meeting - 1 not in corpus.meetings:
        return None
    earlier = (s for s in corpus.facts(meeting - 1).scenarios if s.name == scenario.name)
    before = next((each.figures(index) for each in earlier), {})
    same = {p: figure for p in scenario.figures(index) if (figure := figure_for(before, p))}
    words = say("previously", meeting=meeting - 1, figures=in_words(same, say))
    return line(words, citing=sources(same.values())) if same else None
