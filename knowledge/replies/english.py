"""The Banco Central's own English, in place of the Portuguese that an English reply quotes."""

from collections.abc import Iterator

from knowledge.facts.corpus import Corpus
from knowledge.replies.citations import locate
from knowledge.replies.wording import messages
from knowledge.reply import DOCUMENT_KINDS, Block, Citation, Line, Quote, Reply, Run, note


def in_english(reply: Reply, corpus: Corpus) -> Reply:
    """Links and each citation's `quote` stay the Portuguese, which governs."""
    if reply.language != "en":
        return reply
    sources = {cited: _with_translation(cited, corpus) for cited in reply.citations}
    blocks = [
        block.model_copy(update={"citations": tuple(sources[c] for c in block.citations)})
        for block in reply.blocks
    ]
    footer = len(blocks)
    while footer and isinstance(last := blocks[footer - 1], Line) and last.kind == "note":
        footer -= 1
    body = [shown for block in blocks[:footer] for shown in _shown(block)]
    return reply.changed(blocks=(*body, *_notice(blocks), *blocks[footer:]))


def _with_translation(citation: Citation, corpus: Corpus) -> Citation:
    is_ata = citation.document == "ata"
    ata = corpus.document("ata", citation.meeting) if is_ata and citation.meeting else None
    passage = locate(ata, citation) if ata else None
    if passage is None or passage.text != citation.quote:
        return citation
    return citation.model_copy(update={"translation": corpus.english(passage)})


def _shown(block: Block) -> Iterator[Block]:
    """No marks or cuts can be carried over, so such a quote stays, with the whole English below."""
    source = _source(block) if isinstance(block, Quote) else None
    if not (isinstance(block, Quote) and source and source.translation):
        yield block
    elif _is_verbatim(block, source):
        yield block.model_copy(update={"runs": (Run(text=source.translation),)})
    else:
        yield block
        yield note(
            messages("translation")["in_full"].format(text=source.translation), citing=[source]
        )


def _source(quote: Quote) -> Citation | None:
    """The Copom's passage that a quote is; of a redline's two, the later."""
    cited = [citation for citation in quote.citations if citation.document in DOCUMENT_KINDS]
    return max(cited, key=lambda c: (_is_verbatim(quote, c), c.meeting or 0), default=None)


def _is_verbatim(quote: Quote, source: Citation) -> bool:
    """A sentence that is all new, or all dropped, counts as marked: its style says which."""
    unmarked = all(run.style in ("plain", "bold") for run in quote.runs)
    return unmarked and "".join(run.text for run in quote.runs) == source.quote


def _notice(blocks: list[Block]) -> Iterator[Line]:
    sources = filter(None, (_source(block) for block in blocks if isinstance(block, Quote)))
    kinds = {"official" if source.translation else "portuguese" for source in sources}
    if kinds:
        yield note(" ".join(messages("translation")[kind] for kind in sorted(kinds)))
