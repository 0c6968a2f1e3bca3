"""An API client that uses one keep-alive connection."""

import time
from typing import Any

import requests

from bench.errors import BenchError

TIMEOUT_S = 120
FINAL_STATUSES = ("finished", "error")


class Client:
    def __init__(self, base_url: str) -> None:
        self._base_url = base_url
        self._session = requests.Session()
        self._session.trust_env = False  # skip the proxy lookup, which takes time

    def close(self) -> None:
        self._session.close()

    def call(self, method: str, path: str, **request_options: Any) -> Any:
        """Return the response's `data`. Raise `BenchError` for an error status."""
        url = f"{self._base_url}/api/v1/{path}"
        response = self._session.request(method, url, timeout=TIMEOUT_S, **request_options)
        if not response.ok:
            raise BenchError(
                f"{method} {url} returned {response.status_code}: {response.text[:1000]}"
            )
        return response.json()["data"]

    def sign_in(self, username: str, password: str) -> None:
        session = self.call("POST", "auth/login", json={"login": username, "password": password})
        self._session.headers["Authorization"] = f"Bearer {session['token']}"

    def import_problem(self, package: bytes, **fields: str | int) -> str:
        """Import `package` and return the new problem's id."""
        files = {"file": ("package.zip", package, "application/zip")}
        return str(self.call("POST", "problems/import", files=files, data=fields)["id"])

    def judge(self, problem_id: str, language: str, code: str) -> tuple[float, dict[str, Any]]:
        """Submit `code`. Return the seconds until its final result arrived, and the result."""
        form = {"problem_id": problem_id, "language": language, "code": code}
        started_at = time.perf_counter()
        submission = self.call("POST", "submissions", json=form)
        while submission["status"] not in FINAL_STATUSES:
            if time.perf_counter() - started_at > TIMEOUT_S:
                raise BenchError(f"Submission is {submission['status']} after {TIMEOUT_S} s.")
            submission = self.call("GET", f"submissions/{submission['id']}?wait=done")
        return time.perf_counter() - started_at, submission["result"]
