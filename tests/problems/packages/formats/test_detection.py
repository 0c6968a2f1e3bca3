import pytest

from problems.packages import limits
from tests.factories.external_packages import (
    get_error_text,
    load_format_example,
    parse_all_problems,
    parse_problem,
    remove_files,
)
from tests.factories.packages import PACKAGE_FILES, add_prefix

TITLES = {
    "polygon": ["Two Planks"],
    "kattis-legacy": ["Rain Gauge"],
    "kattis-2025": ["Stuck Lift"],
    "hydro": ["最高的塔", "Mirror Writing"],
    "fps": ["Staircase", "Any Divisor"],
}


@pytest.mark.parametrize("name", TITLES)
def test_parse_reads_example_at_any_directory_depth(name):
    packages, warnings = parse_all_problems(load_format_example(name))
    assert [package.metadata.title for package in packages] == TITLES[name]
    assert warnings == ()
    assert all(package.files.keys() == package.plan.get_file_names() for package in packages)
    assert parse_all_problems(add_prefix("My problems/new/", load_format_example(name))) == (
        packages,
        (),
    )


def test_parse_returns_none_for_other_uploads():
    assert parse_all_problems(PACKAGE_FILES | {"notes.xml": "<notes><fps/></notes>"}) == (None, ())
    assert parse_all_problems(b"Rar!\x1a\x07") == (None, ())


def test_parse_prefers_init_yml_beside_marker():
    packages, [warning] = parse_all_problems(load_format_example("polygon") | PACKAGE_FILES)
    assert packages is None
    assert "Ignored problem.xml" in warning


def test_parse_prefers_marker_to_deeper_init_yml():
    assert (
        parse_problem(
            load_format_example("polygon") | add_prefix("files/", PACKAGE_FILES)
        ).metadata.title
        == "Two Planks"
    )


def test_parse_ignores_marker_inside_problem():
    assert (
        parse_problem(load_format_example("polygon") | {"files/config.yaml": "["}).metadata.title
        == "Two Planks"
    )


def test_parse_sorts_problems_numerically():
    files = add_prefix("10/", load_format_example("polygon")) | add_prefix(
        "9/", load_format_example("kattis-2025")
    )
    assert [package.metadata.title for package in parse_all_problems(files)[0]] == [
        "Stuck Lift",
        "Two Planks",
    ]


def test_parse_prefixes_errors_with_problem_directory():
    files = remove_files(load_format_example("hydro"), "1/testdata/2.out", "2/testdata/mirror1.ans")
    assert get_error_text(files).splitlines() == [
        "1: These files are missing from the upload: testdata/2.out.",
        "2/testdata: There is no answer file (.out or .ans) for mirror1.in.",
    ]


@pytest.mark.parametrize(
    ("name", "content", "expected_text"),
    [
        ("1/problem.json", "{}", "QDUOJ"),
        ("problem.conf", "n_tests 1", "UOJ"),
        ("data.yml", "subtasks: []", "SYZOJ"),
        ("config.yml", "1.in: {score: 100}", "Luogu"),
        ("contest.xml", "<contest/>", "Polygon contest"),
        ("config.yaml", "TimeLimit: 5", "none of Hydro's keys"),
        ("problem.yaml", "title: x", "no data/"),
    ],
)
def test_parse_rejects_unsupported_format(name, content, expected_text):
    assert expected_text in get_error_text({name: content, "1.in": "1", "1.out": "1"})


@pytest.mark.parametrize(
    ("name", "limit", "amount"),
    [
        ("hydro", "MAX_UPLOAD_YAML_BYTES", 5000),
        ("kattis-2025", "MAX_UPLOAD_YAML_VALUES", 500),
        ("polygon", "MAX_UPLOAD_XML_BYTES", 20_000),
    ],
)
def test_parse_limits_total_size_of_manifests(monkeypatch, name, limit, amount):
    monkeypatch.setattr(limits, limit, amount)
    files = load_format_example(name)
    assert parse_all_problems(files)[0]
    copies = {f"{copy}/{path}": content for copy in range(50) for path, content in files.items()}
    assert get_error_text(copies).count("Upload fewer problems at once.") == 1
