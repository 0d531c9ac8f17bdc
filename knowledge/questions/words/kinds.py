"""Groups of the lexicon's meanings that several readers treat alike."""

from knowledge.queries.fields import declared

VALUED = tuple(name for name, field in declared().items() if field.values)
"""The fields whose values have words of their own: "direction:hike", "unanimous:true"."""

MOVES = ("direction", "move", "step")
AGAINST_FOCUS = ("surprise", "in_line", "lean")
COMPARING = ("compare", "bigger")
BOUNDS = ("since", "until", "before", "after", "between", "except")
NOUNS = ("meeting", "document", "copom", "decision")
VOTING = ("vote", "side", "attend", "absent", "same", "apart")
STRANGE = ("unknown", "subject")
PROSE = ("why", "guidance", "reading", "prose", "summary", "paragraph")
ROWS = ("meeting", "decision", "cycle", "unanimous", "side", *MOVES, *AGAINST_FOCUS)
RANKING = ("order", "longest", "most")

ASKING = (
    *("what", "when", "where", "how", "how_much", "who"),
    *("count", "list", "duration", "since_when"),
)
OPENERS = (*ASKING, "why", "whether")
ACROSS = (*RANKING, "count", "streak", "mean", "total", "list", "series", "ordinal", "group")
"""They make sense only of several meetings."""

DECISIONS = (
    *(*MOVES, *AGAINST_FOCUS, "unanimous", "side", "vote", "attend", "score", "pace"),
    *("member", "governor", "office", "cycle", "phase", "time:cycle"),
)
"""They are about what the Copom did, which only the tables can count."""

TOPICS = (
    *DECISIONS,
    *(name for name in VALUED if name != "document"),
    *("field", "focus", "expect", "decision", "calendar", "breach", "ahead", "points", "digits"),
)
"""A table may answer a question that has one."""

FRAME = (
    *("meeting", "copom", "decision", "what", "when", "date", "where", "how", "how_much", "ever"),
    *("times", "list", "all", "each", "whether", "or_not", "follow", "request", "unit", "step"),
    *("restrict", "literally", "last_for", "over", "onwards"),
)
"""What any question may be put with. Nothing is lost if no reader uses them."""

COMPUTING = ("count", "order", "longest", "streak", "mean", "group", "total")
TABULATED = (
    *("field:projection", "field:fx", "field:rate", "field:real_rate", "field:tally"),
    *("at_horizon", "focus"),
)
"""Figures that a table has, so that no sentence need be searched for."""
