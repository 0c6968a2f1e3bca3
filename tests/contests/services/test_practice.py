from django.contrib.admin.models import LogEntry
from django.utils import timezone

from contests.services.deadlines import process_all_deadlines
from contests.services.participation_overrides import set_extension
from objective.services.attempts import create_submitted_attempt
from tests.factories.contests import (
    DAY,
    create_judged_submission,
    get_total_points,
)
from tests.factories.papers import (
    CORRECT_ANSWERS,
    build_answers,
)
from tests.support.pages import build_url, post_and_get_messages


def test_extension_links_practice_submission_of_only_that_student(
    make_homework, teacher_client, student, classmate, problem, advance_time
):
    homework = make_homework()
    advance_time(hours=3)
    for user in (student, classmate):
        create_judged_submission(user, problem, None, "AC")
    assert get_total_points(homework, student) == 0
    deadline = f"{timezone.now() + DAY:%Y-%m-%dT%H:%M}"
    form = {"extended_deadline": deadline, "extra_minutes": 0}
    assert "results are hidden" in post_and_get_messages(
        teacher_client, build_url("participant-grades", homework, student.pk), form
    )
    assert (get_total_points(homework, student), get_total_points(homework, classmate)) == (100, 0)
    assert "extension of student: deadline" in LogEntry.objects.latest("pk").change_message


def test_extension_links_practice_code_and_attempt_to_hidden_homework(
    make_homework, student, setter, problem, paper, advance_time
):
    homework = make_homework(problem, paper, shows_verdicts=False)
    advance_time(hours=3)
    process_all_deadlines()
    create_judged_submission(student, problem, None, "AC")
    for choices in (["B"], CORRECT_ANSWERS):  # the second follows the answer key
        create_submitted_attempt(student, paper, build_answers(paper, *choices))
    set_extension(homework.participations.get(user=student), extra_minutes=600, author=setter)
    assert get_total_points(homework, student) == 133.33
