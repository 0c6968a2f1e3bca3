import pytest

from tests.factories.bundles import EVALUATOR_SCRIPT
from tests.factories.uploads import build_upload
from tests.support.problem_editor import (
    build_editor_url,
    read_file_text,
    save_files,
    save_problem_form,
)


@pytest.fixture
def edited_problem(owner_client, problem):
    """Version 2 changes two fields, and version 3 changes a file."""
    save_problem_form(owner_client, problem, statement="<b>New</b>", time_limit_ms=2000)
    save_files(owner_client, problem, {"02.out": "wrong"})
    return problem


def test_version_detail_displays_field_diff(owner_client, edited_problem):
    html = owner_client.get(build_editor_url(edited_problem, "versions/2")).text
    assert '"added">&lt;b&gt;New' in html
    assert '"removed">1000</span><span class="added">2000' in html


def test_version_detail_displays_file_diff(owner_client, edited_problem):
    html = owner_client.get(build_editor_url(edited_problem, "versions/3")).text
    assert '"removed">8420002</span><span class="added">wrong' in html


def test_restore_creates_copy_of_old_version(owner_client, edited_problem):
    first_version = edited_problem.versions.get(number=1)
    owner_client.post(build_editor_url(edited_problem, "versions/1/restore"))
    edited_problem.refresh_from_db()
    version = edited_problem.version
    assert (edited_problem.statement_html, edited_problem.time_limit_ms) == ("", 1000)
    assert (version.number, version.digest) == (4, first_version.digest)
    assert version.samples == first_version.samples


def test_restore_reverts_script_and_template_of_bundle(make_client, admin, make_bundle):
    client, problem = make_client(admin), make_bundle()
    changes = {"evaluate.py": EVALUATOR_SCRIPT + "# more", "template.py": "def f(x): ..."}
    assert save_files(client, problem, changes).status_code == 200
    client.post(build_editor_url(problem, "versions/1/restore"))
    problem.refresh_from_db()
    assert read_file_text(client, problem, "evaluate.py") == EVALUATOR_SCRIPT
    assert problem.evaluation.template == ""


def test_upload_of_downloaded_version_creates_no_version(owner_client, problem):
    files = {"settings/checker.cms.py": "print(1)", "gen/make.py": "pass"}
    save_files(owner_client, problem, files)
    content = owner_client.get(build_editor_url(problem, "versions/2/download")).getvalue()
    save_problem_form(owner_client, problem, test_zip=build_upload(content))
    assert problem.version.number == 2
