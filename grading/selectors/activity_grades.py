"""One activity's grades for its staff: a row for each participant, a column for each problem."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Sum, Value

from accounts.models import User
from accounts.selectors.visible_names import build_name_expression
from common.spreadsheets.writers import CellValue
from contests.models import Activity, Participation, ProblemScore, Standing
from contests.scoring import ProblemResult
from contests.selectors.compile_errors import get_compile_error_cells
from contests.selectors.scores import RESULT_FIELDS
from courses.models import Enrollment
from grading.selectors.gradebook import STUDENT_HEADINGS


class Participant(NamedTuple):
    student_number: str
    name: str
    username: str  # as the viewer may see it
    participation_id: int

    @property
    def identity(self) -> tuple[str, str, str]:
        """The values of `STUDENT_HEADINGS`."""
        return self[:3]


class GradeCell(NamedTuple):
    result: ProblemResult | None
    is_compile_error: bool  # there is no result, since no submission compiled


class GradeRow(NamedTuple):
    participant: Participant
    participation: Participation
    cells: list[GradeCell]
    points: int  # in hundredths


class ActivityGradeSheet:
    """An activity's grades for staff, including results that are unreleased or frozen."""

    def __init__(self, activity: Activity, viewer: User) -> None:
        self.activity, self.viewer = activity, viewer
        self.activity_problems = list(activity.activity_problems.defer("starter_code"))

    def list_participants(self, search_text: str = "") -> list[Participant]:
        """Return the participants, including disqualified ones so that staff can reinstate them."""
        participations = self.activity.participations.all()
        if self.activity.course_id:
            participations = participations.filter(is_withdrawn=False)
        enrollments = Enrollment.objects.filter(course=self.activity.course_id)
        roster = {
            user_id: (student_number, name)
            for user_id, student_number, name in enrollments.values_list(
                "user", "student_number", "name"
            )
        }
        rows = participations.values_list("pk", "user", build_name_expression(self.viewer, "user"))
        participants = (
            Participant(*roster.get(user_id, ("", "")), username, participation_id)
            for participation_id, user_id, username in rows
        )
        query = search_text.strip().casefold()
        return sorted(
            participant
            for participant in participants
            if not query or query in " ".join(participant.identity).casefold()
        )

    def build_rows(self, participants: Sequence[Participant]) -> list[GradeRow]:
        participations = self.activity.participations.in_bulk(
            [participant.participation_id for participant in participants]
        )
        scores = ProblemScore.objects.filter(participation__in=participations, is_public=False)
        results_by_participation: dict[int, dict[int, ProblemResult]] = defaultdict(dict)
        for participation_id, activity_problem_id, *values in scores.values_list(
            "participation", "activity_problem", *RESULT_FIELDS
        ):
            results_by_participation[participation_id][activity_problem_id] = ProblemResult(*values)
        compile_error_cells = get_compile_error_cells(participations)
        activity_problem_ids = [activity_problem.pk for activity_problem in self.activity_problems]
        rows = []
        for participant in participants:
            participation = participations[participant.participation_id]
            results = results_by_participation[participation.pk]
            cells = [
                GradeCell(
                    results.get(pk),
                    pk not in results and (participation.pk, pk) in compile_error_cells,
                )
                for pk in activity_problem_ids
            ]
            points = sum(result.points for result in results.values())
            rows.append(GradeRow(participant, participation, cells, points))
        return rows

    def count_internal_errors(self) -> int:
        """Count the submissions with the verdict IE, which score nothing until rejudged."""
        standings = Standing.objects.filter(activity=self.activity, is_public=Value(False))
        return int(standings.aggregate(count=Sum("internal_error_count", default=0))["count"])

    def iter_export_rows(self) -> Iterator[list[CellValue]]:
        headings = (f"{problem.label} (of {problem.points})" for problem in self.activity_problems)
        yield [*STUDENT_HEADINGS, *headings, "Total"]
        for participant, participation, cells, points in self.build_rows(self.list_participants()):
            if participation.is_official:
                yield [*participant.identity, *map(_get_export_value, cells), points / 100]


def _get_export_value(cell: GradeCell) -> CellValue:
    if cell.result:
        return cell.result.points / 100
    return "compile error" if cell.is_compile_error else None
