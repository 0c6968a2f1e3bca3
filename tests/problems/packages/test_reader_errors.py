"""An invalid package is rejected with all its errors, each with its file and field."""

import os
import stat
import zipfile

import pytest

from problems.packages import limits
from tests.factories.packages import (
    INIT_YML,
    PACKAGE_FILES,
    TEST_FILES,
    add_prefix,
    build_package_files,
    get_package_errors,
    make_zip,
)

ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)
PAIR = "{in: 02.in, out: 02.out}"
NESTED_SUBTASK = f"{{batched: [{{in: 02.in, out: 02.out, batched: [{PAIR}]}}]"
FORWARD_DEPENDENCY = f"{{dependencies: [1], batched: [{PAIR}]"


def edit_manifest(old, new):
    return build_package_files(INIT_YML.replace(old, new))


def build_link_entry(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def patch_first_entry(data, offset, value):
    start = data.index(b"PK\1\2") + offset
    return data[:start] + value + data[start + len(value) :]


SINGLE_TEST_ZIP = make_zip({"1.in": "1" * 5000, "1.out": "1"})
INVALID_UPLOADS = {
    "not a zip": (b"Rar!\x1a\x07\0", "not a zip"),
    "truncated": (make_zip(PACKAGE_FILES)[:-30], "truncated"),
    "empty": ({}, "is empty"),
    "no tests": ({"tests.rar": ""}, "contains tests.rar"),
    "both keys": (
        build_package_files(INIT_YML + "test_cases: []"),
        "init.yml: test_cases: This key is an alias",
    ),
    "misnamed list": (edit_manifest("testcases", "cases"), "init.yml: cases:"),
    "empty list": (build_package_files("testcases: []"), "at least one test"),
    "no dashes": (build_package_files("testcases:\n  in: 01.in\n  out: 01.out"), "dash"),
    "no keys": (build_package_files("- 01.in"), "must contain keys"),
    "syntax": (edit_manifest("75}", "75}}"), "init.yml: line 4: Invalid YAML"),
    "duplicate key": (
        edit_manifest("25", "25, points: 5"),
        "line 3: The key points appears more than once",
    ),
    "two documents": (build_package_files(f"{INIT_YML}---\n{INIT_YML}"), "second YAML document"),
    "alias bomb": (build_package_files(ALIAS_BOMB), "more than 120,000 values"),
    "alias loop": (build_package_files("testcases: &a [*a]"), "*a"),
    "deep nesting": (build_package_files("a: " + "[" * 100_000), "levels deep"),
    "negative points": (
        edit_manifest("25", "-1"),
        "testcases[1].points: The value must be a number from 0",
    ),
    "nan points": (edit_manifest("75", "nan"), "testcases[2].points"),
    "yaml nan points": (edit_manifest("75", ".nan"), "testcases[2].points"),
    "endless points": (edit_manifest("75", "1e999"), "testcases[2].points"),
    "decimal comma": (edit_manifest("25", "12,5"), "Write decimals with a point"),
    "zero points": (
        build_package_files(INIT_YML.replace("25", "0").replace("75", "0")),
        "All points are 0",
    ),
    "no out key": (edit_manifest(" out: 02.out,", ""), "testcases[2].out: This field is required"),
    "no out, built-in checker": (
        edit_manifest(" out: 02.out,", " checker: floats,"),
        "[2].out: This field is required",
    ),
    "blank name": (edit_manifest("02.out", ""), "testcases[2].out: The value must be a file name"),
    "leading zero": (edit_manifest("01.in", "1.in"), "The closest file is 01.in."),
    "extension": (edit_manifest("02.out", "02.ans"), "The closest file is 02.out."),
    "letter case": (edit_manifest("01.in", "01.IN"), "The closest file is 01.in."),
    "typo": (edit_manifest("02.out", "02.otu"), "The closest file is 02.out."),
    "case_points": (
        build_package_files("test_cases: {case_points: [1]}"),
        "number of tests found is 2",
    ),
    "two problems": (
        add_prefix("a/", PACKAGE_FILES) | add_prefix("b/", PACKAGE_FILES),
        "a/init.yml, b/init.yml",
    ),
    "no answer": ({**TEST_FILES, "03.in": ""}, "03.in: There is no answer file"),
    "no input": ({**TEST_FILES, "03.ans": ""}, "03.ans: There is no input file"),
    "collision": (
        {"s_2_7.in": "", "s_3_7.in": "", "s_2_7.out": ""},
        "same test number as s_2_7.in",
    ),
    "absolute": ({**PACKAGE_FILES, "/tmp/x": ""}, "/tmp/x: The path is absolute"),
    "drive": ({**PACKAGE_FILES, "C:\\x": ""}, "path is absolute"),
    "parent": ({**PACKAGE_FILES, "a\\..\\..\\x": ""}, "The path contains “..”"),
    "long name": ({**PACKAGE_FILES, "x" * 600: ""}, "path is longer"),
    "link": ({build_link_entry("1.in"): "1.out", "1.out": ""}, "1.in: This is a symbolic link"),
    "duplicate": (
        {**PACKAGE_FILES, zipfile.ZipInfo("01.in"): ""},
        "01.in: The upload contains this file more than",
    ),
    "encrypted": (patch_first_entry(SINGLE_TEST_ZIP, 8, b"\1"), "1.in: The file is encrypted"),
    "bzip2": (patch_first_entry(SINGLE_TEST_ZIP, 10, b"\x0c"), "1.in: The compression method"),
    "bad checksum": (
        patch_first_entry(SINGLE_TEST_ZIP, 16, b"\0\0\0\0"),
        "1.in: The file is corrupt",
    ),
    "understated size": (
        patch_first_entry(SINGLE_TEST_ZIP, 24, b"\1\0"),
        "1.in: The file is corrupt",
    ),
    "huge file": (
        patch_first_entry(SINGLE_TEST_ZIP, 24, b"\0\0\0\x80"),
        "1.in: The file size is 2 GiB",
    ),
    "bad nested zip": (
        {"init.yml": INIT_YML, "tests.zip": "x"},
        "tests.zip: The file is not a zip",
    ),
    "false bom": ({**PACKAGE_FILES, "02.in": b"\xff\xfe1"}, "02.in: The file starts with a UTF-16"),
    "checker": (build_package_files(INIT_YML + "checker: flots"), 'not "flots"'),
    "checker of a test": (
        edit_manifest("75", "75, checker: {name: bridged}"),
        "[2].checker.args.files",
    ),
    "absent checker": (
        build_package_files(INIT_YML + "checker: c.py"),
        '"c.py" is not in the upload',
    ),
    "pascal": (
        {**build_package_files(INIT_YML + "checker: c.pas"), "c.pas": ""},
        "c.pas has no supported file extension",
    ),
    "precision": (
        build_package_files(INIT_YML + "checker: {name: floats, args: {precision: 1e-6}}"),
        "checker.args.precision: The value must be an integer",
    ),
    "empty subtask": (
        edit_manifest("{in: 02.in, out: 02.out", "{batched: []"),
        "[2].batched: List at least",
    ),
    "nested subtask": (
        edit_manifest("{in: 02.in, out: 02.out", NESTED_SUBTASK),
        "[1].batched: This key belongs in",
    ),
    "later subtask": (
        edit_manifest("{in: 02.in, out: 02.out", FORWARD_DEPENDENCY),
        "not an earlier subtask",
    ),
    "lone dependency": (edit_manifest("75", "75, dependencies: [1]"), "belongs in a subtask"),
    "file name": (build_package_files(INIT_YML + "file_io: {input: ../a}"), "a plain file name"),
    "one file": (
        build_package_files(INIT_YML + "file_io: {input: a, output: A}"),
        "for both input and output",
    ),
    "two modes": (
        build_package_files(INIT_YML + "output_only: true\nfile_io: {input: a}"),
        "An output-only problem cannot use",
    ),
    "verdict": (
        {**build_package_files(INIT_YML + "solutions: [{file: s.py, expect: slow}]"), "s.py": ""},
        "solutions[1].expect: The value must be AC",
    ),
    "checker override": ({**PACKAGE_FILES, "settings/checker.nice.cpp": ""}, "Use one of: testlib"),
    "python key": (build_package_files(INIT_YML + "points++: x"), "points++: Python code"),
    "pattern": (build_package_files("test_cases: {input_format: x}"), "test_cases.input_format"),
}


@pytest.mark.parametrize(("upload", "expected_text"), INVALID_UPLOADS.values(), ids=INVALID_UPLOADS)
def test_read_packages_reports_one_error_for_one_mistake(upload, expected_text):
    (error,) = get_package_errors(upload)
    assert expected_text in error


@pytest.mark.parametrize("key", ["generator", "custom_judge", "communication", "symlinks"])
def test_read_packages_rejects_unsupported_key(key):
    (error,) = get_package_errors(build_package_files(f"{INIT_YML}{key}: true"))
    assert error.startswith(f"init.yml: {key}: ")
    assert "not supported" in error


def test_read_packages_reports_all_errors_together():
    manifest = INIT_YML.replace("25", "many") + "  - {in: 03.in, out: 03.out}\nchecker: flots"
    files = {**build_package_files(manifest), "03.in": "", "../x": ""}
    corrupted = make_zip(files, zipfile.ZIP_STORED).replace(b"5 6\n", b"5 7\n")
    assert [error.rpartition(": ")[0] for error in get_package_errors(corrupted)] == [
        "../x",
        "init.yml: checker",
        "init.yml: testcases[1].points",
        "init.yml: testcases[3].out",
        "02.in",
    ]


def test_read_packages_does_not_suggest_file_of_another_test():
    files = {name: data for name, data in PACKAGE_FILES.items() if name != "02.out"}
    assert get_package_errors(files) == [
        'init.yml: testcases[2].out: "02.out" is not in the upload.'
    ]


def test_read_packages_counts_file_size_once_per_test():
    manifest = "testcases: [&t {in: big, out: big}" + ", *t" * 4999 + "]"
    (error,) = get_package_errors({"init.yml": manifest, "big": "1" * limits.MIB})
    assert "unpack to more than 8 GiB" in error


def test_read_packages_limits_size_after_transcoding(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2500)
    (error,) = get_package_errors({"1.in": ("测" * 1000).encode("utf-16"), "1.out": ""})
    assert "unpack to more than 2,500 bytes" in error


@pytest.mark.parametrize(
    ("limit", "value", "upload", "expected_text"),
    [
        ("MAX_UPLOAD_BYTES", 100, PACKAGE_FILES, "upload is larger than"),
        ("MAX_FILES", 4, PACKAGE_FILES, "more than 4 files"),
        ("MAX_ZIP_INDEX_BYTES", 100, PACKAGE_FILES, "files"),
        ("MAX_CASES", 1, PACKAGE_FILES, "testcases: There are 2 tests"),
        ("MAX_CASES", 1, TEST_FILES, "There are 2 tests"),
        ("MAX_MANIFEST_BYTES", 10, PACKAGE_FILES, "init.yml: The file is larger than"),
    ],
)
def test_read_packages_enforces_limit(monkeypatch, limit, value, upload, expected_text):
    monkeypatch.setattr(limits, limit, value)
    (error,) = get_package_errors(upload)
    assert expected_text in error


def test_read_packages_rejects_links_and_pipes_in_directory(tmp_path):
    (tmp_path / "1.in").symlink_to(__file__)
    os.mkfifo(tmp_path / "1.out")
    assert [error.partition(" or ")[0] for error in get_package_errors(tmp_path)] == [
        "1.in: This is a symbolic link",
        "1.out: This is a symbolic link",
    ]


def test_read_packages_reports_missing_path(tmp_path):
    (error,) = get_package_errors(tmp_path / "absent.zip")
    assert "absent.zip: The path cannot be opened" in error
