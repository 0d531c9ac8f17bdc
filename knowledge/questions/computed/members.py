"""The words of a question about members: who voted how, with whom and against whom."""

from itertools import product

from knowledge.questions.computed.draft import Draft, one_or_many
from knowledge.questions.words.kinds import FRAME, RANKING
from knowledge.questions.words.tokens import NOTHING, Token, use


def read_votes(draft: Draft) -> None:
    clause = draft.clause
    asks_who = clause.has("who", "members", "group:member")
    _read_members(draft, clause.all("member"), asks_who=asks_who)
    asks_how = clause.has("how") or (clause.has("vote") and clause.has("what"))
    if (clause.take("field:tally", "evolve") or asks_how) and not asks_who:
        draft.ask("side", "wanted")
    for token, member in product(clause.all("as_director"), draft.on("member")):
        draft.require(token, "president", "!=", member.value)
    if asks_who and not draft.on("member"):
        is_many = draft.is_range or clause.has("ever", *RANKING) or draft.on("president", "allies")
        if is_many and not draft.is_one_meeting:
            draft.group_by = "member"
        elif not clause.has("count"):
            draft.ask("member")
    is_of_one = bool(draft.context.followed) and clause.has("how")
    draft.is_history |= bool(draft.on("member", "allies")) and not is_of_one
    use(*(token for token in clause.all("between") if clause.after(token).is_a("side")))
    if clause.only("members", "now", "who", *FRAME):
        clause.take("now")  # "os membros atuais"
    clause.take("members", "attend", "who", "vote")


def _read_members(draft: Draft, members: list[Token], *, asks_who: bool) -> None:
    clause = draft.clause
    if len(members) == 2 and members[1].tied("com") and not clause.has("same", "apart"):
        clause.imply("same")  # "votou com"
    if (
        len(members) == 2
        and clause.has("both", "while_both")
        and not clause.has("same", "apart", "side")
    ):
        draft.require(members[0], "member", "=", members[0].value)
        draft.require(members[1], "peers", "=", members[1].value)
        clause.take("both", "while_both", "how")
    elif len(members) == 2 and clause.has("same", "apart"):
        relation = clause.take("same", "apart")[0]
        is_apart = relation.is_a("apart") == (draft.signed("=", relation) == "=")
        draft.require(members[0], "member", "=", members[0].value)
        draft.require(members[1], "peers", "=", members[1].value)
        draft.require(relation, "opponents" if is_apart else "allies", "=", members[1].value)
        clause.take("while_both", "both", "versus")
    elif (
        members
        and asks_who
        and (clause.has("same") or any(t.tied("com") for t in clause.all("who", "member")))
    ):
        others = (
            t for t in clause.all("most") if draft.is_one_meeting or clause.after(t).is_a("same")
        )
        use(*clause.all("same"), *others)  # "quem mais votou com ele?"
        draft.require(members[0], "allies", "=", members[0].value)
        if not draft.is_one_meeting:
            draft.require(NOTHING, "side", "=", "minority")
    elif (
        len(members) == 1
        and asks_who
        and clause.before(members[0]).is_a("side:minority", "versus")
        and members[0].follows()
    ):
        use(clause.before(members[0]))  # "quem votou contra ela?"
        draft.require(members[0], "opponents", "=", members[0].value)
    elif members and all(token.tied("e", ",") for token in members[1:]):
        draft.require(members[0], "member", "=", one_or_many([t.value for t in use(*members)]))
        if members[1:] and clause.has("count"):
            draft.group_by = "member"
        use(*(t for t in clause.all("office") if t.tied("de", "em")))  # "no mandato dela"
