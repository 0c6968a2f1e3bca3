import re

import pytest

from courses.services.enrollments import join_course
from judging.models import Submission
from judging.services.submissions import create_submission
from tests.factories.bundles import build_bundle_zip
from tests.factories.contests import create_judged_submission, get_total_points
from tests.factories.packages import make_zip
from tests.factories.similarity import DISGUISED_CODE, INDEPENDENT_CODE, ORIGINAL_CODE
from tests.factories.uploads import build_upload
from tests.support.pages import build_url, get_html

RENAMED_CODE = ORIGINAL_CODE.replace("stack", "todo")


def list_pairs(client, activity):
    return list(client.get(build_url("similarity", activity)).context["page"])


def list_comparison_urls(client, activity):
    html = get_html(client, build_url("similarity", activity))
    return re.findall(r'href="([^"]+)">Compare', html)


@pytest.fixture
def homework(make_homework, course, make_user, student, classmate, problem):
    """It has an identical pair, a disguised copy, and a resubmission by `student`."""
    codes_by_user = {student: ORIGINAL_CODE, classmate: DISGUISED_CODE}
    for username, code in [("author", INDEPENDENT_CODE), ("copier", INDEPENDENT_CODE + "\n")]:
        user = make_user(username)
        join_course(user, course.join_code)
        codes_by_user[user] = code
    homework = make_homework()
    for user, code in [*codes_by_user.items(), (student, ORIGINAL_CODE)]:
        create_judged_submission(user, problem, homework, "AC", code=code)
    return homework


@pytest.fixture
def submit_zips(make_homework, make_bundle, student, classmate):
    def submit_for_both_students(student_files, classmate_files):
        problem = make_bundle(build_bundle_zip({"submission_mode": "artifact"}))
        homework = make_homework(problem)
        for user, files in [(student, student_files), (classmate, classmate_files)]:
            create_submission(user, problem, file=build_upload(make_zip(files), "work.zip"))
        return homework

    return submit_for_both_students


def test_list_similar_pairs_ranks_pairs_without_changing_grades(homework, teacher_client):
    pairs = [
        (pair.is_identical, pair.earlier.username, pair.later.username)
        for pair in list_pairs(teacher_client, homework)
    ]
    assert pairs == [(True, "author", "copier"), (False, "student", "classmate")]
    users = (participation.user for participation in homework.participations.all())
    assert {get_total_points(homework, user) for user in users} == {100}


def test_list_similar_pairs_excludes_saved_starter_code(homework, teacher_client):
    teacher_client.post(build_url("similarity", homework, "A"), {"starter_code": INDEPENDENT_CODE})
    assert len(list_pairs(teacher_client, homework)) == 1


def test_compare_submissions_highlights_only_shared_lines(homework, teacher_client):
    html = get_html(teacher_client, list_comparison_urls(teacher_client, homework)[1])
    assert "<mark>  while todo:</mark>" in html
    assert "<li>import sys</li>" in html


def test_submission_list_flags_resubmitted_code(homework, teacher_client):
    html = get_html(teacher_client, build_url("activity-submission-list", homework))
    assert html.count("Same code as before") == 1


@pytest.mark.parametrize(
    "copied_files",
    [
        {"submission.py": RENAMED_CODE},
        {"mine/submission.py": "from lib.walk import *", "mine/lib/walk.py": RENAMED_CODE},
    ],
)
def test_similarity_reports_zips_that_differ_by_rename(submit_zips, teacher_client, copied_files):
    homework = submit_zips({"submission.py": ORIGINAL_CODE}, copied_files)
    [pair] = list_pairs(teacher_client, homework)
    assert (pair.similarity, pair.is_identical) == (1, False)
    html = get_html(teacher_client, list_comparison_urls(teacher_client, homework)[0])
    assert "<code>submission.py</code>" in html
    assert "<mark>    while stack:</mark>" in html
    assert "<mark>    while todo:</mark>" in html


def test_similarity_ignores_shared_data_and_dependencies(submit_zips, teacher_client):
    shared_files = {"data.txt": ORIGINAL_CODE, ".venv/lib.py": ORIGINAL_CODE + INDEPENDENT_CODE}
    homework = submit_zips(
        {"submission.py": ORIGINAL_CODE} | shared_files,
        {"submission.py": INDEPENDENT_CODE} | shared_files,
    )
    assert not list_pairs(teacher_client, homework)


def test_similarity_reads_each_zip_only_once(submit_zips, teacher_client):
    homework = submit_zips({"submission.py": ORIGINAL_CODE}, {"submission.py": RENAMED_CODE})
    list_pairs(teacher_client, homework)
    for submission in Submission.objects.all():
        submission.artifact.storage.delete(submission.artifact.name)
    assert len(list_pairs(teacher_client, homework)) == 1
