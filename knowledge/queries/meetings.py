"""The tables of decisions: meetings, cycles, votes, and the days that each rate was in force."""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial

from knowledge.changes.stances import neutral_rate, risk_skew
from knowledge.facts.corpus import Corpus
from knowledge.facts.expectations import selic_gap
from knowledge.facts.history import cycles, decided, direction_of, steps
from knowledge.facts.model import basis_points
from knowledge.queries.rows import Cell, Cells, Row, difference, size_of
from knowledge.sources.snapshot import TWELVE_MONTHS


def meeting_rows(corpus: Corpus) -> Mapping[int, Row]:
    """Every meeting of the calendar. One that is still to come has only its dates."""
    return corpus.derived(_meeting_rows)


def cycle_rows(corpus: Corpus) -> Sequence[Row]:
    return corpus.derived(_cycle_rows)


def vote_rows(corpus: Corpus, meeting: int) -> Sequence[Row]:
    known = corpus.derived(_votes_so_far)
    if meeting not in known:
        known[meeting] = list(_vote_rows(corpus, meeting))
    return known[meeting]


def day_rows(corpus: Corpus, since: dt.date, until: dt.date) -> Iterator[Row]:
    """A target takes effect on the day after it is set. The last is known to the next meeting."""
    path = steps(corpus)
    following = corpus.calendar.days.get(path[-1].move.meeting + 1) if path else None
    ends = [*(step.move.date for step in path[1:]), following]
    for (move, passage), end in zip(path, ends, strict=False):
        first = max(move.date.toordinal() + 1, since.toordinal())
        for day in map(
            dt.date.fromordinal, range(first, min(end or move.date, until).toordinal() + 1)
        ):
            values: dict[str, Cell] = {"date": day, "year": day.year, "rate": move.target}
            yield Row((move.meeting,), Cells(values, (passage or move,)))


def _meeting_rows(corpus: Corpus) -> dict[int, Row]:
    def read(meeting: int, group: str) -> Cells:
        return _GROUPS[group](corpus, meeting)

    return {m: Row((m,), of_meeting=cache(partial(read, m))) for m in corpus.calendar.days}


def _calendar(corpus: Corpus, meeting: int) -> Cells:
    day = corpus.calendar.days[meeting]
    extraordinary = corpus.calendar.is_extraordinary(meeting)
    dates: dict[str, Cell] = {"date": day, "year": day.year, "month": day.month}
    return Cells(dates | {"meeting": meeting, "extraordinary": extraordinary})


def _release(corpus: Corpus, meeting: int) -> Cells:
    return Cells({"ata_day": corpus.calendar.ata_day(meeting)})


def _decision(corpus: Corpus, meeting: int) -> Cells:
    facts, days = corpus.facts(meeting), corpus.calendar.days
    step, net, pace = facts.change_bp, facts.change_bp, None
    before = corpus.facts(meeting - 1).change_bp if meeting - 1 in days else None
    between = corpus.moves_after(meeting)
    if between and facts.previous is not None:
        net = basis_points(between[-1].target, facts.previous)
    if step is not None and before is not None:
        pace = "none"
        if step * before > 0:
            pace = "same" if step == before else "faster" if abs(step) > abs(before) else "slower"
    following = days[meeting + 1] if meeting < corpus.latest and meeting + 1 in days else facts.date
    values = {
        "rate": facts.selic,
        "previous_rate": facts.previous,
        "direction": direction_of(step),
        "step": step,
        "size": size_of(step),
        "net": net,
        "previous_step": before,
        "previous_size": size_of(before),
        "pace": pace,
        "bias": facts.bias.value if facts.bias else None,
        "days": (following - facts.date).days,
    }
    return Cells(values, (facts.stated.passage if facts.stated else facts.recorded,))


def _vote(corpus: Corpus, meeting: int) -> Cells:
    facts = corpus.facts(meeting)
    if (vote := facts.vote) is None:
        return Cells({})
    tally = f"{vote.votes_for}×{vote.votes_against}" if vote.votes_for else None
    lean = difference(vote.dissent.change_bp, facts.change_bp) if vote.dissent else None
    values = {
        "unanimous": vote.unanimous,
        "tally": tally,
        "against": vote.votes_against,
        "dissent_lean": 0 if vote.unanimous else lean,
    }
    return Cells(values, (vote.passage,))


def _sitting(corpus: Corpus, meeting: int) -> Cells:
    sitting = corpus.roster.sitting(meeting)
    governor = corpus.roster.governor(meeting) or (sitting.president if sitting else None)
    if governor is None or sitting is None:
        return Cells({})
    return Cells({"president": governor.short}, (sitting.listed.get(governor),))


def _run(corpus: Corpus, meeting: int) -> Cells:
    run = next((row.meetings for row in cycle_rows(corpus) if meeting in row.meetings), None)
    return Cells({"cycle": run[0], "place": run.index(meeting) + 1} if run else {})


def _survey(corpus: Corpus, meeting: int) -> Cells:
    gap, previous = selic_gap(corpus, meeting), corpus.facts(meeting).previous
    if gap.survey is None:
        return Cells({})
    expected = gap.survey.median
    values = {
        "expected": expected,
        "expected_direction": direction_of(previous and basis_points(expected, previous)),
        "surprise": gap.difference_bp,
        "surprise_size": size_of(gap.difference_bp),
        "stale": gap.stale,
    }
    return Cells(values, (gap.survey,))


def _assumptions(corpus: Corpus, meeting: int) -> Cells:
    if (fx := corpus.facts(meeting).fx) is None:
        return Cells({})
    before = corpus.facts(meeting - 1).fx if meeting - 1 in corpus.calendar.days else None
    change = difference(fx.value, before.value if before else None)
    return Cells({"fx": fx.value, "fx_change": change}, (fx.passage,))


def _horizon(corpus: Corpus, meeting: int) -> Cells:
    horizon = corpus.facts(meeting).horizon
    return Cells({"horizon": horizon.value}, (horizon.passage,)) if horizon else Cells({})


def _real(corpus: Corpus, meeting: int) -> Cells:
    facts = corpus.facts(meeting)
    survey = corpus.focus.before_decision("IPCA", TWELVE_MONTHS, facts.date)
    if survey is None or facts.selic is None:
        return Cells({})
    real = round(((100 + facts.selic) / (100 + survey.median) - 1) * 100, 2)
    return Cells({"inflation_ahead": survey.median, "real_rate": real}, (survey,))


def _neutral(corpus: Corpus, meeting: int) -> Cells:
    rate = neutral_rate(corpus, meeting)
    return Cells({"neutral_rate": rate.value}, (rate.passage,)) if rate else Cells({})


def _risks(corpus: Corpus, meeting: int) -> Cells:
    skew = risk_skew(corpus, meeting)
    return Cells({"skew": skew.value}, (skew.passage,)) if skew else Cells({})


_GROUPS: dict[str, Callable[[Corpus, int], Cells]] = {
    "calendar": _calendar,
    "release": _release,
    "decision": _decision,
    "vote": _vote,
    "sitting": _sitting,
    "run": _run,
    "survey": _survey,
    "assumptions": _assumptions,
    "horizon": _horizon,
    "real": _real,
    "neutral": _neutral,
    "risks": _risks,
}


def _cycle_rows(corpus: Corpus) -> list[Row]:
    rows, runs = meeting_rows(corpus), list(cycles(corpus, until=decided(corpus)[-1]))
    return [_cycle([rows[facts.meeting] for facts in run]) for run in reversed(runs)]


def _cycle(run: Sequence[Row]) -> Row:
    first, last = run[0], run[-1]
    net = basis_points(last.number("rate"), first.number("previous_rate"))
    values: dict[str, Cell] = {
        "date": first.date,
        "year": first.date.year,
        "end": last.date,
        "direction": first["direction"],
        "count": len(run),
        "net": net,
        "size": abs(net),
        "first_step": first["size"],
        "last_step": last["size"],
        "previous_rate": first["previous_rate"],
        "end_rate": last["rate"],
        "days": (last.date - first.date).days,
    }
    evidence = (*first.evidence("rate"), *last.evidence("rate"))
    return Row(tuple(row.meetings[0] for row in run), Cells(values, evidence))


def _votes_so_far(_: Corpus) -> dict[int, list[Row]]:
    return {}


def _vote_rows(corpus: Corpus, meeting: int) -> Iterator[Row]:
    """The voters where they are named, and otherwise those present."""
    facts, roster = corpus.facts(meeting), corpus.roster
    vote, sitting = facts.vote, roster.sitting(meeting)
    dissent = vote.dissent if vote else None

    def named(names: Sequence[str]) -> list[str]:
        return [member.short if (member := roster.member(name)) else name for name in names]

    winners, losers = named(vote.majority if vote else ()), named(dissent.names if dissent else ())
    row = meeting_rows(corpus)[meeting]
    if sitting and not (vote and (winners or vote.unanimous)):
        head = next(iter(sitting.listed.values()), None)  # a name alone is too short to quote
        for member in sitting.listed:
            yield row.joined(Cells({"member": member.short}, (head,)))
        return
    if vote is None:
        return
    winners = winners or [member.short for member in (sitting.present if sitting else ())]
    camps = [("majority", winners, losers, facts.change_bp, vote.passage)]
    if dissent:
        camps.append(("minority", losers, winners, dissent.change_bp, dissent.passage))
    for side, camp, others, wanted, passage in camps:
        for name in camp:
            values: dict[str, Cell] = {
                "member": name,
                "side": side,
                "wanted": wanted,
                "wanted_size": size_of(wanted),
                "wanted_direction": direction_of(wanted),
                "lean": difference(wanted, facts.change_bp),
                "allies": frozenset(camp) - {name},
                "peers": frozenset([*camp, *others]) - {name},
                "opponents": frozenset(others),
            }
            yield row.joined(Cells(values, (passage,)))
