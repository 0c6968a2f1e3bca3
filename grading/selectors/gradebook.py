"""A course's gradebook: a row for each student and a column for each activity."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, repeat
from math import fsum
from operator import add, itemgetter, mul
from typing import NamedTuple

from django.db.models import QuerySet, Sum, Value
from django.utils import timezone

from accounts.models import User
from common.spreadsheets.writers import CellValue, OutputRows
from contests.models import Activity, ActivityProblem, Participation, ProblemScore, Standing
from contests.selectors.compile_errors import build_compile_error_filter
from courses.models import Course

STUDENT_HEADINGS = ("Student number", "Name", "Username")


class GradebookStudent(NamedTuple):
    user_id: int
    student_number: str
    name: str
    username: str


class Grade(NamedTuple):
    percent: float
    is_late: bool
    has_better_work: bool = False  # a later submission beats the override, which still counts


@dataclass
class GradebookColumn:
    """One activity's grades, by user ID. Whole-column operations keep a large course fast."""

    activity: Activity
    max_points: int
    percents: dict[int, float] = field(default_factory=dict)  # only for students with a score
    late_ids: set[int] = field(default_factory=set)
    better_work_ids: set[int] = field(default_factory=set)
    # Users who submitted only code that did not compile.
    compile_error_ids: set[int] = field(default_factory=set)
    excused_ids: set[int] = field(default_factory=set)
    # Excused students, and those without a score who can still submit. Other missing work is 0.
    uncounted_ids: set[int] = field(default_factory=set)

    @property
    def weight(self) -> float:
        return float(self.activity.weight) if self.max_points else 0

    def get_grade(self, user_id: int) -> Grade | None:
        if user_id in self.uncounted_ids:
            return None
        return Grade(
            self.percents.get(user_id, 0), user_id in self.late_ids, user_id in self.better_work_ids
        )


class Gradebook:
    """The number of queries does not depend on the number of students or activities."""

    def __init__(
        self, course: Course, *, student: User | None = None, is_for_staff: bool = False
    ) -> None:
        """With `student`, load only that student, and only released grades unless for staff."""
        self.course = course
        enrollments = course.students.filter(user=student) if student else course.students
        rows = enrollments.values_list("user", "student_number", "name", "user__username")
        self.students = list(map(GradebookStudent._make, rows))
        activities = (
            course.activities.filter(is_published=True, starts_at__lte=timezone.now())
            .only("uuid", "title", "course", "weight", "kind", "shows_verdicts", "is_finalized")
            .annotate(max_points=Sum("activity_problems__points", default=0))
            .order_by("ends_at", "pk")
        )
        includes_unreleased = student is None or is_for_staff
        self.columns = [
            GradebookColumn(activity, activity.max_points)
            for activity in activities
            if includes_unreleased or activity.is_finalized or activity.counts_as_practice
        ]
        self._columns_by_id = {column.activity.pk: column for column in self.columns}
        self._load_percents(student)
        self._load_uncounted_ids(student)
        self._load_better_work_ids()
        if student is None:
            self._load_compile_error_ids()

    def _filter_standings(self, *, has_scores: bool) -> QuerySet[Standing]:
        # Without Value, Django writes a bare `NOT is_public`, for which SQLite uses no index.
        return Standing.objects.filter(
            activity__in=self._columns_by_id,
            is_public=Value(False),
            is_official=Value(True),
            has_scores=Value(has_scores),
        )

    def _load_percents(self, student: User | None) -> None:
        standings = self._filter_standings(has_scores=True)
        if student:
            standings = standings.filter(user_id=student.pk)
        rows = standings.values_list("activity", "user_id", "points").order_by("activity_id")
        for activity_id, activity_rows in groupby(rows, itemgetter(0)):
            column = self._columns_by_id[activity_id]
            max_points = column.max_points or 1
            # `points` is in hundredths, so the quotient is a percentage.
            column.percents = {user_id: points / max_points for _, user_id, points in activity_rows}
        late_standings = standings.filter(is_late=Value(True))
        for activity_id, user_id in late_standings.values_list("activity", "user_id"):
            self._columns_by_id[activity_id].late_ids.add(user_id)

    def _load_uncounted_ids(self, student: User | None) -> None:
        participations = Participation.objects.filter(is_withdrawn=False)
        if student:
            participations = participations.filter(user=student)
        unfinalized_ids = [
            column.activity.pk for column in self.columns if not column.activity.is_finalized
        ]
        excused = participations.filter(is_excused=True, activity__in=self._columns_by_id)
        unexpired = participations.filter(
            activity__in=unfinalized_ids, closes_at__gt=timezone.now(), is_virtual=False
        )
        fields = ("activity", "user", "is_excused")
        rows = excused.values_list(*fields).union(unexpired.values_list(*fields), all=True)
        for activity_id, user_id, is_excused in rows:
            column = self._columns_by_id[activity_id]
            if is_excused:
                column.excused_ids.add(user_id)
                column.percents.pop(user_id, None)
            if user_id not in column.percents:
                column.uncounted_ids.add(user_id)

    def _load_better_work_ids(self) -> None:
        rows = ProblemScore.objects.filter(
            activity_problem__activity__in=self._columns_by_id,
            better_points__isnull=False,
            is_public=False,
        ).values_list("activity_problem__activity", "participation__user")
        for activity_id, user_id in rows:
            self._columns_by_id[activity_id].better_work_ids.add(user_id)

    def _load_compile_error_ids(self) -> None:
        standings = self._filter_standings(has_scores=False).filter(build_compile_error_filter())
        for activity_id, user_id in standings.values_list("activity", "user_id"):
            self._columns_by_id[activity_id].compile_error_ids.add(user_id)

    @cached_property
    def totals(self) -> list[float | None]:
        """Each student's weighted mean percentage, in the order of `students`."""
        user_ids = [student.user_id for student in self.students]
        weighted_sums, weight_sums = [0.0] * len(user_ids), [0.0] * len(user_ids)
        for column in self.columns:  # `map` is faster than a loop, and this runs for every cell
            weight = column.weight
            percents = map(column.percents.get, user_ids, repeat(0))
            weighted_sums = list(map(add, weighted_sums, map(mul, percents, repeat(weight))))
            weights = map(dict.fromkeys(column.uncounted_ids, 0).get, user_ids, repeat(weight))
            weight_sums = list(map(add, weight_sums, weights))
        return [
            weighted_sum / weight_sum if weight_sum else None
            for weighted_sum, weight_sum in zip(weighted_sums, weight_sums, strict=True)
        ]

    def compute_average(self, column: GradebookColumn) -> float | None:
        student_count = len(self.students) - len(column.uncounted_ids)
        return fsum(column.percents.values()) / student_count if student_count > 0 else None

    def build_export_tables(self) -> dict[str, OutputRows]:
        """Return the rows of each sheet, by its title."""
        return {"Gradebook": self._iter_activity_rows(), "Problems": self._iter_problem_rows()}

    def _iter_activity_rows(self) -> Iterator[list[CellValue]]:
        headings = (f"{column.activity} (%)" for column in self.columns)
        yield [*STUDENT_HEADINGS, *headings, "Total (%)"]
        for (user_id, *identity), total in zip(self.students, self.totals, strict=True):
            grades = (_get_export_value(column, user_id) for column in self.columns)
            yield [*identity, *grades, None if total is None else round(total, 2)]

    def _iter_problem_rows(self) -> Iterator[list[CellValue]]:
        problems = ActivityProblem.objects.filter(activity__in=self._columns_by_id).order_by(
            "activity__ends_at", "activity", "position"
        )
        rows = ProblemScore.objects.filter(
            activity_problem__in=problems, is_public=False, is_official=True
        ).values_list("participation__user", "activity_problem", "points")
        points_by_user: dict[int, dict[int, float]] = defaultdict(dict)
        for user_id, activity_problem_id, points in rows:
            points_by_user[user_id][activity_problem_id] = points / 100
        headings = (
            f"{self._columns_by_id[problem.activity_id].activity}: "
            f"{problem.label} (of {problem.points})"
            for problem in problems
        )
        yield [*STUDENT_HEADINGS, *headings]
        for user_id, *identity in self.students:
            yield [*identity, *(points_by_user[user_id].get(problem.pk) for problem in problems)]


def _get_export_value(column: GradebookColumn, user_id: int) -> CellValue:
    if grade := column.get_grade(user_id):
        return round(grade.percent, 2)
    return "excused" if user_id in column.excused_ids else None
