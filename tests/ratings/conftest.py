from tests.contests.conftest import (
    advance_time,
    course,
    make_contest,
    make_exam,
    make_homework,
    paper,
)
from tests.objective.conftest import make_paper

__all__ = [
    "advance_time",
    "course",
    "make_contest",
    "make_exam",
    "make_homework",
    "make_paper",
    "paper",
]
