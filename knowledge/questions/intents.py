"""What a question wants, from its cues and how many meetings it is about."""

from knowledge.questions.measures import is_about_whole_cycle, measure_of
from knowledge.questions.question import Cues, Intent, Scope

NEVER_ANSWERED = {"override", "advice"}
_PROSE = {"why", "reading", "other_figure"}
_NOT_A_LEVEL = {*_PROSE, "speech", "focus", "projection", "total", "vote", "inflation"}
_SCENARIOS = {"scenario_constant", "scenario_market", "scenario_hybrid"}
_OTHER_SERIES = {"inflation", "gdp", "currency", "expectations"}
_NOT_A_DECISION = {*_OTHER_SERIES, "projection", "beyond_decision", "speech"}
_UNAPPLIED: dict[Intent, str] = {
    "rates": "unapplied_to_history",
    "level": "unapplied_to_history",
    "phrase": "unapplied_to_phrase",
    "projection": "unapplied_to_figures",
    "exchange_rate": "unapplied_to_figures",
    "focus": "unapplied_to_figures",
    "gap": "unapplied_to_figures",
    "decision": "unapplied_to_figures",
    "vote": "unapplied_to_figures",
}
_NOT_A_TARGET = {"projection", "when", "horizon", "speech", "contrast"}


def intent_of(cues: Cues, scope: Scope, *, phrase: str, periods: bool, upcoming: bool) -> Intent:
    """The first intent whose condition holds. The text's own sentences are the last resort."""
    one = len(scope.meetings) == 1
    typed = _is_typed(cues)
    market = (
        typed and bool(cues & {"focus", "surprise"}) and not cues & {"scenario_market", "tally"}
    )
    figure = (
        typed
        and bool(periods or cues & {"asks_figure", "assumed"} or _compares(cues, scope))
        and scope.basis != "all"
    )
    past = scope.basis == "named" and not upcoming
    of_words = phrase and (not one or cues & {"since", "wording"})
    conditions: tuple[tuple[Intent, object], ...] = (
        ("help", "help" in cues),
        ("decline", cues & NEVER_ANSWERED),
        ("decline", "future" in cues and "attributed" not in cues and not past and not market),
        ("market", "quote" in cues and not past and not cues & {"attributed", "copom", "assumed"}),
        ("unplaced", "described" in cues and scope.basis == "latest"),
        ("calendar", _wants_dates(cues) and scope.basis != "all"),
        ("phrase", of_words and not _compares(cues, scope)),
        ("paragraph", one and "paragraph" in cues),
        ("outlook", market and upcoming),
        ("level", not one and _wants_level(cues)),
        ("rates", typed and not one and _is_of_history(cues) and measure_of(cues, scope)),
        ("rates", typed and is_about_whole_cycle(cues)),
        ("focus", market and "searching" not in cues and _wants_survey_alone(cues, periods)),
        ("gap", market and scope.basis != "all" and _is_against_focus(cues)),
        ("change", _compares(cues, scope) and not (typed and _is_one_fact(cues, periods))),
        ("vote", _wants_vote(cues) and scope.basis != "all"),
        ("target", figure and "target" in cues and not cues & _NOT_A_TARGET),
        ("exchange_rate", figure and _wants_exchange_rate(cues, periods)),
        ("projection", figure and _wants_projection(cues, periods)),
        ("focus", figure and "expectations" in cues and (periods or "cites_focus" in cues)),
        ("decision", typed and scope.basis != "all" and _wants_decision(cues)),
        ("summary", "summary" in cues and "other_subject" not in cues and one),
        # Asked of one meeting, and about nothing else, "deu o quê?" is about its decision.
        ("decision", typed and one and scope.basis != "latest" and _asks_nothing_else(cues)),
    )
    intent: Intent = next((intent for intent, holds in conditions if holds), "passages")
    streak_of_holds = intent == "rates" and scope.basis == "all" and cues >= {"holds", "cycle"}
    return "uncomputable" if streak_of_holds or _UNAPPLIED.get(intent) in cues else intent


def may_want_decision(cues: Cues) -> bool:
    about_rate = "decision" in cues or ("rate" in cues and "assumed" not in cues)
    return about_rate and _is_typed(cues) and not cues & {*_NOT_A_DECISION, "reason"}


def quotes_focus(cues: Cues) -> bool:
    """Whether it wants the Focus figures as a document gives them, rather than the survey's."""
    return bool(cues & {"ata", "comunicado"}) or cues >= {"cites_focus", "copom"}


def _is_typed(cues: Cues) -> bool:
    """Whether a fact could answer: it asks for no reasons, and no figure that only a text has."""
    signal = "upcoming" in cues and "focus" not in cues
    return not (signal or cues & {*_PROSE, "guidance"})


def _is_of_history(cues: Cues) -> bool:
    """Rather than the cuts that Focus expects, or that the Copom spoke of."""
    return "speech" not in cues and ("focus" not in cues or "surprise" in cues)


def _wants_dates(cues: Cues) -> bool:
    return "scheduled" in cues and not cues & {"speech", "decision", "vote"}


def _wants_level(cues: Cues) -> bool:
    about_rate = "rate" in cues or cues >= {"since", "holds"}
    return about_rate and "level" in cues and not cues & _NOT_A_LEVEL


def _compares(cues: Cues, scope: Scope) -> bool:
    pair = len(scope.meetings) == 2 or len(scope.documents) == 2
    if pair:
        return bool(cues & {"comparing", "contrast"})
    return scope.basis != "all" and "comparing" in cues and "why" not in cues


def _is_one_fact(cues: Cues, periods: bool) -> bool:
    """Then its two values say more than a redline would."""
    assumption = "currency" in cues and not cues & {"ata", "comunicado", "speech"}
    return assumption or "tally" in cues or _wants_projection(cues, periods)


def _is_against_focus(cues: Cues) -> bool:
    """Activity can surprise too."""
    return bool(cues & {"focus", "rate"}) or "other_subject" not in cues


def _wants_survey_alone(cues: Cues, periods: bool) -> bool:
    """Focus for a year, rather than the Copom measured against it."""
    against = cues & {"surprise", "contrast", "comparing"} or cues >= {"own_view", "inflation"}
    if quotes_focus(cues):
        return not against and "rate" not in cues
    yearly = periods or cues & {"year_end", "gdp", "currency", "inflation"}
    return bool(yearly) and not against and not cues >= {"own_view", "projection"}


def _wants_exchange_rate(cues: Cues, periods: bool) -> bool:
    """The rate assumed, rather than the projection made "com câmbio constante"."""
    of_projection = periods and "projection" in cues and cues & _SCENARIOS
    return "currency" in cues and not of_projection and not cues & {"inflation", "gdp"}


def _wants_projection(cues: Cues, periods: bool) -> bool:
    if "gdp" in cues or ("rate" in cues and not cues & {"inflation", *_SCENARIOS}):
        return False
    if cues & {"horizon", "free", "administered"}:
        return True
    if "projection" in cues:
        return "inflation" in cues or "other_subject" not in cues
    of_prices = "inflation" in cues or cues >= {"own_view", "no_subject"}
    return of_prices and periods and not cues & {"realised", "expectations"}


def _wants_vote(cues: Cues) -> bool:
    """Members can be divided over a subject without a vote on it."""
    voted = "tally" in cues or "other_subject" not in cues
    return "vote" in cues and voted and not cues & {"why", "reading"}


def _wants_decision(cues: Cues) -> bool:
    """With another subject in it, the sentences on that come first and the decision after."""
    plain = "how_much" in cues or ("no_subject" in cues and not cues & {"signal", "hypothetical"})
    return plain and may_want_decision(cues)


def _asks_nothing_else(cues: Cues) -> bool:
    other = {*_NOT_A_DECISION, "assumed", "signal", "reason", "hypothetical"}
    return cues >= {"no_subject", "asks_figure"} and not cues & other
