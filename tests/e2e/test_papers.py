"""A paper in the browser, from its import to the export of its scores."""

import csv
import io
import json
import re
import uuid

import pytest
from PIL import Image
from playwright.sync_api import expect

from common.environment import ASSETS_DIR
from tests.factories.packages import make_zip
from tests.support.browser import build_zip_payload, sign_in, sign_up

EXAMPLES_DIR = ASSETS_DIR / "examples/papers"
PHONE_CONTEXT = {"viewport": {"width": 375, "height": 700}, "has_touch": True}
HIGH_SCORE_ANSWERS = [["D"], ["B"], ["A", "C"], ["false"], ["true"], ["A"]]
LOW_SCORE_ANSWERS = [["C"], ["A"], ["B"], ["true"]]


def build_example_bundle(first_key="D"):
    files = {file.name: file.read_bytes() for file in (EXAMPLES_DIR / "computing-basics").iterdir()}
    questions = json.loads(files["questions.json"])
    questions[0]["answer"] = [first_key]
    return make_zip(files | {"questions.json": json.dumps(questions)})


def generate_username():
    return f"student-{uuid.uuid4().hex[:8]}"


def open_attempt(page, display_id):
    page.goto(f"/problems/{display_id}/")
    page.get_by_text(re.compile("^(Start|Continue)$")).click()
    expect(page.locator("#progress")).to_contain_text("answered")
    return page


def get_option_input(page, number, key):
    return page.get_by_role("group", name=f"Question {number} ").locator(f"[value={key}]")


def submit_attempt(page):
    page.get_by_role("button", name="Submit", exact=True).click()
    page.get_by_role("button", name="Submit now").click()


def open_tab(page, name):
    page.get_by_label("This paper").get_by_role("link", name=name).click()


@pytest.fixture
def teacher_page(admin_page, open_page):
    name = generate_username()
    page = sign_up(open_page(), name)
    admin_page.goto(f"/admin/accounts/user/?q={name}")
    admin_page.get_by_role("link", name=name, exact=True).click()
    admin_page.locator("#id_groups_from").get_by_text("Teachers").dblclick()
    admin_page.get_by_role("button", name="Save", exact=True).first.click()
    expect(admin_page.get_by_text("was changed successfully")).to_be_visible()
    return page


def test_teacher_corrects_answer_key_regrades_and_exports(teacher_page, open_page):
    teacher_page.goto("/admin/objective/paper/")
    teacher_page.get_by_role("link", name="Import a package").click()
    teacher_page.get_by_label("Package").set_input_files(
        build_zip_payload(build_example_bundle(first_key="C"))
    )
    teacher_page.get_by_label("Make it public").check()
    teacher_page.get_by_role("button", name="Import").click()
    display_id = re.search(r"Imported (U\d+)", teacher_page.locator(".messagelist").inner_text())[1]

    names = sorted(generate_username() for _ in range(3))
    attempts = zip(
        names,
        [HIGH_SCORE_ANSWERS, HIGH_SCORE_ANSWERS, LOW_SCORE_ANSWERS],
        ["83.33", "83.33", "16.67"],
        strict=True,
    )
    for name, answers, score in attempts:
        student_page = open_attempt(sign_up(open_page(), name), display_id)
        for number, keys in enumerate(answers, 1):
            for key in keys:
                get_option_input(student_page, number, key).check()
        submit_attempt(student_page)
        expect(student_page.locator("#score")).to_have_text(score)
    expect(student_page.get_by_text("That is a queue")).to_be_visible()

    teacher_page.goto("/admin/objective/paper/")
    teacher_page.get_by_role("link", name="3 students").click()
    teacher_page.get_by_role("row", name=names[2]).locator(".incorrect").first.click()
    question = teacher_page.locator(":target")
    question.get_by_text("Override score").click()
    question.get_by_label("Credit").fill("60")
    question.get_by_label("Comment").fill("Off by one only")
    question.get_by_role("button", name="Save").click()
    expect(teacher_page.locator("#score")).to_have_text("26.67")

    open_tab(teacher_page, "Analysis")
    expect(
        teacher_page.get_by_text("top students prefer D to the correct answer, C")
    ).to_be_visible()
    teacher_page.get_by_role("link", name="Check the answer key").click()
    teacher_page.get_by_label("Correct answer: D").check()
    teacher_page.get_by_role("button", name="Preview regrade").click()
    expect(teacher_page.get_by_text("3 scores would change: 2 up, 1 down")).to_be_visible()
    teacher_page.get_by_role("button", name="Apply").click()
    expect(teacher_page.get_by_text("Regraded: 3 scores changed")).to_be_visible()
    expect(teacher_page.get_by_text("top students prefer")).to_have_count(0)

    open_tab(teacher_page, "Results")
    with teacher_page.expect_download() as download:
        teacher_page.get_by_role("link", name="Export CSV").click()
    _, *rows = csv.reader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert [(row[0], float(row[1])) for row in rows] == list(
        zip(names, [100, 100, 10], strict=True)
    )
    student_page.reload()
    expect(student_page.locator("#score")).to_have_text("10")
    expect(student_page.get_by_text("Off by one only")).to_be_visible()


def test_answers_persist_across_network_failure_reload_and_devices(server, open_page):
    files = {"file": ("paper.zip", build_example_bundle(), "application/zip")}
    form = {"visibility": "public"}
    display_id = server.api.call("POST", "problems/import-bundle", files=files, data=form)[
        "display_id"
    ]
    name = generate_username()
    phone = open_attempt(sign_up(open_page(**PHONE_CONTEXT), name), display_id)
    assert (
        phone.evaluate("document.documentElement.scrollWidth") <= PHONE_CONTEXT["viewport"]["width"]
    )
    get_option_input(phone, 1, "D").tap()
    expect(phone.locator("#saving")).to_have_text("All answers saved")

    phone.route("**/answers/", lambda route: route.abort())
    get_option_input(phone, 2, "B").tap()
    submit_attempt(phone)
    expect(phone.locator("#saving")).to_contain_text("Not submitted. No connection")
    phone.reload()
    expect(phone.locator("#progress")).to_have_text("2 of 6 answered")
    phone.unroute("**/answers/")
    expect(phone.locator("#saving")).to_have_text("All answers saved")

    laptop = open_attempt(sign_in(open_page(), name), display_id)
    expect(get_option_input(laptop, 2, "B")).to_be_checked()
    expect(laptop.get_by_role("link", name="Question 2, answered")).to_be_in_viewport()
    laptop.get_by_role("button", name="Clear").first.click()
    get_option_input(laptop, 5, "true").check()
    get_option_input(laptop, 6, "A").check()
    expect(laptop.locator("#saving")).to_have_text("All answers saved")

    phone.locator("#progress").tap()
    phone.get_by_role("link", name="Question 6").tap()
    expect(get_option_input(phone, 6, "A")).to_be_in_viewport()
    submit_attempt(phone)
    expect(phone.locator("#score")).to_have_text("50")


def test_teacher_imports_creates_and_reorders_questions(teacher_page):
    teacher_page.goto("/admin/objective/paper/add/")
    teacher_page.get_by_label("Title").fill("Written here")
    teacher_page.get_by_role("button", name="Save", exact=True).click()
    teacher_page.get_by_label("Spreadsheet").set_input_files(EXAMPLES_DIR / "questions.csv")
    teacher_page.get_by_role("button", name="Preview").click()
    teacher_page.get_by_role("button", name="Import").click()
    teacher_page.get_by_role("link", name="Add question").click()

    expect(teacher_page.locator("#preview h2")).to_be_visible()  # the page's script has started
    teacher_page.get_by_label("Question:").fill("Which shows $x^2$? ")
    image = io.BytesIO()
    Image.new("RGB", (120, 40), "teal").save(image, "PNG")
    upload = {"name": "plot.png", "mimeType": "image/png", "buffer": image.getvalue()}
    teacher_page.locator("#image-file").set_input_files(upload)
    expect(teacher_page.locator("#preview img")).to_have_js_property("naturalWidth", 120)
    expect(teacher_page.locator("#preview math")).to_be_visible()
    teacher_page.get_by_label("Option A").fill("This")
    teacher_page.get_by_role("button", name="Add option").click()
    teacher_page.keyboard.type("That")
    teacher_page.get_by_label("Correct answer: E").check()
    teacher_page.get_by_role("button", name="Save", exact=True).click()

    rows = teacher_page.locator("#question-list li")
    expect(rows.last).to_contain_text("Answer: B")
    rows.last.get_by_label("Position").fill("1")
    teacher_page.keyboard.press("Enter")
    expect(rows.first).to_contain_text("Which shows")
    rows.nth(1).get_by_label("Move down").click()
    rows.last.locator(".hint").drag_to(rows.nth(3))
    teacher_page.get_by_role("button", name="Save order").click()
    expect(teacher_page.get_by_text("The question order was saved")).to_be_visible()
    expect(rows).to_contain_text(["Which shows", "prime", "byte", "queue", "Binary search"])
