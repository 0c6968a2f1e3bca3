import csv
import io

import openpyxl
from django.db import connection
from django.test.utils import CaptureQueriesContext

from objective.services.versions import get_or_create_current_version
from tests.factories.papers import (
    QUESTIONS,
    SINGLE_CHOICE_QUESTION,
    TRUE_FALSE_QUESTION,
    get_paper_admin_url,
    get_question_ids,
    load_questions,
    submit_answers,
)
from tests.support.batch_jobs import finish_pending_jobs


def test_analysis_flags_preferred_distractor(teacher_client, paper, course_attempts):
    assert (
        "top students prefer C" in teacher_client.get(get_paper_admin_url("analysis", paper)).text
    )


def test_results_grid_has_empty_cell_for_question_added_later(teacher_client, student, paper):
    submit_answers(student, paper, "B", "A")
    load_questions(paper, [*QUESTIONS, TRUE_FALSE_QUESTION | {"prompt": "New"}])
    expected_cells = '<td class="correct">✓B</td><td class="incorrect">✗A</td>'
    expected_cells += '<td class="incorrect">✗</td><td></td></tr>'
    assert expected_cells in teacher_client.get(get_paper_admin_url("results", paper)).text


def test_csv_export_writes_scores_as_numbers_and_escapes_names(
    teacher_client, paper, course_attempts
):
    text = teacher_client.get(get_paper_admin_url("export_results", paper, "csv")).content.decode(
        "utf-8-sig"
    )
    assert list(csv.reader(io.StringIO(text)))[1] == ["'-student0", "66.67", "0.0", "1.0", "1.0"]


def test_xlsx_export_has_score_answer_and_analysis_sheets(teacher_client, paper, course_attempts):
    content = teacher_client.get(get_paper_admin_url("export_results", paper, "xlsx")).content
    workbook = openpyxl.load_workbook(io.BytesIO(content))
    assert [cell.value for cell in workbook["Scores"][2]] == ["-student0", 66.67, 0, 1, 1]
    assert [cell.value for cell in workbook["Answers"][2]] == ["-student0", "C", "A, C", "true"]
    assert [cell.value for cell in workbook["Analysis"][2]][2:8] == ["B", 1, 7, 0.286, 0, "C"]


def test_query_count_is_independent_of_student_count(teacher_client, make_user, make_paper):
    def count_queries(student_count):
        paper = make_paper([SINGLE_CHOICE_QUESTION, TRUE_FALSE_QUESTION])
        for index in range(student_count):
            user = make_user(f"student-{student_count}-{index}")
            submit_answers(user, paper, "ABC"[index % 3], bool(index % 2))
        form = {
            "answer": "A",
            "apply": "",
            "revision": get_or_create_current_version(paper).revision,
        }
        assert (
            teacher_client.post(
                get_paper_admin_url("answer_key", paper, get_question_ids(paper)[0]), form
            ).status_code
            == 302
        )
        finish_pending_jobs()
        with CaptureQueriesContext(connection) as queries:
            for page_name in ("analysis", "results", "attempts", "changes", "export_analysis"):
                assert teacher_client.get(get_paper_admin_url(page_name, paper)).status_code == 200
            teacher_client.get("/admin/objective/paper/")
        return len(queries)

    count_queries(1)  # fills Django's caches
    assert count_queries(3) == count_queries(40)
