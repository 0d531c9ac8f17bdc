"""Which period, scenario or meeting each figure of a sentence is given for."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from knowledge.writers.verification.reading import Reading, Span
from knowledge.writers.verification.vocabulary import any_word, pattern, table

T = TypeVar("T")


def labels_in(reading: Reading, dimension: str) -> list[Span[str]]:
    """Where the text names a scenario, a price index or whose figure it is."""
    text, found = reading.text, []
    for label, words in table("labels")[dimension].items():
        found += [Span(*match.span(), label) for match in any_word(words).finditer(text) if label]
        text = any_word(words).sub(lambda match: "\0" * len(match[0]), text)
    return sorted(found)


def bind(
    reading: Reading, labels: Sequence[Span[T]], *, first_list_only: bool = False
) -> list[set[T]]:
    """For each figure, the labels that it may be for: several when in doubt, none when unsaid.

    A label tied to a figure ("3,8% para 2027") is that figure's alone. The others go to the figures
    that they lead, or that they follow if the sentence gives a figure first. Lists pair in order.
    """
    text = reading.text
    figures = [Span(span.start, span.end, at) for at, span in enumerate(reading.figures)]
    bound: dict[int, set[T]] = {}
    loose = list(labels)
    shared: dict[int, set[T]] = {}
    for values in _lists(text, figures):
        for names in _lists(text, loose):
            if pattern("{tie}").fullmatch(text, values[-1].end, names[0].start):
                bound |= _paired(text, values[-len(names) :], names)
                shared |= _paired(text, values, names)
                loose = [label for label in loose if label not in names]
    unbound = [figure for figure in figures if figure.value not in bound]
    for values, names in _stretches(unbound, loose):
        bound |= _paired(text, _lists(text, values)[0] if first_list_only else values, names)
    return [bound.get(at) or shared.get(at, set()) for at in range(len(figures))]


def _stretches(
    figures: Sequence[Span[int]], labels: Sequence[Span[T]]
) -> Iterator[tuple[list[Span[int]], list[Span[T]]]]:
    """The nth run of figures that no label interrupts, with the nth such run of labels."""
    by_labels_before = groupby(figures, lambda f: sum(s.start < f.start for s in labels))
    by_figures_before = groupby(labels, lambda s: sum(f.start <= s.start for f in figures))
    for (_, values), (_, names) in zip(by_labels_before, by_figures_before, strict=False):
        yield list(values), list(names)


def _paired(
    text: str, figures: Sequence[Span[int]], labels: Sequence[Span[T]]
) -> dict[int, set[T]]:
    nearest = _lists(text, labels)[-1]
    if len(nearest) == len(figures) > 1:
        return {figure.value: {label.value} for figure, label in zip(figures, nearest, strict=True)}
    return {figure.value: {label.value for label in labels} for figure in figures}


def _lists(text: str, spans: Sequence[Span[T]]) -> list[list[Span[T]]]:
    """Spans grouped where only a comma or an "e" stands between them."""
    lists: list[list[Span[T]]] = []
    for span in spans:
        if lists and pattern("{list_joint}").fullmatch(text, lists[-1][-1].end, span.start):
            lists[-1].append(span)
        else:
            lists.append([span])
    return lists
