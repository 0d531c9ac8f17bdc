"""Passages of the desk's own files, marked so that nobody takes them for the Copom's."""

from knowledge.index.encoders import Encoders
from knowledge.library.library import SAMPLE, Library
from knowledge.library.search import Quoted, search_files
from knowledge.library.titles import files_named
from knowledge.replies.composing import abstained
from knowledge.replies.wording import Wording
from knowledge.reply import Citation, FilesAsk, Reply, Suggestion, Thread, bold, line, note, quote
from knowledge.tracing import keep_private, stage

_MOST_NAMED = 3
_OTHER_OFFERS = 2


def describe_files(library: Library | None, encoders: Encoders, ask: FilesAsk) -> Reply:
    """`library` is None where it may not answer. The thread holds the files that it names."""
    keep_private()
    language, named, say = ask.language, ask.named, Wording("library", ask.language)
    if library is None or library.folder is None:
        return abstained(language, say("closed"))
    library.ensure_read()
    files = [file for file in files_named(named, library.files) if library.still_has(file)]
    with stage("search"):
        hits = search_files(library, encoders, ask.subject, files, language)
    if hits:
        blocks = (
            line(bold(say("found" if ask.subject else "opening"))),
            *(quote(_cited(hit, say)) for hit in hits),
        )
        reply = Reply(blocks=blocks, language=language)
    else:
        why = "no_such_file" if not files else "nothing" if ask.subject else "no_subject"
        reply = abstained(language, say(why, named=named))
        if skipped := len(library.listed) - len(library.files):
            reply = reply.followed_by(note(say("skipped", count=skipped)))
    shown = files if len(files) <= _MOST_NAMED else []
    where = say.listed(file.name for file in shown) or say("several", count=len(files))
    ids = {file.id for file in (*shown, *(hit.file for hit in hits))}
    understood = f"{say('understood')} ({where})"
    if library.folder == SAMPLE:
        reply = reply.followed_by(note(bold(Wording("answers", language)("invented"))))
    return reply.followed_by(note(understood)).changed(
        understood=understood, thread=Thread(files=tuple(sorted(ids)))
    )


def offering_files(reply: Reply, subject: str) -> Reply:
    """It doesn't search them yet, as that would slow a question about the Copom."""
    say = Wording("library", reply.language)
    offer = Suggestion(label=say("offer"), question=say("offered", subject=subject))
    *said, footer = reply.blocks
    return reply.changed(
        blocks=(*said, note(say("offer_note")), footer),
        suggestions=(*reply.suggestions[:_OTHER_OFFERS], offer),
    )


def _cited(hit: Quoted, say: Wording) -> Citation:
    excerpt, name = hit.excerpt, hit.file.name
    row = [say("row", row=excerpt.row)] if excerpt.row else []
    # In a file with pages, a heading is only a guess.
    section = "" if excerpt.page else excerpt.heading
    place = [f"p. {excerpt.page}"] if excerpt.page else row
    return Citation(
        document="file",
        meeting=None,
        file=name,
        page=excerpt.page,
        section=section,
        quote=hit.quote,
        url="",
        label=" · ".join(filter(None, [say("label"), name, *place, section])),
        tag=" ".join([name, *place]),
    )
