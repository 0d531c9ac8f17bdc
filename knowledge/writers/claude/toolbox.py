"""Carrying out Claude's tool calls: validation, the named meetings' limit, and caps."""

from anthropic.types import ToolResultBlockParam, ToolUseBlock
from pydantic import ValidationError

from knowledge.errors import BadInputError
from knowledge.facts.corpus import Corpus
from knowledge.index.generation import Generation
from knowledge.queries.execution import meetings_in
from knowledge.queries.fields import OF_A_MEETING
from knowledge.queries.model import Query, Scope
from knowledge.questions.asks import ASKS, Ask, Part, Question, Search
from knowledge.replies.queries import correction
from knowledge.tracing import record, stage
from knowledge.writers.claude.comparison import FigureComparison, compared
from knowledge.writers.claude.draft import ClaudeDraft
from knowledge.writers.claude.evidence import Gathered
from knowledge.writers.claude.meter import Consumption
from knowledge.writers.claude.prompts import prompt
from knowledge.writers.claude.tools import TOOLS
from knowledge.writers.extractive import write_part

MOST_TOOL_CALLS = 16
MOST_SENTENCES = 12
_MOST_COMPLAINTS = 4


class Toolbox:
    """For one question, which holds only the parts that are Claude's."""

    def __init__(self, question: Question, generation: Generation, tally: Consumption) -> None:
        self.question = question
        self.generation = generation
        self.names = list(TOOLS)
        self.evidence = Gathered(generation, question.language)
        self.limit = _named_meetings(question, generation.corpus)
        self.draft: ClaudeDraft | None = None
        self._tally = tally

    def run(self, call: ToolUseBlock) -> ToolResultBlockParam:
        result = ToolResultBlockParam(type="tool_result", tool_use_id=call.id)
        name = call.name if call.name in self.names else "unknown"
        with stage("tool", tool=name, arguments_text=call.input):
            try:
                content = self._dispatch(call)
            except (BadInputError, ValidationError) as error:
                record(outcome="refused", complaint_text=_complaint(error))
                self._tally.repaired = True
                return {**result, "is_error": True, "content": _complaint(error)}
            record(outcome="ok")
        return {**result, "content": content}

    def _dispatch(self, call: ToolUseBlock) -> str:
        if call.name not in self.names:
            raise BadInputError(f"The tools are: {', '.join(self.names)}.")
        arguments = {**call.input, "kind": call.name}
        if TOOLS[call.name] is ClaudeDraft:
            self.draft = self._postable(ClaudeDraft.model_validate(arguments))
            return "Posted."
        if self._tally.tool_calls >= MOST_TOOL_CALLS:
            self._tally.hit_cap = True
            raise BadInputError(prompt("last_turn"))
        self._tally.tool_calls += 1
        if TOOLS[call.name] is FigureComparison:
            comparison = FigureComparison.model_validate(arguments)
            return self.evidence.add_result(compared(comparison, self.evidence.results))
        ask = self._within_limit(*ASKS.validate_python([arguments]))
        if isinstance(ask, Search) and not is_corrected(ask, self.generation.corpus):
            return self.evidence.search(ask)
        return self.evidence.add_result(write_part(Part("", ask), self.question, self.generation))

    def _postable(self, draft: ClaudeDraft) -> ClaudeDraft:
        if not (draft.parts or draft.declined):
            raise BadInputError("Give parts, or decline.")
        if unknown := [id_ for id_ in draft.ids if id_ not in self.evidence]:
            raise BadInputError(f"You were shown no {', '.join(unknown)}.")
        if sum(id_ in self.evidence.sentences for id_ in draft.ids) > MOST_SENTENCES:
            raise BadInputError(f"At most {MOST_SENTENCES} sentences can be posted.")
        if draft.guess and not meetings_in(draft.guess.scope, self.generation.corpus):
            raise BadInputError("The guess's scope holds no meeting.")
        return draft

    def _within_limit(self, ask: Ask) -> Ask:
        """Text comes from the named meetings or, by a shift, from those next to them.

        A query need only cover one of them, as a rank or a comparison takes in others.
        """
        if not self.limit or (isinstance(ask, Query) and ask.table not in OF_A_MEETING):
            return ask
        if ask.scope.is_open and not isinstance(ask, Query):
            return ask.model_copy(update={"scope": Scope(meetings=tuple(sorted(self.limit)))})
        corpus = self.generation.corpus
        asked = set(meetings_in(ask.scope, corpus))
        if abs(ask.scope.shift) == 1 and not asked <= self.limit:
            asked = {meeting - ask.scope.shift for meeting in asked}
        if asked <= self.limit or (isinstance(ask, Query) and asked & self.limit):
            return ask
        raise BadInputError(prompt("out_of_scope"))


def is_corrected(ask: Search, corpus: Corpus) -> bool:
    """Whether it takes for granted a decision that was not made, which code puts right."""
    held = [m for m in meetings_in(ask.scope, corpus) if m in corpus.meetings]
    return bool(ask.premises and held and correction(ask.premises, held[-1], corpus, "pt"))


def _named_meetings(question: Question, corpus: Corpus) -> frozenset[int]:
    """Empty unless each part names its meetings by number or date.

    A condition may be misread, and "a última" may be the last before some event.
    """
    scopes = [part.ask.scope for part in question.parts]
    named = all(part.basis == "named" and not part.from_latest for part in question.parts)
    if not named or any(scope.of or scope.is_open for scope in scopes):
        return frozenset()
    return frozenset(meeting for scope in scopes for meeting in meetings_in(scope, corpus))


def _complaint(error: BadInputError | ValidationError) -> str:
    if isinstance(error, BadInputError):
        return str(error)
    problems = [
        f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
        for problem in error.errors()[:_MOST_COMPLAINTS]
    ]
    return "\n".join(problems)
