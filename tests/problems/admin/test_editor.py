import io
import json
import re

import pytest

from common.diagnostics import PackageError
from problems.models import Problem
from problems.services.files import save_file_changes
from problems.services.imports import replace_package
from problems.services.skeletons import SKELETONS
from tests.factories.bundles import build_bundle_zip
from tests.factories.packages import TEST_FILES, add_prefix, make_zip
from tests.factories.sum_problem import HIDDEN_TEST_VALUES, build_tests_zip
from tests.factories.uploads import build_upload
from tests.support.problem_api import list_pack_files
from tests.support.problem_editor import (
    ADD_PROBLEM_URL,
    NEW_PROBLEM_FIELDS,
    build_editor_url,
    save_files,
    save_problem_form,
)

PREVIEW_URL = "/admin/problems/problem/preview/"
REMOTE_ERROR = "is judged on another site, so it has no files here."
EDITOR_PATHS = [
    *("picture", "files", "files/read", "files/download", "files/save", "verify", "verify/status"),
    *("versions", "versions/1", "versions/1/download", "versions/1/restore", "rejudge"),
]


@pytest.fixture
def remote_problem(setter):
    return Problem.objects.create(title="Remote", owner=setter, kind=Problem.Kind.REMOTE)


def test_add_creates_problem_from_zip(owner_client):
    fields = {"test_zip": build_upload(build_tests_zip()), "samples": "1, 3"}
    owner_client.post(ADD_PROBLEM_URL, NEW_PROBLEM_FIELDS | fields)
    version = Problem.objects.get().version
    assert [case.points for case in version.plan.cases] == [20, 30, 50]
    assert [sample["answer"] for sample in version.samples] == ["3\n", "0\n"]


def test_add_stores_sanitized_statement_html(owner_client):
    owner_client.post(ADD_PROBLEM_URL, NEW_PROBLEM_FIELDS)
    html = Problem.objects.get().statement_html
    assert "<strong>them</strong>" in html
    assert "<math" in html
    assert "<script" not in html


def test_add_ignores_id_and_owner_from_setter(owner_client, setter, admin):
    fields = {"type": "P", "number": 77, "owner": admin.pk}
    owner_client.post(ADD_PROBLEM_URL, NEW_PROBLEM_FIELDS | fields)
    problem = Problem.objects.get()
    assert (problem.display_id, problem.owner) == ("U1", setter)


def test_add_accepts_unused_id_from_admin(make_client, admin):
    client, fields = make_client(admin), NEW_PROBLEM_FIELDS | {"type": "P"}
    client.post(ADD_PROBLEM_URL, fields | {"number": 1000})
    client.post(ADD_PROBLEM_URL, fields)
    duplicate_response = client.post(ADD_PROBLEM_URL, fields | {"number": 1000})
    assert [problem.display_id for problem in Problem.objects.all()] == ["P1000", "P1001"]
    assert "already exists" in duplicate_response.text


def test_add_returns_403_for_student(make_client, student):
    assert make_client(student).get(ADD_PROBLEM_URL, follow=True).status_code == 403


@pytest.mark.parametrize("skeleton", SKELETONS)
def test_add_creates_editable_problem_from_skeleton(owner_client, worker_languages, skeleton):
    fields = NEW_PROBLEM_FIELDS | {"statement": "", "skeleton": skeleton, "_save": ""}
    response = owner_client.post(ADD_PROBLEM_URL, fields, follow=True)
    problem = Problem.objects.get()
    assert response.redirect_chain == [(build_editor_url(problem, "files"), 302)]
    assert (problem.title, problem.is_bundle) == ("Sums", skeleton.startswith("bundles"))
    assert problem.statement
    assert problem.version.number == 1
    assert save_files(owner_client, problem, {"notes.txt": "mine"}).json()["warnings"] == []
    for path in ("change", "verify", "versions", "versions/1", "versions/2", "rejudge"):
        assert owner_client.get(build_editor_url(problem, path)).status_code == 200
    assert owner_client.get(problem.get_absolute_url()).status_code == 200


def test_change_lists_all_errors_and_saves_nothing_for_invalid_zip(owner_client, problem):
    manifest = "testcases:\n- {in: 1.in, out: 01.out, points: x}\n- {in: 02.in, out: 9.out}\n"
    old_state = problem.version, list_pack_files()
    upload = build_upload(make_zip({**TEST_FILES, "init.yml": manifest}))
    html = save_problem_form(owner_client, problem, title="Changed", test_zip=upload).text
    for field in ("testcases[1].in", "testcases[1].points", "testcases[2].out"):
        assert f"init.yml: {field}" in html
    assert (problem.version, list_pack_files()) == old_state
    assert problem.title == "Sums"


def test_change_discards_valid_zip_when_form_is_invalid(owner_client, problem):
    old_state = problem.version, list_pack_files()
    upload = build_upload(build_tests_zip())
    response = save_problem_form(owner_client, problem, time_limit_ms=0, test_zip=upload)
    assert "Select the zip again" in response.text
    assert (problem.version, list_pack_files()) == old_state


def test_change_displays_upload_warnings(owner_client, problem):
    upload = build_upload(make_zip(add_prefix("tests/", TEST_FILES)))
    response = save_problem_form(owner_client, problem, test_zip=upload)
    assert len(problem.version.plan.cases) == 2
    assert [message.level_tag for message in response.context["messages"]].count("warning") >= 2


def test_upload_keeps_custom_checker_until_its_file_is_deleted(owner_client, problem):
    save_files(owner_client, problem, {"settings/checker.cms.py": "print(1)"})
    upload = build_upload(build_tests_zip([("5 5\n", "10\n", 1)]))
    save_problem_form(owner_client, problem, test_zip=upload)
    plan = problem.version.plan
    assert (len(plan.cases), plan.checker.convention) == (1, "cms")
    save_files(owner_client, problem, {"settings/checker.cms.py": None})
    assert problem.version.plan.checker.method == "standard"


def test_upload_keeps_modules_of_custom_checker(owner_client, problem):
    files = {"settings/checker.cms.py": "import util", "settings/util.py": ""}
    save_files(owner_client, problem, files)
    save_problem_form(owner_client, problem, test_zip=build_upload(build_tests_zip()))
    assert problem.version.plan.checker.files == tuple(files)


def test_upload_replaces_custom_checker_with_its_own(owner_client, problem):
    files = {"settings/checker.cms.py": "import util", "settings/util.py": ""}
    save_files(owner_client, problem, files)
    upload = build_upload(make_zip(TEST_FILES | {"settings/checker.peg.py": ""}))
    response = save_problem_form(owner_client, problem, test_zip=upload)
    assert "The upload replaces the checker" in response.text
    assert problem.version.plan.checker.convention == "peg"


def test_changelist_omits_problems_of_other_setters(make_client, other_setter, problem):
    assert "Sums" not in make_client(other_setter).get("/admin/problems/problem/").text


def test_changelist_kind_filter_omits_papers(owner_client, problem):
    html = owner_client.get("/admin/problems/problem/").text
    kinds = set(re.findall(r"kind__exact=(\w+)", html))
    assert kinds == set(Problem.Kind.values) - {Problem.Kind.PAPER}


def test_other_setter_cannot_change_or_delete_problem(make_client, other_setter, problem):
    client = make_client(other_setter)
    save_problem_form(client, problem, title="Changed")
    client.post(build_editor_url(problem, "delete"), {"post": "yes"})
    assert Problem.objects.get().title == "Sums"


@pytest.mark.parametrize(
    ("username", "expected_status"), [(None, 302), ("student", 302), ("other_setter", 404)]
)
def test_editor_pages_reject_non_editors(request, make_client, problem, username, expected_status):
    client = make_client(username and request.getfixturevalue(username))
    data = {"name": "02.in", "changes": json.dumps([])}
    for path in EDITOR_PATHS:
        for send_request in (client.get, client.post):
            response = send_request(build_editor_url(problem, path), data)
            assert response.status_code == expected_status
            assert HIDDEN_TEST_VALUES[0] not in response.text
    assert client.get(f"{problem.get_absolute_url()}inputs.zip").status_code in (302, 404)


@pytest.mark.parametrize("path", ["files", "verify", "versions"])
def test_file_tabs_redirect_for_remote_problem(owner_client, remote_problem, path):
    url = build_editor_url(remote_problem, path)
    html = owner_client.get(url, follow=True).text
    assert REMOTE_ERROR in html
    assert f'href="{url}"' not in html


def test_file_services_reject_remote_problem(setter, remote_problem):
    for package in (build_tests_zip(), build_bundle_zip()):
        with pytest.raises(PackageError, match=REMOTE_ERROR):
            replace_package(remote_problem, io.BytesIO(package), user=setter)
    with pytest.raises(PackageError, match=REMOTE_ERROR):
        save_file_changes(remote_problem, [], author=setter)


@pytest.mark.parametrize("path", ["files", "versions"])
def test_tabs_use_breadcrumb_markup_that_django_styles(owner_client, problem, path):
    assert '<ol class="breadcrumbs">' in owner_client.get(build_editor_url(problem, path)).text


def test_preview_returns_sanitized_html(owner_client):
    html = owner_client.post(PREVIEW_URL, {"statement": "**a** $x$ <script>1</script>"}).text
    assert ("<strong>a" in html, "<math" in html, "<script" in html) == (True, True, False)


def test_preview_returns_error_for_statement_over_limit(owner_client):
    html = owner_client.post(PREVIEW_URL, {"statement": "a\n" * 6000}).text
    assert html.strip() == '<p class="errornote">The text can have at most 5,000 lines.</p>'


def test_preview_redirects_student(make_client, student):
    assert make_client(student).post(PREVIEW_URL, {"statement": "a"}).status_code == 302
