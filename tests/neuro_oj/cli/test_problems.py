import io
import json
import zipfile

import pytest

from judging.sandbox import LAUNCHERS
from tests.factories.bundles import BUNDLE_EXAMPLES_DIR, build_bundle_zip
from tests.factories.packages import make_zip
from tests.support.cli import run_noj
from tests.support.llm_server import API_KEY


@pytest.mark.parametrize("backend", LAUNCHERS)
@pytest.mark.parametrize("kind", ["code", "artifact", "llm"])
def test_test_command_passes_for_example_bundle(llm_server, kind, backend):
    llm = {"NOJ_LLM_BASE_URL": llm_server.url, "NOJ_LLM_MODEL": "tiny", "NOJ_LLM_API_KEY": API_KEY}
    result = run_noj("problems", "test", BUNDLE_EXAMPLES_DIR / kind, NOJ_SANDBOX=backend, **llm)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "AC, score 100" in result.stdout


def test_init_build_import_and_export_round_trip(tmp_path):
    def run_problems(*arguments):
        return run_noj("problems", *arguments, cwd=tmp_path, NOJ_DATA_DIR=str(tmp_path / "site"))

    assert run_problems("init", "data/problems-src/climb").returncode == 0
    assert run_problems("init", "data/problems-src/climb").returncode == 2
    assert (
        run_problems("lint", "data/problems-src/climb", "--strict").stdout
        == "No errors or warnings.\n"
    )
    assert run_problems("build", "--id", "climb").returncode == 0
    zip_names = zipfile.ZipFile(tmp_path / "data/packages/climb.zip").namelist()
    assert zip_names == [
        "evaluate.py",
        "hidden.jsonl",
        "problem.json",
        "statement.md",
        "visible.jsonl",
    ]
    assert not (tmp_path / "site").exists()

    (tmp_path / "data/packages/d.zip").write_bytes(build_bundle_zip({"title": ""}))
    (tmp_path / "data/packages/e.zip").write_bytes(build_bundle_zip())
    failed_import = run_problems("import")
    assert (failed_import.returncode, "problem.json: title" in failed_import.stderr) == (1, True)
    assert "U1 climb (private)" in failed_import.stdout
    imported = run_problems("import", "--public", *sorted(BUNDLE_EXAMPLES_DIR.iterdir()))
    assert "U3 Longest Climb (public)" in imported.stdout
    assert "none is configured" in imported.stderr

    assert run_problems("export", "u3").returncode == 0
    assert "template.py" in zipfile.ZipFile(tmp_path / "U3.zip").namelist()
    assert "as U3 " in run_problems("import", "U3.zip").stdout
    assert run_problems("export", "P1").returncode == 2


def test_pack_excludes_solutions_at_any_depth_and_in_any_case(tmp_path):
    source = tmp_path / "double"
    files = dict.fromkeys(("Submission.py", "old/SUBMISSION_2.py", "a/submissions/b.py", "a/c"), "")
    zipfile.ZipFile(io.BytesIO(build_bundle_zip(files=files))).extractall(source)
    assert run_noj("problems", "pack", "--out", tmp_path, cwd=source).returncode == 0
    zip_names = zipfile.ZipFile(tmp_path / "double.zip").namelist()
    assert [name for name in zip_names if not name.endswith("/")] == [
        *("a/c", "evaluate.py", "problem.json", "statement.md")
    ]


def test_verify_derives_a_missing_time_limit_from_the_accepted_solutions(tmp_path):
    solution = "import time\nwhile time.process_time() < 0.25: pass\nprint(3)"
    files = {"problem.yaml": "", "data/secret/1.in": "1 2", "data/secret/1.ans": "3"}
    (tmp_path / "a.zip").write_bytes(make_zip(files | {"submissions/accepted/a.py": solution}))
    result = run_noj("problems", "verify", tmp_path / "a.zip", NOJ_SANDBOX="bubblewrap")
    assert (result.returncode, "of 2000 ms" in result.stdout) == (0, True), result.stdout


def test_lint_fails_on_warning_only_when_strict(tmp_path):
    (file := tmp_path / "a.zip").write_bytes(build_bundle_zip({"samples": []}))
    assert [run_noj("problems", "lint", file, *flag).returncode for flag in ([], ["--strict"])] == [
        0,
        1,
    ]


def test_lint_prints_errors_as_json(tmp_path):
    (file := tmp_path / "a.zip").write_bytes(build_bundle_zip({"difficulty": "?"}))
    report = json.loads(run_noj("problems", "lint", file, "--json").stdout)
    assert (report["ok"], report["errors"][0]["field"]) == (False, "problem.json: difficulty")


@pytest.mark.parametrize(
    ("name", "content", "exit_code", "expected_text"),
    [
        (
            "submissions/right.py",
            "def longest_climb(heights): return 1",
            1,
            "FAIL  right.py: WA, score 40",
        ),
        ("evaluate.py", "1 / 0", 1, "FAIL  crashes.py: IE"),
        ("submissions/extra.py", "", 2, "extra.py"),
        (
            "submissions/expect.json",
            '{"right.py": "best", "crashes.py": 0, "counts_plateaus.py": 0}',
            2,
            "best",
        ),
    ],
)
def test_test_command_reports_cause_of_failure(tmp_path, name, content, exit_code, expected_text):
    run_noj("problems", "init", tmp_path / "p")
    (tmp_path / "p" / name).write_text(content)
    result = run_noj("problems", "test", tmp_path / "p")
    assert (result.returncode, expected_text in result.stdout + result.stderr) == (exit_code, True)
