import zipfile

import pytest

from problems.models import Problem
from tests.factories.bundles import EVALUATOR_SCRIPT
from tests.factories.packages import make_zip
from tests.support.problem_editor import build_editor_url, read_file_text, save_files

TWO_TESTS_MANIFEST = "testcases:\n  - {in: 01.in, out: 01.out}\n  - {in: 02.in, out: 02.out}\n"
EDIT_AND_DELETE = {"01.out": "4\r\n", "03.in": None, "03.out": None, "init.yml": TWO_TESTS_MANIFEST}


@pytest.fixture
def stale_digests(co_editor_client, problem):
    """The digests from before a co-editor changed 02.out and added new.txt."""
    digests = {name: file.digest for name, file in problem.version.files.items()}
    save_files(co_editor_client, problem, {"02.out": "theirs", "new.txt": "theirs"})
    return digests


def test_save_generates_init_yml_for_first_tests(owner_client, setter):
    problem = Problem.objects.create(title="Empty", owner=setter)
    assert save_files(owner_client, problem, {"1.in": "1 2", "1.out": "3"}).json()["version"] == 1
    assert "1.out" in read_file_text(owner_client, problem, "init.yml")


def test_save_rejects_deletion_of_init_yml(owner_client, problem):
    assert "cannot be deleted" in save_files(owner_client, problem, {"init.yml": None}).text


def test_save_creates_one_version_for_all_changes(owner_client, setter, problem):
    assert save_files(owner_client, problem, EDIT_AND_DELETE).json()["version"] == 2
    version = problem.version
    assert (version.author, version.note) == (setter, "Changed 01.out, 03.in, 03.out, init.yml")
    assert [sample["answer"] for sample in version.samples] == ["4\n"]


def test_save_stores_only_new_files(owner_client, problem):
    save_files(owner_client, problem, EDIT_AND_DELETE)
    with problem.packs.latest("pk").file.open() as newest_pack:
        assert len(zipfile.ZipFile(newest_pack).namelist()) == 2
    assert read_file_text(owner_client, problem, "02.out") == "8420002\n"


def test_save_creates_no_version_when_normalized_content_is_equal(owner_client, problem):
    save_files(owner_client, problem, {"01.out": "4\r\n"})
    assert save_files(owner_client, problem, {"01.out": "4"}).json()["version"] == 2


def test_save_rejects_invalid_package(owner_client, problem):
    response = save_files(owner_client, problem, {"02.out": None, "01.in": "changed"})
    assert response.json()["errors"] == [
        'init.yml: testcases[2].out: "02.out" is not in the upload.'
    ]
    assert (response.status_code, problem.version.number) == (400, 1)


@pytest.mark.parametrize(
    "name", ["../x", "/x", "a//b", "", "x\n", ".git/x", "statement.md", "x" * 600]
)
def test_save_rejects_invalid_file_name(owner_client, problem, name):
    assert save_files(owner_client, problem, {name: ""}).status_code == 400


def test_rename_never_makes_hidden_test_a_sample(owner_client, problem):
    swapped_files = {
        f"{target}.{extension}": ("from", f"{source}.{extension}")
        for target, source in (("01", "02"), ("02", "01"))
        for extension in ("in", "out")
    }
    save_files(owner_client, problem, swapped_files)
    assert problem.version.sample_numbers == [2]
    save_files(owner_client, problem, {"02.in": ("from", "01.in"), "02.out": ("from", "01.out")})
    assert problem.version.samples == []


def test_save_keeps_concurrent_changes_to_other_files(owner_client, problem, stale_digests):
    assert save_files(owner_client, problem, {"03.out": "mine"}, stale_digests).status_code == 200
    assert read_file_text(owner_client, problem, "02.out") == "theirs\n"
    assert read_file_text(owner_client, problem, "03.out") == "mine\n"


def test_save_returns_409_for_concurrently_changed_file(owner_client, problem, stale_digests):
    for changes in ({"02.out": "mine"}, {"new.txt": "mine"}, {"02.out": None}):
        response = save_files(owner_client, problem, changes, stale_digests)
        assert (response.status_code, response.json()["digests"].keys()) == (409, changes.keys())
    assert read_file_text(owner_client, problem, "02.out") == "theirs\n"


def test_save_extracts_new_archive_over_existing_files(owner_client, problem):
    save_files(owner_client, problem, {"tests.zip": make_zip({"02.out": "corrected"})})
    assert read_file_text(owner_client, problem, "02.out") == "corrected\n"


def test_download_returns_file_as_attachment(owner_client, problem):
    save_files(owner_client, problem, {"gen/make.py": "pass"})
    url = build_editor_url(problem, "files/download")
    response = owner_client.get(url, {"name": "gen/make.py"})
    assert response.getvalue() == b"pass"
    assert response["Content-Disposition"] == 'attachment; filename="make.py"'


def test_save_updates_script_and_template_of_bundle(make_client, admin, make_bundle):
    problem = make_bundle()
    changes = {"evaluate.py": EVALUATOR_SCRIPT + "# more", "template.py": "def f(x): ..."}
    save_files(make_client(admin), problem, changes)
    assert (problem.version.number, problem.evaluation.template) == (2, "def f(x): ...")


def test_save_rejects_deletion_of_bundle_script(make_client, admin, make_bundle):
    response = save_files(make_client(admin), make_bundle(), {"evaluate.py": None})
    assert "evaluate.py: The file is missing" in response.text
