from contests.services.participation_overrides import set_extension
from grading.selectors.gradebook import Gradebook


def get_totals_by_username(course):
    gradebook = Gradebook(course)
    usernames = (student.username for student in gradebook.students)
    return dict(zip(usernames, gradebook.totals, strict=True))


def test_totals_are_weighted_and_count_missing_work_after_deadline(graded_homework, course):
    assert get_totals_by_username(course) == {"student": 70, "classmate": 37.5}


def test_totals_omit_excused_activity(graded_homework, course, classmate, setter):
    participation = graded_homework.participations.get(user=classmate)
    set_extension(participation, is_excused=True, author=setter)
    assert get_totals_by_username(course) == {"student": 70, "classmate": 50}
