"""The questions that usually come next, offered after an answer."""

from knowledge.facts.corpus import Corpus
from knowledge.questions.asks import Ask, Preview, Redline, Search
from knowledge.replies.wording import Wording
from knowledge.reply import Suggestion, Thread


def next_questions(
    ask: Ask, thread: Thread, corpus: Corpus, say: Wording
) -> tuple[Suggestion, ...]:
    """Each is a follow-up in the same conversation."""
    if (
        isinstance(ask, Preview)
        or not thread.meetings
        or thread.meetings[0] - 1 not in corpus.meetings
    ):
        return ()
    names = ["previous"] if ask.scope.meetings else []
    if not isinstance(ask, Redline):
        names.append("changed_subject" if isinstance(ask, Search) else "changed")
    if isinstance(ask, Search | Redline) and ask.subject:
        names.append("timeline")
    return tuple(
        Suggestion(
            label=say(f"offer_{name}"), question=say(f"next_{name}", meeting=thread.meetings[-1])
        )
        for name in names
    )
