"""Data directories and backups written by earlier releases. Never regenerate these files.

Each release's `facts.json` holds the responses that the release gave for the same data.
"""

import json
import tarfile
import zipfile
from pathlib import Path

import requests

from tests.factories.bundles import BUNDLE_EXAMPLES_DIR
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.factories.users import PASSWORD
from tests.support.polling import wait_for_verdict

RELEASES_DIR = Path(__file__).parents[1] / "compatibility" / "released"


def load_facts(release):
    return json.loads((RELEASES_DIR / release / "facts.json").read_text("utf-8"))


def extract_data_directory(release, directory):
    with tarfile.open(RELEASES_DIR / release / "data.tar.xz") as archive:
        archive.extractall(directory, filter="data")
    return directory


def read_zip_members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def select_recorded_fields(actual, expected):
    """Return `actual` without the keys that `expected` lacks, since responses may gain fields."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {
            key: select_recorded_fields(actual.get(key, "missing"), value)
            for key, value in expected.items()
        }
    if isinstance(expected, list) and isinstance(actual, list) and len(actual) == len(expected):
        return list(map(select_recorded_fields, actual, expected))
    return actual


def assert_serves_release_0_1(server):
    """Assert that `server` has all the data of release 0.1, and can judge its problems."""
    facts, session = load_facts("0.1"), requests.Session()
    session.headers["Authorization"] = f"Bearer {facts['token']}"

    def fetch_path(path):
        response = session.get(server.base_url + path)
        assert response.status_code == 200, path
        return response

    for path, expected in facts["answers"].items():
        actual = fetch_path(f"/api/v1/{path}").json()["data"]
        assert select_recorded_fields(actual, expected) == expected, path

    csrf_token = fetch_path("/accounts/login/").cookies["csrftoken"]
    form = {"csrfmiddlewaretoken": csrf_token, "login": "student", "password": PASSWORD}
    session.post(f"{server.base_url}/accounts/login/", form)
    assert "求和" in fetch_path("/problems/U1/").text
    assert "Wrong answer" in fetch_path("/submissions/").text
    assert fetch_path(facts["picture"]).content.startswith(b"\x89PNG")
    for attempt_id in facts["attempts"]:
        assert facts["picture"] in fetch_path(f"/attempts/{attempt_id}/").text

    assert wait_for_verdict(server, facts["pending"]) == "AC"
    _assert_judges_problems(
        server, fetch_path(f"/submissions/{facts['artifact']}/artifact/").content
    )
    assert "student" in fetch_path("/ranking/").text


def _assert_judges_problems(server, artifact):
    bundle_solution = (BUNDLE_EXAMPLES_DIR / "code/submissions/right.py").read_text()
    assert server.api.judge("U1", "python3", ACCEPTED_CODE)[1]["verdict"] == "AC"
    assert server.api.judge("U2", "python3", bundle_solution)[1]["verdict"] == "AC"
    files = {"file": ("again.zip", artifact, "application/zip")}
    submission = server.api.call("POST", "submissions", data={"problem_id": "U3"}, files=files)
    assert wait_for_verdict(server, submission["id"]) == "AC"
