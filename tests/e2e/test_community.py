"""Browser tests for discussions, editorials and ratings."""

import time
import uuid
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.factories.sum_problem import ACCEPTED_CODE, build_tests_zip
from tests.support.browser import expect_result_summary, fill_editor, sign_in, sign_up
from tests.support.course_pages import accept_dialogs, click_button, follow_links


def create_public_problem(server):
    return server.api.import_problem(build_tests_zip(), title="Sums", visibility="public")


def submit_code(page, code, expected_verdict):
    fill_editor(page, code, "python3")
    click_button(page, "Submit")
    expect_result_summary(page, expected_verdict)


def test_spoiler_and_editorial_become_visible_after_solving(admin_page, student_page, server):
    editor, student, problem_url = (
        admin_page,
        student_page,
        f"/problems/{create_public_problem(server)}/",
    )
    editor.goto(f"{problem_url}editorial/")
    follow_links(editor, "Write an editorial")
    editor.get_by_label("Editorial", exact=True).fill("Add them: $a + b$.")
    click_button(editor, "Publish")

    student.goto(problem_url)
    follow_links(student, "Discussion")
    student.get_by_label("Your post").fill("How **large** are they?")
    click_button(student, "Preview")
    expect(student.locator("#preview strong")).to_have_text("large")
    click_button(student, "Post")

    editor.goto(student.url)
    editor.get_by_label("Your reply").fill("They fit.\n\n```python\nprint(the_answer)\n```")
    click_button(editor, "Post")
    student.reload()
    expect(student.get_by_text("Hidden until you solve the problem")).to_be_visible()
    assert "the_answer" not in student.content()

    follow_links(student, "Statement")
    submit_code(student, ACCEPTED_CODE, "Accepted")
    follow_links(student, "Editorial")
    expect(student.locator(".statement math")).to_be_visible()
    follow_links(student, "Discussion", "1 reply")
    expect(student.get_by_text("the_answer")).to_be_visible()

    editor.get_by_text("Moderate", exact=True).first.click()
    click_button(editor, "Lock")
    expect(editor.get_by_text("Locked", exact=True)).to_be_visible()
    student.reload()
    expect(student.get_by_text("A moderator has locked this thread.")).to_be_visible()


def test_rated_contest_adds_rating_graph_to_profile(open_page, server):
    organizer, problem = (
        accept_dialogs(sign_in(open_page(timezone_id="UTC"), "admin")),
        create_public_problem(server),
    )
    follow_links(organizer, "Contests", "New contest")
    now = datetime.now(UTC)
    organizer.get_by_label("Title").fill("Rated round")
    organizer.get_by_label("Start time").fill(f"{now:%Y-%m-%dT%H:%M}")
    organizer.get_by_label("End time").fill(f"{now + timedelta(hours=1):%Y-%m-%dT%H:%M}")
    click_button(organizer, "Save")
    organizer.get_by_label("Problems to add").fill(problem)
    click_button(organizer, "Add")
    click_button(organizer, "Publish")
    overview_url = organizer.url
    follow_links(organizer, "Rating")
    click_button(organizer, "Make rated")

    for code, expected_verdict in (("print(0)", "Wrong answer"), (ACCEPTED_CODE, "Accepted")):
        name = f"participant-{uuid.uuid4().hex[:8]}"
        participant = sign_up(open_page(), name)
        participant.goto(overview_url)
        click_button(participant, "Register")
        follow_links(participant, "Sums")
        submit_code(participant, code, expected_verdict)
    participant.goto(f"/problems/{problem}/discussion/")
    expect(participant.get_by_text("are temporarily closed")).to_be_visible()

    follow_links(organizer, "Overview")
    click_button(organizer, "End now")
    deadline = time.monotonic() + 30
    while f">{name}</a>" not in participant.request.get("/ratings/").text():
        assert time.monotonic() < deadline
        time.sleep(0.2)
    participant.goto("/ratings/")
    follow_links(participant, name)
    assert int(participant.locator("#rating").inner_text()) > 1500
    expect(participant.locator(".rating-graph circle")).to_be_visible()
    expect(participant.get_by_role("link", name="Sums")).to_be_visible()
