"""The data of the bar charts that grading/chart_bars.jinja renders."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grading.selectors.coursework import CourseworkRow

HISTOGRAM_BIN_COUNT = 10


class Bar(NamedTuple):
    label: str
    text: str
    height: str  # an SVG length


def build_percent_chart(percents: Iterable[tuple[str, float | None]]) -> list[Bar]:
    """`percents` are pairs of a label and a percentage. None has no bar."""
    return [
        Bar(label, f"{percent:.0f}", f"{min(100, percent):.0f}%")
        for label, percent in percents
        if percent is not None
    ]


def build_grade_chart(rows: Sequence[CourseworkRow]) -> list[Bar]:
    return build_percent_chart((row.activity.title, row.grade.percent) for row in rows if row.grade)


def build_histogram(percents: Iterable[float | None]) -> list[Bar]:
    counts = [0] * HISTOGRAM_BIN_COUNT
    for percent in percents:
        if percent is not None:
            counts[min(HISTOGRAM_BIN_COUNT - 1, int(percent * HISTOGRAM_BIN_COUNT / 100))] += 1
    if not (max_count := max(counts)):
        return []
    return [
        Bar(f"{100 * index // HISTOGRAM_BIN_COUNT}+", str(count), f"{count / max_count:.0%}")
        for index, count in enumerate(counts)
    ]
