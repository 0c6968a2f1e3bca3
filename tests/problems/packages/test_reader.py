"""Zips with common mistakes give the intended tests, with a warning for each correction."""

import pytest

from problems.packages.content import compute_test_digest
from tests.factories.packages import (
    INIT_YML,
    PACKAGE_FILES,
    TEST_CONTENTS,
    TEST_FILES,
    LegacyZipInfo,
    add_prefix,
    build_package_files,
    make_zip,
    read_package,
)

OS_METADATA_FILES = dict.fromkeys(
    ["__MACOSX/t/._01.in", "._01.in", ".DS_Store", "t/Thumbs.db"], b"\0\5"
)
CHINESE_INIT_YML = f"# 两数之和的测试数据\n{INIT_YML}"
BLOCK_STYLE = """\
---
points: 25
test_cases:
- in: 01.in
  out: "01.out"  # the sample
- in: ./02.in
  out: 02.out
  points: 75.0
---
"""
ANCHORS = """\
testcases:
  - &first {in: 01.in, out: 01.out, points: 25}
  - {<<: *first, in: 02.in, out: 02.out, points: 75}
"""
NO_OP_KEYS = "checker: {name: standard}\noutput_prefix_length: 0\noutput_only: false\n"

# Each value is an upload, followed by a substring of each expected warning.
EQUIVALENT_UPLOADS = {
    "plain": (PACKAGE_FILES,),
    "dmoj key": (build_package_files(INIT_YML.replace("testcases", "test_cases")),),
    "capital keys": (build_package_files(INIT_YML.replace("points", "Points")),),
    "block style, default points": (build_package_files(BLOCK_STYLE),),
    "anchors": (build_package_files(ANCHORS),),
    "tabs": (build_package_files(INIT_YML.replace("  -", "\t-")),),
    "tabs in block style": (build_package_files(BLOCK_STYLE.replace("\n  ", "\n\t")),),
    "pasted from a page": (build_package_files(INIT_YML.replace(" ", "\xa0")),),
    "keys with no effect": (build_package_files(INIT_YML + NO_OP_KEYS),),
    "bom and crlf": (
        build_package_files(CHINESE_INIT_YML.replace("\n", "\r\n").encode("utf-8-sig")),
    ),
    "utf-16": (build_package_files(CHINESE_INIT_YML.encode("utf-16")),),
    "gbk": (build_package_files(CHINESE_INIT_YML.encode("gbk")), "was read as GBK"),
    "cp1252": (
        build_package_files(f"# Données d\u2019entrée, é\n{INIT_YML}".encode("cp1252")),
        "was read as Windows-1252",
    ),
    "windows data": (
        {**PACKAGE_FILES, "01.in": "\ufeff1 2\r\n", "02.in": "5 6\r\n".encode("utf-16")},
    ),
    "no final newline": ({**PACKAGE_FILES, "01.out": "3", "02.out": "11\r"},),
    "dot directory": (add_prefix("./", PACKAGE_FILES),),
    "finder": ({"t/": "", **add_prefix("t/", PACKAGE_FILES), **OS_METADATA_FILES}, "directory t/"),
    "nested directories": (add_prefix("a/b/", PACKAGE_FILES), "directory a/b/"),
    "powershell": ({"t\\": "", **add_prefix("t\\", PACKAGE_FILES)}, "directory t/"),
    "readme beside directory": (
        {"README.txt": "", **add_prefix("t/", PACKAGE_FILES)},
        "directory t/",
    ),
    "only data in directory": (
        {"init.yml": INIT_YML, **add_prefix("data/", TEST_FILES)},
        "directory data/",
    ),
    "INIT.YML": ({"INIT.YML": INIT_YML, **TEST_FILES}, "INIT.YML"),
    "init.yaml": ({"init.yaml": INIT_YML, **TEST_FILES}, "init.yaml"),
    "notepad": ({"init.yml.txt": INIT_YML, **TEST_FILES}, "init.yml.txt"),
    "nested zip": ({"init.yml": INIT_YML, "tests.zip": make_zip(TEST_FILES)},),
    "loose files override nested zip": (
        {**PACKAGE_FILES, "tests.zip": make_zip({"01.in": "old"})},
    ),
    "unlisted": (
        {**PACKAGE_FILES, "03.in": "", "03.out": "", "sol.cpp": ""},
        "used: 03.in, 03.out.",
    ),
    "unknown key": (build_package_files(INIT_YML + "point: 3"), "Did you mean points"),
    "harmless key": (build_package_files(INIT_YML + "wall_time_factor: 5"), "wall_time_factor"),
    "checker source": ({**PACKAGE_FILES, "checker.cpp": ""}, "checker.cpp"),
    "converted from polygon": ({**PACKAGE_FILES, "problem.xml": ""}, "Ignored problem.xml"),
    "case_points": (build_package_files("test_cases: {case_points: [25, 75]}"), "found by name"),
}


@pytest.mark.parametrize("row", EQUIVALENT_UPLOADS.values(), ids=EQUIVALENT_UPLOADS)
def test_read_packages_gives_same_tests_for_equivalent_uploads(row):
    upload, *warnings = row
    package, contents = read_package(upload)
    assert contents == TEST_CONTENTS
    assert [case.points for case in package.plan.cases] == [25, 75]
    assert package.plan.cases == read_package(PACKAGE_FILES)[0].plan.cases
    assert len(package.warnings) == len(warnings)
    assert all(
        expected_text in text
        for expected_text, text in zip(warnings, package.warnings, strict=True)
    )


@pytest.mark.parametrize(
    ("input_name", "answer_name"),
    [
        ("{:02}.in", "{:02}.out"),
        ("{}.in", "{}.ans"),
        ("sum.{}.in", "sum.{}.out"),
        ("input{}.txt", "output{}.txt"),
        ("indata{}.txt", "outdata{}.txt"),
        ("sum.in.{}", "sum.out.{}"),
        ("{}.in.txt", "{}.out.txt"),
        ("Test{:02}/SUM.INP", "Test{:02}/SUM.OUT"),
        ("input/{}.txt", "output/{}.txt"),
        ("2024 input files/{}.in", "2024 input files/{}.out"),
        ("p1001_{}.in", "p1001_{}.out"),
    ],
)
def test_read_packages_discovers_tests_in_numeric_order(input_name, answer_name):
    files = {"instructions.txt": "", "gen_input2.py": ""}
    for number in (10, 2, 1):
        files |= {input_name.format(number): f"{number}\n", answer_name.format(number): "ok\n"}
    package, contents = read_package(files)
    assert contents == [(b"1\n", b"ok\n"), (b"2\n", b"ok\n"), (b"10\n", b"ok\n")]
    assert [case.points for case in package.plan.cases] == [1, 1, 1]
    assert "no init.yml" in package.warnings[0]


def test_read_packages_builds_subtasks_from_batch_names():
    stems = ["1-2", "1-10", "2-1"]
    package, _ = read_package(
        {f"{stem}.{extension}": "1" for stem in stems for extension in ("in", "out")}
    )
    assert [case.input for case in package.plan.cases] == ["1-2.in", "1-10.in", "2-1.in"]
    assert [case.subtask for case in package.plan.cases] == [1, 1, 2]
    assert "subtasks" in package.warnings[1]


def test_read_packages_discovers_unnumbered_pair_but_not_executable():
    package, _ = read_package(
        {**TEST_FILES, "sample.in": "1", "sample.out": "1", "a.out": "\x7fELF"}
    )
    assert [case.input for case in package.plan.cases] == ["01.in", "02.in", "sample.in"]
    assert "a.out" in package.warnings[1]


def test_read_packages_keeps_numeric_and_boolean_file_names():
    manifest = "testcases: [{in: 010, out: no, points: 2.5}, {in: 1.10, out: no, points: 010}]"
    package, contents = read_package({"init.yml": manifest, "010": "a", "1.10": "b", "no": "c"})
    assert contents == [(b"a\n", b"c\n"), (b"b\n", b"c\n")]
    assert [case.points for case in package.plan.cases] == [2.5, 10]


@pytest.mark.parametrize(
    ("stem", "name_encoding", "manifest_encoding"),
    [
        ("测试", "gbk", "gbk"),
        ("测试", "gbk", "utf-8"),
        ("样例数据", "gbk", "gbk"),
        ("测试", "utf-8", "utf-8"),
        ("größe", "cp437", "utf-8"),
        ("entrée", "cp437", "cp1252"),
        ("entrée", "utf-8", "utf-8"),
    ],
)
def test_read_packages_decodes_names_without_utf8_flag(stem, name_encoding, manifest_encoding):
    files = {LegacyZipInfo(stem + name, name_encoding): data for name, data in TEST_FILES.items()}
    manifest = INIT_YML.replace(": 0", f": {stem}0").encode(manifest_encoding)
    package, contents = read_package({**files, "init.yml": manifest})
    assert contents == TEST_CONTENTS
    assert package.plan.cases[0].input == f"{stem}01.in"


def test_read_packages_composes_decomposed_accents_in_names():
    files = {**add_prefix("e\u0301", TEST_FILES), "init.yml": INIT_YML.replace(": 0", ": é0")}
    assert read_package(files)[1] == TEST_CONTENTS


def test_read_packages_keeps_binary_data_unless_test_overrides():
    manifest = "binary_data: true\n" + INIT_YML.replace("75", "75, binary_data: false")
    files = {**build_package_files(manifest), "01.in": b"\xff\xfe\r\n\0", "02.in": b"\xb2\xe2\r\n"}
    assert [data for data, _ in read_package(files)[1]] == [b"\xff\xfe\r\n\0", b"\xb2\xe2\n"]


def test_compute_test_digest_separates_input_from_answer():
    first, _ = read_package({"1.in": "1\n2\n", "1.out": "3\n"})
    second, _ = read_package({"1.in": "1\n", "1.out": "2\n3\n"})
    assert (
        len({compute_test_digest(package.files, "1.in", "1.out") for package in (first, second)})
        == 2
    )
    assert (first.files["1.in"].size, first.files["1.out"].size) == (4, 2)


def test_read_packages_warns_when_all_answers_are_empty():
    package, contents = read_package({**PACKAGE_FILES, "01.out": "", "02.out": ""})
    assert [answer for _, answer in contents] == [b"", b""]
    assert "Every answer file is empty" in package.warnings[0]


def test_read_packages_defaults_missing_points_with_warning():
    package, _ = read_package(build_package_files(INIT_YML.replace(", points: 75", "")))
    assert [case.points for case in package.plan.cases] == [25, 1]
    assert "testcases[2]" in package.warnings[0]


def test_read_packages_accepts_directory_and_zip_path(tmp_path):
    for name, content in PACKAGE_FILES.items():
        (tmp_path / name).write_text(content)
    assert read_package(tmp_path)[0].files == read_package(PACKAGE_FILES)[0].files
    (tmp_path / "upload.zip").write_bytes(make_zip(PACKAGE_FILES))
    assert read_package(tmp_path / "upload.zip")[0].files == read_package(PACKAGE_FILES)[0].files
