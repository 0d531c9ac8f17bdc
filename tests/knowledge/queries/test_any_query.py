"""Whatever a program or a model sends is refused with a cause, or told as its results say."""

import random

import pytest
from pydantic import ValidationError

from evals.checks import shows
from knowledge.errors import BadInputError
from knowledge.queries.execution import execute
from knowledge.queries.fields import TABLES, fields_of
from knowledge.queries.model import Query
from knowledge.replies.queries import describe_query

MEASURES = "list list list count exists every sum mean change streak duration record"
ORDERS = ["first", "last", "highest", "lowest", "largest", "smallest"]
PHRASES = ["bastante prolongado", "labor market", "inflação", "zzz", "soft landing", "?"]
# A signed step tells the direction, a tally the unanimity, and a row's name its month or date.
TOLD_OTHERWISE = {"direction", "wanted_direction", "unanimous", "month", "date"}


class Inventor(random.Random):
    def __init__(self, corpus, seed):
        super().__init__(seed)
        self.corpus, self.days = corpus, corpus.calendar.days

    def query(self, depth=0):
        table = self.choice(["meetings", "meetings", *TABLES])
        fields = list(fields_of(table).values())
        own = [field for field in fields if table in field.groups] or fields
        required = [field for field in own if field.name in ("phrase", "indicator")]

        def some(*counts):
            return [self.choice(self.choice([own, fields])) for _ in range(self.choice(counts))]

        if table == "mentions" and self.random() < 0.5:  # as a question about wording has it
            state = {"field": self.choice(["used", "used", "entered", "left"]), "value": True}
            return {
                "table": table,
                "scope": self.scope(depth),
                "where": [{"field": "phrase", "value": self.choice(PHRASES)}, state],
                "measure": self.choice(["list", "count", "exists"]),
                "pick": self.choice([None, self.pick() | {"order": self.choice(ORDERS[:2])}]),
            }
        return {
            "table": table,
            "scope": self.scope(depth),
            "where": [
                *({"field": field.name, "value": self.value(field)} for field in required),
                *(self.condition(field, fields) for field in some(0, 0, 1, 1, 2)),
            ],
            "fields": [field.name for field in some(0, 1, 1, 1, 2)],
            "measure": self.choice(MEASURES.split()),
            "group_by": next((field.name for field in some(0, 0, 0, 1)), None),
            "pick": self.pick() if self.random() < 0.35 else None,
        }

    def pick(self):
        nth, take = self.choices([1, 1, 1, 2, 40], k=2)
        return {"order": self.choice(ORDERS), "nth": nth, "take": take}

    def scope(self, depth):
        meetings = list(self.days)[-40:]
        since, until = sorted(self.days[meeting] for meeting in self.choices(meetings, k=2))
        scopes = [
            {"since": since},
            {"since": since, "until": until},
            {"meetings": [self.choice(meetings)]},
            {"meetings": self.sample(meetings, 3), "shift": self.choice([0, 1, -1, 50])},
        ]
        if not depth and self.random() < 0.1:
            return {"of": self.query(depth + 1), "shift": self.choice([0, 1])}
        return self.choice(scopes)

    def condition(self, field, fields):
        signs = ["=", "=", "!=", *(["<", ">=", ">"] if field.is_quantity else [])]
        condition = {"field": field.name, "op": self.choice(signs)}
        if self.random() < 0.1:
            return condition | {
                "other": self.choice([f.name for f in fields if f.unit == field.unit])
            }
        values = [self.value(field), self.value(field)]
        return condition | {"value": self.choice([values[0], values[0], values])}

    def value(self, field):
        meeting = self.choice(self.corpus.meetings[-30:])
        day, names = self.days[meeting], [member.short for member in self.corpus.roster.members]
        by_unit = {
            "flag": [True, False],
            "choice": list(field.values),
            "date": [day.isoformat()],
            "year": [day.year],
            "month": [day.month, 12],
            "meeting": [meeting],
            "period": [str(day.year), f"{day.year + 1}Q1", "12m", f"R5/{day.year}", "Q"],
            "member": [*names[-9:], "Ninguém"],
            "members": names[-9:],
            "text": PHRASES,
        }
        return self.choice(by_unit.get(field.unit, [0, 0, 1, 25, -50, 3.5, 9.25, 1e8]))


def faults(asked, corpus):
    try:
        query = Query.model_validate(asked)
        replies = [
            describe_query(query, corpus, "pt"),
            describe_query(query, corpus, "en", whole=True),
        ]
    except (ValidationError, BadInputError):
        return None
    portuguese, english = replies
    assert portuguese.status == english.status
    assert [r.meetings for r in portuguese.results] == [r.meetings for r in english.results]
    assert all(reply.understood and reply.to_json() for reply in replies)
    if english.status == "abstained":
        return []
    assert english.results or len(execute(query, corpus).scope) == 1  # a meeting's whole card
    if TOLD_OTHERWISE.intersection([*query.fields, query.group_by]):
        return []
    told = [(portuguese, portuguese.results[:1]), (english, english.results)]
    return [
        (result, reply.text)
        for reply, results in told
        for result in results
        if not (shows(reply.text, result, leading=False) or str(result.value) in reply.text)
    ]


@pytest.mark.parametrize(("source", "count"), [("sample", 700), ("real", 100)])
def test_any_query_is_refused_or_told(request, source, count):
    corpus, told = request.getfixturevalue(f"{source}_corpus"), 0
    for seed in range(count):
        asked = Inventor(corpus, seed).query()
        found = faults(asked, corpus)
        assert not found, asked
        told += found is not None
    assert told > count / 3
