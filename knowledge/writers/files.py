"""A message's questions for the desk's files. They are taken out before anything else reads it, so
the files reach no fact, count or model.
"""

from collections.abc import Callable

from knowledge.index.generation import Generation
from knowledge.library.library import Library
from knowledge.questions.files import read_message, subject_of
from knowledge.replies.files import describe_files, offering_files
from knowledge.reply import Reply, Thread
from knowledge.tracing import record


def answer_with_files(
    text: str,
    thread: Thread,
    library: Library | None,
    generation: Generation,
    from_copom: Callable[[str, Thread], Reply],
) -> Reply:
    """`library` is None where it may not answer."""
    ask, rest = read_message(text, thread, library.files if library else [])
    public = thread.model_copy(update={"files": (), "files_ask": None})
    if ask is None:
        reply = from_copom(text, public)
        is_worth_offering = library and library.files and reply.status == "abstained"
        subject = (
            subject_of(text) if is_worth_offering and " " in text.strip() else ""
        )  # not "ajuda"
        return offering_files(reply, subject) if subject else reply
    found = describe_files(library, generation.encoders, ask)
    first = (
        from_copom(rest, public) if rest else Reply(status="abstained", blocks=(), thread=public)
    )
    record(intent="files")
    return first.followed_by(*found.blocks).changed(
        status="answered" if "answered" in (first.status, found.status) else "abstained",
        language=found.language,
        understood="; ".join(filter(None, [first.understood, found.understood])),
        unanswered=(*first.unanswered, *([ask.named] if found.status == "abstained" else [])),
        suggestions=(),
        thread=first.thread.model_copy(update={"files": found.thread.files, "files_ask": ask}),
        generation=generation.id,
    )
