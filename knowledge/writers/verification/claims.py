"""The model's text, cited and uncited stretches interleaved, divided into claims."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from knowledge.documents.sentences import split_sentences
from knowledge.writers.verification.model import Claim, Segment
from knowledge.writers.verification.vocabulary import pattern, plain, visible

ABSTENTION = "[NOT_FOUND]"

_MARKUP = re.compile(r"[*`~]|__|\[[AC]\d{1,3}\b[^\[\]]{0,20}\]|" + re.escape(ABSTENTION))
_ITEM = re.compile(r"\s{0,8}(?:[-•*]|\d\d?[.)]) ")
_LONGEST_LEAD_IN = 140


def split_claims(segments: Sequence[Segment]) -> list[Claim]:
    """A sentence cites whatever any stretch of it cites. A lead-in joins the claim it leads to."""
    texts = [visible(segment.text) for segment in segments]
    whole = "".join(texts)
    ends = list(accumulate(map(len, texts)))
    claims: list[Claim] = []
    for start, end, bullet in _sentences(whole):
        excerpts = (
            excerpt
            for segment, text, stop in zip(segments, texts, ends, strict=True)
            if re.search(r"\w", whole[max(start, stop - len(text)) : min(end, stop)])
            for excerpt in segment.excerpts
        )
        words = " ".join(_MARKUP.sub("", whole[start:end]).split()).lstrip("#> ")
        claim = Claim(words.replace(" .", "."), tuple(dict.fromkeys(excerpts)), bullet)
        if claims and _leads_in(claims[-1]):
            lead = claims.pop().text
            claim = Claim(f"{lead} {claim.text}", claim.excerpts)
        if re.search(r"\w", claim.text):
            claims.append(claim)
    return claims


def _leads_in(claim: Claim) -> bool:
    if claim.excerpts or len(claim.text) > _LONGEST_LEAD_IN:
        return False
    return claim.text.endswith(":") or bool(pattern("{yes_or_no}[.!]").fullmatch(plain(claim.text)))


def _sentences(text: str) -> Iterator[tuple[int, int, bool]]:
    """Each sentence's span, and whether it opens a list item. None ends inside a quotation."""
    for line in re.finditer(r"[^\n]+", text):
        item = _ITEM.match(line[0])
        opening = start = end = line.start() + (item.end() if item else 0)
        for sentence in split_sentences(text[start : line.end()]):
            end += len(sentence) + 1
            if plain(text[start:end]).count('"') % 2 == 0 or end > line.end():
                yield start, end - 1, bool(item) and start == opening
                start = end
