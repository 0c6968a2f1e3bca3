"""Property tests with arbitrary test data, corrupted zips and mutated manifests."""

import re

from hypothesis import given
from hypothesis import strategies as st

from problems.packages import PackageError
from problems.packages.normalization import normalize_text
from tests.factories.packages import (
    INIT_YML,
    PACKAGE_FILES,
    TEST_CONTENTS,
    build_package_files,
    make_zip,
    read_package,
)

VALID_ZIP = make_zip(PACKAGE_FILES)
YAML_FRAGMENTS = [
    *"{}[],:-?|>'\"#\n\t \0é",
    *["&a ", "*a", "<<: ", "!!set ", "---\n", "%YAML 1.3\n", '"\\ud800"', '"\\UFFFFFFFF"', "~"],
    *["in: ", "out: ", "points: ", "checker: ", "archive: ", "testcases: ", "01.in"],
]


def assert_has_printable_diagnostics(error):
    assert error.diagnostics
    assert all(
        diagnostic.message and str(diagnostic).isprintable() for diagnostic in error.diagnostics
    )


@given(
    text=st.text("a \r\n测😀"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    chunk_size=st.integers(1, 9),
)
def test_normalize_text_ignores_encoding_and_chunk_size(text, encoding, chunk_size):
    data = text.encode(encoding)
    expected = re.sub(r"\r\n?", "\n", text)
    expected = expected and expected.removesuffix("\n") + "\n"
    chunks = [data[start : start + chunk_size] for start in range(0, len(data), chunk_size)]
    assert b"".join(normalize_text(chunks)) == expected.encode()


@given(st.lists(st.tuples(st.binary(), st.binary()), min_size=1, max_size=4))
def test_read_packages_preserves_binary_data(pairs):
    files = {"init.yml": "binary_data: true"}
    for number, (data, answer) in enumerate(pairs):
        files |= {f"{number}.in": data, f"{number}.out": answer}
    assert read_package(files)[1] == pairs


@given(st.dictionaries(st.integers(0, len(VALID_ZIP) - 1), st.integers(0, 255), max_size=4))
def test_read_packages_never_returns_corrupt_data(byte_by_index):
    corrupted = bytes(byte_by_index.get(index, byte) for index, byte in enumerate(VALID_ZIP))
    try:
        _, contents = read_package(corrupted)
    except PackageError as error:
        assert_has_printable_diagnostics(error)
    else:
        assert contents == TEST_CONTENTS


@given(st.integers(0, len(INIT_YML)), st.integers(0, 9), st.lists(st.sampled_from(YAML_FRAGMENTS)))
def test_read_packages_gives_points_or_package_error_for_mutated_manifest(
    start, removed_count, fragments
):
    manifest = INIT_YML[:start] + "".join(fragments) + INIT_YML[start + removed_count :]
    try:
        package, _ = read_package(build_package_files(manifest))
    except PackageError as error:
        assert_has_printable_diagnostics(error)
    else:
        assert sum(case.points for case in package.plan.cases) > 0
