"""Kattis packages may contain symbolic links, which are resolved only inside the upload."""

import io
import shutil
import stat
import zipfile

import pytest

from problems.packages import PackageError
from problems.packages.reader import read_packages
from tests.factories.external_packages import FORMAT_EXAMPLES_DIR, load_format_example, remove_files
from tests.factories.packages import make_zip

LINK_PATH = "data/secret/group2/1.in"


@pytest.fixture(params=["zip", "directory"])
def read_with_link(request, tmp_path):
    def read_link_package(target):
        if request.param == "zip":
            entry = zipfile.ZipInfo(LINK_PATH)
            entry.external_attr = (stat.S_IFLNK | 0o777) << 16
            source = io.BytesIO(
                make_zip(
                    remove_files(load_format_example("kattis-legacy"), LINK_PATH) | {entry: target}
                )
            )
        else:
            source = shutil.copytree(FORMAT_EXAMPLES_DIR / "kattis-legacy", tmp_path / "package")
            (source / LINK_PATH).unlink()
            (source / LINK_PATH).symlink_to(target)
        (tmp_path / "outside").write_text("private")
        return read_packages(source, tmp_path)[0]

    return read_link_package


def test_read_packages_resolves_link_inside_upload(read_with_link):
    assert read_with_link("../../sample/1.in").get_paths()[LINK_PATH].read_text() == "3\n1 2 4\n"


@pytest.mark.parametrize("target", ["/problem.yaml", "../../../../outside", "1.in", "../group1"])
def test_read_packages_rejects_link_without_target_file_in_upload(read_with_link, target):
    with pytest.raises(PackageError, match=f"{LINK_PATH}: This is a symbolic link"):
        read_with_link(target)
