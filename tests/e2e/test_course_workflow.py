"""A course from the roster import to the gradebook export. One scenario, since set-up is slow."""

import io
import re
import uuid

import openpyxl
from playwright.sync_api import expect

from tests.factories.papers import SECRET_EXPLANATION
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.support.browser import expect_result_summary, fill_editor, sign_in
from tests.support.course_pages import (
    STUDENT_NAMES,
    TEACHER_TIME_ZONE,
    accept_dialogs,
    click_button,
    create_course_from_roster,
    follow_links,
    publish_exam,
)
from tests.support.exam_pages import trigger_sync
from tests.support.polling import wait_until


def start_exam(student, username, password):
    student.goto("/classes/")
    student.get_by_label("Username").fill(username)
    student.get_by_label("Password").fill(password)
    student.keyboard.press("Enter")
    follow_links(student, "Midterm")
    expect(student.locator("time").first).to_contain_text(re.compile("E[SD]T"))
    click_button(student, "Take exam")
    expect(student.get_by_role("timer")).to_contain_text("0:29:")
    student.goto("/problems/")
    expect(student.get_by_text("The rest of the site is unavailable")).to_be_visible()


def grant_extension(teacher):
    follow_links(teacher, "Grades", STUDENT_NAMES[0])
    teacher.get_by_label("Extra time").fill("15")
    click_button(teacher, "Save extension")
    expect(teacher.get_by_text("Extended", exact=True)).to_be_visible()


def answer_coding_problem(student):
    """Submit wrong code, then leave correct code in the editor without submitting it."""
    follow_links(student, "Sums")
    expect(student.get_by_role("timer")).to_contain_text("0:44:")
    fill_editor(student, "print(0)", "python3")
    click_button(student, "Submit")
    expect_result_summary(student, "Received")
    expect(student.locator("#panel time")).to_contain_text(re.compile(r"[AP]M\sE[SD]T"))
    with student.expect_response(
        lambda response: response.status == 204 and "print(0)" not in response.request.post_data
    ):
        fill_editor(student, ACCEPTED_CODE, "python3")
    expect(student.get_by_text("Saved. When time runs out")).to_be_visible()


def answer_paper(student):
    follow_links(student, "B")
    click_button(student, "Start attempt")
    expect(student.locator(".attempt-sidebar").get_by_role("timer")).to_contain_text("0:4")
    student.get_by_label("two").check()
    student.get_by_label("True").check()
    expect(student.get_by_text("All answers saved")).to_be_visible()


def end_exam_and_release_results(teacher, student):
    follow_links(teacher, "Overview")
    click_button(teacher, "End now")
    expect(teacher.get_by_text("The results are still hidden")).to_be_visible()
    trigger_sync(student)
    expect(student.locator("#receipt [data-label=B]")).to_contain_text("2 of 3 questions answered")
    click_button(teacher, "Release results")
    expect(teacher.get_by_text("The results have been released")).to_be_visible()


def review_results(student):
    def reload_total():
        student.reload()
        return student.locator("#total").inner_text()

    wait_until(lambda: reload_total() == "166.67 / 200")  # the draft may still be in the queue
    follow_links(student, "Quiz", "Submitted")
    expect(student.get_by_text(f"{SECRET_EXPLANATION} one")).to_be_visible()


def download_gradebook(teacher):
    follow_links(teacher, "Algorithms", "Gradebook")
    with teacher.expect_download() as download:
        follow_links(teacher, "Export XLSX")
    return openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes()))


def override_paper_grade(teacher):
    follow_links(teacher, "Coursework", "Midterm", "Grades", STUDENT_NAMES[0])
    teacher.get_by_label("Grade for B", exact=True).fill("70")
    click_button(teacher, "Save grade for B")  # rejected without a comment; the input must stay
    teacher.get_by_label("Comment on B").fill("Well argued.")
    click_button(teacher, "Save grade for B")
    expect(teacher.get_by_text("The grade for B was saved.")).to_be_visible()
    expect(teacher.get_by_label("Grade for B", exact=True)).to_have_value("70")


def test_course_workflow_from_roster_import_to_gradebook_export(open_page, server):
    teacher = accept_dialogs(sign_in(open_page(timezone_id=TEACHER_TIME_ZONE), "admin"))
    student = accept_dialogs(open_page(timezone_id="America/New_York"))
    number_prefix = f"00{uuid.uuid4().int % 10**8}"
    student_numbers = [f"{number_prefix}1", f"{number_prefix}2"]
    passwords = create_course_from_roster(teacher, student_numbers)
    publish_exam(teacher, server)

    start_exam(student, student_numbers[0], passwords[0])
    grant_extension(teacher)
    answer_coding_problem(student)
    answer_paper(student)
    end_exam_and_release_results(teacher, student)
    review_results(student)

    workbook = download_gradebook(teacher)
    problem_grades = [(row[0], row[-2], row[-1]) for row in workbook["Problems"].values][1:]
    assert problem_grades == [(student_numbers[0], 100, 66.67), (student_numbers[1], None, None)]
    assert [round(row[-1]) for row in list(workbook["Gradebook"].values)[1:]] == [83, 0]
    override_paper_grade(teacher)
