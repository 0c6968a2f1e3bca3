"""Builds classic packages in memory, and reads them."""

import io
import tempfile
import warnings
import zipfile
from pathlib import Path

import pytest

from common.diagnostics import PackageError
from judging.engine.task import ProblemData, read_data
from problems.packages.reader import read_packages

INIT_YML = """\
archive: tests.zip
testcases:
  - {in: 01.in, out: 01.out, points: 25}
  - {in: 02.in, out: 02.out, points: 75}
"""
TEST_FILES = {"01.in": "1 2\n", "01.out": "3\n", "02.in": "5 6\n", "02.out": "11\n"}
PACKAGE_FILES = {"init.yml": INIT_YML, **TEST_FILES}
TEST_CONTENTS = [(b"1 2\n", b"3\n"), (b"5 6\n", b"11\n")]
UTF8_NAME_FLAG = 1 << 11


class LegacyZipInfo(zipfile.ZipInfo):
    """A name without the UTF-8 flag, as Windows Explorer and older tools write it."""

    def __init__(self, name, encoding):
        super().__init__(name)
        self.encoded_name = name.encode(encoding)

    def _encodeFilenameFlags(self):
        return self.encoded_name, self.flag_bits & ~UTF8_NAME_FLAG


def make_zip(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with warnings.catch_warnings(), zipfile.ZipFile(buffer, "w") as archive:
        warnings.simplefilter("ignore")  # some tests need duplicate names
        for name, content in files.items():
            entry = zipfile.ZipInfo(name) if isinstance(name, str) else name
            archive.writestr(entry, content, compression)
    return buffer.getvalue()


def add_prefix(directory, files):
    return {directory + name: content for name, content in files.items()}


def build_package_files(manifest):
    return {**TEST_FILES, "init.yml": manifest}


def read_package(upload):
    """Return the package and each test's data. `upload` is a dict of files, zip bytes or a path."""
    if isinstance(upload, dict):
        upload = make_zip(upload)
    source = io.BytesIO(upload) if isinstance(upload, bytes) else upload
    with tempfile.TemporaryDirectory() as name:
        [package] = read_packages(source, Path(name))
        cases = ProblemData(package.plan, package.get_paths()).list_test_cases()
        return package, [(read_data(case.input), read_data(case.answer)) for case in cases]


def get_package_errors(upload):
    with pytest.raises(PackageError) as raised:
        read_package(upload)
    return [str(error) for error in raised.value.diagnostics]
