"""The wheel, installed outside the checkout without extras, and run by an unprivileged user."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import requests
from django.conf import settings

from bench.directories import create_readable_directory
from bench.server import Server
from common.environment import ASSETS_DIR
from tests.factories.bundles import BUNDLE_EXAMPLES_DIR, build_example_bundle
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.factories.users import PASSWORD

pytestmark = pytest.mark.long
UV = ASSETS_DIR / ".tools/bin/uv"
PACKAGES = ("neuro_oj", *settings.PROJECT_APPS)
ASSET_DIRECTORIES = ("templates", "static", "examples")


def run_command(*command):
    result = subprocess.run(command, cwd=ASSETS_DIR, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def get_world_readable_python(directory):
    """Copy this interpreter to `directory` if other users cannot reach it, as in root's home."""
    executable = Path(sys.executable).resolve()
    if os.geteuid() or all(parent.stat().st_mode & 0o001 for parent in executable.parents):
        return executable
    ignore = shutil.ignore_patterns("site-packages", "test", "__pycache__", "*.a")
    shutil.copytree(sys.base_prefix, directory, symlinks=True, ignore=ignore)
    return directory / executable.relative_to(sys.base_prefix)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    directory = tmp_path_factory.mktemp("dist")
    run_command(
        UV, "build", "--out-dir", directory
    )  # builds the sdist first, and the wheel from it
    [wheel] = directory.glob("*.whl")
    return wheel


def test_wheel_contains_every_tracked_file(wheel):
    tracked_names = run_command("git", "ls-files", "-z", *PACKAGES, *ASSET_DIRECTORIES).split("\0")[
        :-1
    ]
    expected_names = {
        f"neuro_oj/{name}" if name.startswith(ASSET_DIRECTORIES) else name for name in tracked_names
    }
    with zipfile.ZipFile(wheel) as archive:
        assert expected_names - set(archive.namelist()) == set()
        assert not [name for name in archive.namelist() if name.endswith((".pyc", "secret_key"))]


def test_installed_wheel_judges_as_unprivileged_user(wheel):
    with create_readable_directory() as directory:
        run_command(
            UV,
            "venv",
            "--python",
            get_world_readable_python(directory / "python"),
            directory / "venv",
        )
        run_command(
            UV, "pip", "install", "--python", directory / "venv", "-c", "requirements.txt", wheel
        )
        for name in ("cache", "bytecode"):
            (directory / name).mkdir()
            (directory / name).chmod(0o777)
        drop_privileges = ["setpriv", "--reuid=4242", "--regid=4242", "--clear-groups"] * (
            not os.geteuid()
        )
        environment = {
            "NOJ_ADMIN_PASSWORD": PASSWORD,
            "NOJ_LANGUAGES": "python3",
            "HOME": str(directory),
            "LD_LIBRARY_PATH": str(directory / "python/lib"),
            "PYTHONPYCACHEPREFIX": str(directory / "bytecode"),
        }
        program = [*drop_privileges, "env", "--chdir=/", directory / "venv/bin/noj"]
        server = Server(environment, cache=directory / "cache", program=program)
        if drop_privileges:
            for path in (server.directory, server.environment["NOJ_DATA_DIR"]):
                os.chown(path, 4242, 4242)
        with server:
            assert Path(f"/proc/{server.pid}").stat().st_uid != 0
            assert server.api.judge("P1", "python3", ACCEPTED_CODE)[1]["verdict"] == "AC"
            bundle = server.api.import_problem(build_example_bundle("code"))
            solution = (BUNDLE_EXAMPLES_DIR / "code/submissions/right.py").read_text()
            assert server.api.judge(bundle, "python3", solution)[1]["verdict"] == "AC"
            for path in ("problems/P1/", "accounts/login/", "static/css/site.css", "health"):
                assert requests.get(f"{server.base_url}/{path}").ok
