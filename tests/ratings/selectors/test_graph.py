import random

from ratings.models import RatingChange
from ratings.selectors.graph import build_rating_graph


def test_build_rating_graph_fits_points_between_grid_lines():
    rng = random.Random(0)
    for max_delta in (1, 40, 300, 5000):
        ratings = [1500 + rng.randrange(-max_delta, max_delta) for _ in range(9)]
        changes = [RatingChange(old_rating=1500, new_rating=rating) for rating in ratings]
        graph = build_rating_graph(changes)
        assert 2 <= len(graph.grid_lines) <= 6
        y_percents = [float(point.y.removesuffix("%")) for point in graph.points[1:]]
        assert all(0 <= y_percent <= 100 for y_percent in y_percents)
        assert y_percents.index(min(y_percents)) == ratings.index(max(ratings))
