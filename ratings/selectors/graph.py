"""Coordinates for ratings/graph.html. They are percentages, so that text is not scaled."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ratings.models import RatingChange

MIN_GRID_STEP = 50
MAX_GRID_INTERVALS = 5


class GraphPoint(NamedTuple):
    x: str
    y: str
    change: RatingChange | None  # None for the initial rating


class RatingGraph(NamedTuple):
    points: list[GraphPoint]
    grid_lines: list[tuple[int, str]]  # rating and y

    @property
    def segments(self) -> list[tuple[GraphPoint, GraphPoint]]:
        return list(pairwise(self.points))


def build_rating_graph(changes: Sequence[RatingChange]) -> RatingGraph:
    """`changes` must be non-empty and oldest first. The points are evenly spaced."""
    ratings = [changes[0].old_rating, *(change.new_rating for change in changes)]
    step = MIN_GRID_STEP
    while max(ratings) // step - min(ratings) // step >= MAX_GRID_INTERVALS:
        step *= 2
    axis_min, axis_max = min(ratings) // step * step, (max(ratings) // step + 1) * step

    def compute_y(rating: int) -> str:
        return f"{(axis_max - rating) / (axis_max - axis_min):.2%}"

    points = [
        GraphPoint(f"{index / len(changes):.2%}", compute_y(rating), change)
        for index, (rating, change) in enumerate(zip(ratings, [None, *changes], strict=True))
    ]
    grid_lines = [(rating, compute_y(rating)) for rating in range(axis_min, axis_max + 1, step)]
    return RatingGraph(points, grid_lines)
