"""The geometry of a chart. Places are percentages of its area, so it fits any screen."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from knowledge.replies.wording import Wording
from knowledge.reply import Chart

_TICKS = 5
_FINEST_STEP = 0.05
_MOST_LABELS = 6
_CHARS_ACROSS = 38  # a chart on a phone


class Tick(NamedTuple):
    at: float
    label: str


class PlotLine(NamedTuple):
    style: str
    points: Sequence[tuple[float, float]]


class Dot(NamedTuple):
    style: str
    x: float
    y: float
    title: str


class Bar(NamedTuple):
    style: str
    x: float  # its middle
    width: float
    ends: tuple[float, float]
    title: str
    label: str = ""


@dataclass
class Plot:
    title: str
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]
    legend: dict[str, str]  # names by style
    traces: list[PlotLine] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)
    bars: list[Bar] = field(default_factory=list)

    @property
    def crowded(self) -> bool:
        return sum(len(tick.label) + 2 for tick in self.x_ticks) > _CHARS_ACROSS


class Scale:
    """A vertical axis between round numbers that enclose the values."""

    def __init__(self, values: Sequence[float]) -> None:
        low, high = min(values, default=0), max(values, default=0)
        rough = max((high - low) / _TICKS, _FINEST_STEP)
        power = 10.0 ** math.floor(math.log10(rough))
        self._step = next(m * power for m in (1, 2, 2.5, 5, 10) if m * power >= rough)
        self._first = math.floor(low / self._step)
        self._last = max(math.ceil(high / self._step), self._first + 1)

    def __call__(self, value: float) -> float:
        return 100 * (self._last - value / self._step) / (self._last - self._first)

    def ticks(self, say: Wording) -> list[Tick]:
        values = (step * self._step for step in range(self._first, self._last + 1))
        return [Tick(self(value), say.exact(value, at_least=0)) for value in values]


def fitting_ticks(ticks: Iterable[Tick]) -> list[Tick]:
    """The last, and so many others that every second one fits across a phone."""
    every = list(ticks)
    longest = max((len(tick.label) for tick in every), default=0)
    fitting = min(_MOST_LABELS, 2 * max(1, _CHARS_ACROSS // (longest + 2)))
    return every[:: -(math.ceil(len(every) / fitting) or 1)][::-1]


def plot_chart(chart: Chart, say: Wording) -> Plot:
    """A reply's chart."""
    values = [value for series in chart.series for value in series.values]
    scale = Scale([*values, 0] if chart.shape == "bar" else values)
    decimals = 0 if all(value.is_integer() for value in values) else 1
    slot = 100 / max(1, len(chart.categories))
    ticks = [Tick((index + 0.5) * slot, name) for index, name in enumerate(chart.categories)]
    plot = Plot(chart.title, fitting_ticks(ticks), scale.ticks(say), {})
    width = 0.6 * slot / max(1, len(chart.series))
    for index, series in enumerate(chart.series):
        style = f"series{index % 3}"
        plot.legend[style] = series.name
        shift = (index - (len(chart.series) - 1) / 2) * width
        points = []
        for (x, category), value in zip(ticks, series.values, strict=True):
            figure = say.exact(value, at_least=decimals)
            title = f"{category} · {series.name}: {figure}"
            if chart.shape == "bar":
                label = figure if len(ticks) <= _MOST_LABELS else ""
                plot.bars.append(
                    Bar(style, x + shift, width, (scale(0), scale(value)), title, label)
                )
            else:
                plot.dots.append(Dot(style, x, scale(value), title))
                points.append((x, scale(value)))
        plot.traces += [PlotLine(style, points)] if points else []
    return plot
