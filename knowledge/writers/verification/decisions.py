"""What a claim says of the rate, its direction and the vote must be what the typed facts say."""

import re
from collections.abc import Iterator

from knowledge.facts.model import MeetingFacts, Vote
from knowledge.writers.verification.meetings import Setting
from knowledge.writers.verification.model import Fault
from knowledge.writers.verification.reading import Figure, Reading, read
from knowledge.writers.verification.vocabulary import cue, is_negated, pattern, plain, says

_DIRECTIONS = {"raised": 1, "lowered": -1, "held": 0}
_TALLY = re.compile(
    r"(?<![\d,.])(\d)(?: votos?| votes?)? ?(?:a|x|×|-|to|contra) ?(\d)(?![\d%]|[,.]\d)"
)
_LEVEL = re.compile(r"\b(?:para|em|de|a|e|to|at|of|is|was|now) $")
_FORMER_LEVEL = re.compile(r"\b(?:de|from) $")
_NEW_LEVEL = re.compile(r"\b(?:para|to) \d")
_NEXT_SUBJECT = re.compile(r", (?!(?:para|de|to|from|em|by) \d)| e (?!\d|de \d)| and ")
_VOTERS = re.compile(
    r"(?<!outros )(?<!other )\b(\d) (?:membros|diretores|members|directors|vot[ae])"
)
_PROPER_NAME = re.compile(r"(?<=[\w,:] )[A-ZÀ-Ý][a-zà-ÿ]{2,}")
_SIDES = re.compile(
    r"\bcontra(?= \d| [a-z]+ (?:votos?|que))|, (?:e|and|com|with|against) (?!\w+\.?$)"
)


def decision_faults(setting: Setting) -> Iterator[Fault]:
    """A clause about several meetings passes if it is true of one of them."""
    texts = [setting.reading.text, *(plain(excerpt.text) for excerpt in setting.claim.excerpts)]
    # "Houve redução de 0,9 p.p." is the decision only where rates or votes are the subject.
    on_rates = any(says("rate", t) or says("committee_acts", t) or says("vote", t) for t in texts)
    checks = (_rate_faults, _vote_faults) if on_rates else (_vote_faults,)
    for clause in map(read, pattern("{clause_break}").split(setting.reading.text)):
        own = {span.value for span in clause.meetings} & setting.about()
        meetings = [setting.corpus.facts(m) for m in sorted(own or setting.about())]
        for check in checks:
            found = [list(check(clause, facts)) for facts in meetings]
            if found and all(found):
                yield from found[0]
    yield from _unsourced_votes(setting)


def _rate_faults(clause: Reading, facts: MeetingFacts) -> Iterator[Fault]:
    if facts.selic is None or facts.change_bp is None:
        return
    for name in (*_DIRECTIONS, "rate_set"):
        for move in cue(name).finditer(clause.text):
            if _is_decision(move, name, clause) and _misstates(move, name, clause, facts):
                decided = f"{facts.selic}% ({facts.change_bp:+} bp)"
                yield Fault("decision", f"meeting {facts.meeting} set {decided}")


def _is_decision(move: re.Match[str], name: str, clause: Reading) -> bool:
    """Whether words about the rate are about what this meeting decided."""
    # A bare level ("Selic de 12%") may be explained by what follows it ("…no fim de 2027").
    around = clause.text if name == "rate_set" else clause.text[: move.end()]
    if says("elsewhere", around) or (name == "rate_set" and clause.periods):
        return False
    acts = cue("committee_acts").finditer(clause.text)
    own_act = any(act.start() <= move.start() < act.end() for act in acts)
    return own_act or not says("not_the_decision", around)


def _misstates(move: re.Match[str], name: str, clause: Reading, facts: MeetingFacts) -> bool:
    text, change = clause.text, facts.change_bp or 0
    aside = _NEXT_SUBJECT.search(text, move.end())
    stop = aside.start() if aside else len(text)
    figures = [span for span in clause.figures if move.start() <= span.start < stop]
    negated = is_negated(move)
    if negated and figures:  # "não cortou 50 pb" denies the size, not the cut
        return False
    if name in _DIRECTIONS and (_DIRECTIONS[name] == (change > 0) - (change < 0)) == negated:
        return True
    return any(_is_not_decided(figure, text[:start], text, facts) for start, _, figure in figures)


def _is_not_decided(figure: Figure, before: str, clause: str, facts: MeetingFacts) -> bool:
    one_step = not says("cumulative", clause)
    if figure.unit == "pp":
        return one_step and float(figure.size * 100) != abs(facts.change_bp or 0)
    if figure.unit != "percent":
        return False
    if _FORMER_LEVEL.search(before) and _NEW_LEVEL.search(clause):
        return one_step and float(figure.size) != facts.previous
    return bool(_LEVEL.search(before)) and float(figure.size) != facts.selic


def _vote_faults(clause: Reading, facts: MeetingFacts) -> Iterator[Fault]:
    vote, text = facts.vote, clause.text
    if vote is None or says("comparison", text.replace("contra", "")):
        return
    tally = "was unanimous" if vote.unanimous else f"was {vote.votes_for} to {vote.votes_against}"
    truth = Fault("vote", f"the vote at meeting {facts.meeting} {tally}")
    # The Committee may agree "unanimemente" on an assessment while its vote is split.
    if says("decision", text) and not says("unanimous_opinion", text):
        yield from (
            truth for m in cue("unanimous").finditer(text) if is_negated(m) == vote.unanimous
        )
    yield from (truth for m in cue("divided").finditer(text) if is_negated(m) != vote.unanimous)
    for found in _TALLY.finditer(text):
        counts = int(found[1]), int(found[2])
        is_vote = says("decision", text) or says("vote", text) or found[0] == text.strip(" .")
        if is_vote and vote.votes_for and counts != (vote.votes_for, vote.votes_against):
            yield truth
    if any(_misplaces_voters(read(part), facts, vote) for part in _SIDES.split(text)):
        yield Fault("vote", f"a member is put on the wrong side of meeting {facts.meeting}'s vote")


def _misplaces_voters(part: Reading, facts: MeetingFacts, vote: Vote) -> bool:
    """Whether words about one side of a split vote give the other side's names or number."""
    if vote.dissent is None or says("negation", part.text):
        return False
    figures = [span.value for span in part.figures]
    for_decision = any(_is_choice(f, facts.selic, facts.change_bp) for f in figures)
    for_other = any(_is_choice(f, vote.dissent.rate, vote.dissent.change_bp) for f in figures)
    dissenting = for_other or (says("divided", part.text) and not _TALLY.search(part.text))
    winning = for_decision or says("majority", part.text)
    if says("dissent", part.text) and not winning:
        dissenting = True
    if dissenting == winning:
        return says("majority", part.text) and for_other and not for_decision
    ours, theirs = (vote.majority, vote.dissent.names)[:: 1 if winning else -1]
    if (_name_parts(theirs) - _name_parts(ours)) & set(re.findall(r"\w+", part.text)):
        return True
    voters = _VOTERS.search(part.text)
    size = vote.votes_for if winning else vote.votes_against
    return voters is not None and size is not None and int(voters[1]) != size


def _is_choice(figure: Figure, rate: float | None, change_bp: float | None) -> bool:
    if figure.unit == "percent":
        return float(figure.size) == rate
    basis_points = figure.size * 100 if figure.unit == "pp" else figure.size
    return bool(change_bp) and float(basis_points) == abs(change_bp or 0)


def _name_parts(names: tuple[str, ...]) -> set[str]:
    parts = {part for name in names for part in plain(name).split() if len(part) > 3}
    return {part for part in parts if not says("not_a_name", part)}


def _unsourced_votes(setting: Setting) -> Iterator[Fault]:
    """Silence is not unanimity, and a voter must be somebody whom the evidence names."""
    text = setting.reading.text
    if not (says("vote", text) or says("dissent", text)):
        return
    votes = [setting.corpus.facts(meeting).vote for meeting in setting.about()]
    evidence = " ".join(context.text for context in setting.contexts)
    affirmed = any(not is_negated(match) for match in cue("unanimous").finditer(text))
    on_record = any(votes) and says("decision", text)
    if affirmed and not on_record and not says("unanimous", evidence) and "todos" not in evidence:
        yield Fault("vote", "its sources don't say that it was unanimous")
    if re.search(r"\b(?:vot(?:ou|aram|ed)|dissented|divergi\w+|vencidos?)\b", text):
        voters = [(*v.majority, *(v.dissent.names if v.dissent else ())) for v in votes if v]
        known = set(re.findall(r"\w+", evidence)).union(*map(_name_parts, voters))
        for name in _PROPER_NAME.findall(setting.claim.text):
            if plain(name) not in known and not says("not_a_name", plain(name)):
                yield Fault("vote", f"its sources don't name {name}")
