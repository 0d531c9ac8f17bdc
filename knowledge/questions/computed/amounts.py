"""A number in a question as a condition: which field it is of, in what unit, and how compared."""

from knowledge.queries.execution import meetings_in
from knowledge.queries.fields import declared
from knowledge.queries.model import Operator
from knowledge.questions.computed.draft import Draft
from knowledge.questions.words.kinds import AGAINST_FOCUS, COMPARING, MOVES
from knowledge.questions.words.tokens import NOTHING, Clause, Token, number_of, use, use_if

_BOUNDS: dict[str, Operator] = {"until": "<=", "since": ">=", "under": "<", "over": ">"}
_COUNTED = ("order", "longest", "times", "length", "meeting", "members", "vote", "decision", *MOVES)
_ANCHORS = ("field", "focus", *MOVES, *AGAINST_FOCUS)
_LARGEST_STEP_IN_POINTS = 3  # "corte de 0,5" is in points, and "corte de 50" in basis points
_SMALLEST_STEP_BP = 12.5
_HIGHEST_RATE = 45
_MOST_AGAINST = 4
_TWO_DIGITS = 10


def read_amounts(draft: Draft) -> None:
    for token in draft.clause.all("digits"):
        op: Operator = "<" if token.value == "1" else ">="
        draft.require(token, draft.main_field, draft.signed(op, token), _TWO_DIGITS)
        use_if(draft.clause.before(token), "still")
    for token in draft.clause.all("sign"):  # "juro real negativo"
        figure = draft.clause.before(token, "ordinal", "evolve", "ever", "last_for")
        use(*(verb for verb in draft.clause.all("evolve") if draft.clause.after(verb) is token))
        figure = figure if figure.is_a("field") else draft.clause.after(token)
        if figure.is_a("field") and declared()[figure.value].is_quantity:
            draft.require(token, figure.value, draft.signed(token.value, token), 0)
    for token in draft.clause.all("sign") if draft.table in ("projections", "series") else ():
        draft.require(token, draft.main_field, draft.signed(token.value, token), 0)  # "deflação"
    for token in draft.clause.all("number"):  # "três ou mais votos contra"
        noun = draft.clause.after(token, "or_so")
        is_lost = noun.is_a("side:minority", "unanimous:false") and not noun.links
        is_lost &= number_of(token) <= _MOST_AGAINST
        if is_lost and draft.table == "meetings" and not draft.is_one_meeting:
            op = _operator(draft, token, draft.clause.before(token))
            draft.require(use(token, noun)[0], "against", op, round(number_of(token)))
    for token in draft.clause.all("number", "points"):
        if not token.used and not _is_a_count(draft, token):
            _read_amount(draft, token)


def _is_a_count(draft: Draft, number: Token) -> bool:
    """The 8 of "das 8 decisões de 2025" adds nothing, if it is right."""
    noun = draft.clause.after(number)
    if number.value == "2" and number.text.isalpha() and noun.plural and noun.is_a("field"):
        number.used = True  # "as duas taxas"
        return True
    is_dated = noun.is_a("time") and noun.value.marked and noun.plural
    if number.tied("de") and noun.is_a("time:year") and noun.tied("de"):  # "quantas das 8 de 2021"
        number.used = number_of(number) == len(meetings_in(draft.scope, draft.context.corpus))
        return number.used
    if number.is_a("points") or not ((is_dated or noun.is_a(*_COUNTED)) and noun.follows()):
        return False
    if is_dated or noun.is_a("meeting", "decision"):
        number.used = number_of(number) == len(meetings_in(draft.scope, draft.context.corpus))
    number.used |= noun.is_a("members") and draft.is_one_meeting  # the reply names each
    return bool(number_of(number) % _SMALLEST_STEP_BP)


def _read_amount(draft: Draft, token: Token) -> None:
    clause = draft.clause
    lead = clause.before(token, "unit:brl")
    other = _companion(clause, token, is_range=lead.is_a("between"))
    numbers = [token, other] if other else [token]
    units = (*(clause.after(number) for number in numbers), clause.before(token))
    unit = next((each for each in units if each.is_a("unit") and each.follows("-")), NOTHING)
    name, scale = _quantity(draft, token, unit)
    is_a_word = token.is_a("number") and token.text.isalpha() and token.value != "0"
    if (is_a_word and unit is NOTHING) or not draft.can_have(name):
        return
    values = [_plain(number_of(number) * scale) for number in numbers]
    if other and not clause.before(other).is_a("or"):
        draft.require(token, name, ">=", min(values))
        draft.require(token, name, "<=", max(values))
        use_if(lead, "between")
    else:
        draft.require(
            token, name, _operator(draft, token, lead), tuple(values) if other else values[0]
        )
    use(*clause.through(token, numbers[-1]))


def _operator(draft: Draft, token: Token, lead: Token) -> Operator:
    clause = draft.clause
    if use_if(lead, *COMPARING, *_BOUNDS):
        use_if(clause.before(lead), "still")
        return draft.signed(_BOUNDS.get(lead.kind) or lead.value, lead)
    if token.tied("que") and use_if(lead, "order:highest", "order:lowest"):  # "mais alta que 10%"
        return ">" if lead.value == "highest" else "<"
    trailing = clause.after(token, "unit")
    return draft.signed(trailing.value if use_if(trailing, "or_so") else "=", token)


def _companion(clause: Clause, token: Token, *, is_range: bool) -> Token | None:
    """The other end of "entre 25 e 50", or the other choice of "25 ou 50"."""
    after = clause.after(token, "unit")
    if after.is_a("or"):
        return clause.after(after) if clause.after(after).is_a("number") else None
    is_span = after.tied("e") if is_range else after.tied("a") and number_of(token) % 25 == 0
    return after if after.is_a("number") and is_span else None


def _quantity(draft: Draft, token: Token, unit: Token) -> tuple[str, float]:
    """The field that an amount is of, and what brings it to that field's unit."""
    clause = draft.clause
    earlier = [t for t in clause.through(clause.tokens[0], token) if t.is_a(*_ANCHORS)]
    following = clause.after(token, "unit", "or_so", "most")
    following = NOTHING if following.tied("e", ",") else following
    anchor = (
        following if following.is_a(*_ANCHORS) and not following.links else [NOTHING, *earlier][-1]
    )
    in_bp = token.is_a("points") or unit.is_a("unit:bp")
    is_difference = in_bp or unit.is_a("unit:pp")
    anchor = next((t for t in earlier if t.is_a("field:first_step", "field:last_step")), anchor)
    if anchor.is_a("field") and not anchor.is_a("field:rate", "field:size"):
        named = declared()[anchor.value]
        if named.is_quantity:
            if named.unit == "bp":
                return named.name, 1 if in_bp or number_of(token) >= _SMALLEST_STEP_BP else 100
            is_sound = named.unit == "pp" or not is_difference
            return named.name if is_sound else "", 0.01 if in_bp else 1
    if draft.main_field != "rate" and not (in_bp or anchor.is_a(*MOVES, "field:rate")):
        return "" if is_difference else draft.main_field, 1
    is_moved = any(t.is_a(*MOVES) and t.value != "hold" for t in (*earlier, following))
    if is_difference or _looks_like_a_step(clause, token, unit, anchor, is_moved=is_moved):
        scale = 1 if in_bp or number_of(token) >= _SMALLEST_STEP_BP else 100
        return _kind_of_step(draft, token, anchor, following), scale
    if number_of(token) > _HIGHEST_RATE or not (unit.is_a("unit:%") or anchor is not NOTHING):
        return "", 1
    if draft.table == "focus":
        return "median", 1
    is_already = clause.before(token, *COMPARING).is_a("ever:once")  # "com a Selic já acima de"
    if (is_already and anchor.tied("com")) or token.tied("from") or _opens_a_change(clause, token):
        return "previous_rate", 1
    return "expected" if anchor.is_a(
        "focus"
    ) else "end_rate" if draft.table == "cycles" else "rate", 1


def _looks_like_a_step(
    clause: Clause, token: Token, unit: Token, anchor: Token, *, is_moved: bool
) -> bool:
    value, of_level = number_of(token), anchor.is_a("field:rate", "direction:hold")
    is_reached = token.tied("para", "a") or clause.before(token, *COMPARING).is_a("reach")
    is_moved &= not is_reached
    if value <= _LARGEST_STEP_IN_POINTS:
        return is_moved and (value < 2 or not of_level)
    is_round = unit is NOTHING and value >= 25 and value % _SMALLEST_STEP_BP == 0
    return is_round and (value > _HIGHEST_RATE or is_moved or not of_level)


def _kind_of_step(draft: Draft, token: Token, anchor: Token, following: Token) -> str:
    clause = draft.clause
    if anchor.is_a("focus") and clause.before(token).is_a("expect"):
        return ""  # the step that Focus expected is no field
    if anchor.is_a("focus", *AGAINST_FOCUS) or following.is_a(*COMPARING, "focus"):
        return "surprise_size"
    if _opens_a_change(clause, token) and clause.has("pace"):
        return "previous_size"
    return "wanted_size" if draft.is_wanted(anchor if anchor.is_a(*MOVES) else token) else "size"


def _opens_a_change(clause: Clause, token: Token) -> bool:
    """Whether it reads "de 50 para 25"."""
    other = clause.after(token, "unit")
    return token.tied("de", "from") and other.is_a("number") and other.tied("para", "a")


def _plain(value: float) -> float:
    return round(value) if round(value, 4) % 1 == 0 else round(value, 4)
