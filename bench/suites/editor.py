"""Time importing and editing a package of typical size, and one ten times as large."""

import io
import json
import random
import re
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import requests

from bench.errors import BenchError
from bench.options import Options
from bench.report import print_progress, print_table
from bench.server import REPOSITORY_ROOT, Server
from bench.timing import Measurement, measure_interleaved

DEFAULT_ROUNDS = 3
TEST_COUNTS = (100, 1000)
NUMBERS_PER_TEST = 20_000  # about 200 KB


def run(options: Options) -> None:
    if not options.select({"workbench": None}):
        return
    rounds = options.rounds or DEFAULT_ROUNDS
    with Server({"NOJ_SANDBOX": "bubblewrap", "NOJ_LANGUAGES": "python3"}) as server:
        print_progress("Writing the packages.")
        packages = [_write_package(server.directory, count) for count in TEST_COUNTS]
        setters = [_SetterClient(server, package) for package in packages]
        rows = []
        for name, action in ACTIONS.items():
            print_progress(f"Timing: {name}.")
            measurements = {
                str(index): _build_measurement(action, setter)
                for index, setter in enumerate(setters)
            }
            small, large = (
                1000 * timing.median
                for timing in measure_interleaved(measurements, rounds).values()
            )
            rows.append([f"{name}, ms", f"{small:.0f}", f"{large:.0f}", f"{large / small:.1f}x"])
        small, large = (_measure_import_peak_mb(server, package) for package in packages)
        rows.append(
            [
                "Peak of `noj problems import`, MB",
                f"{small:.0f}",
                f"{large:.0f}",
                f"{large / small:.1f}x",
            ]
        )
    column_names = ["Operation", *(f"{count:,} tests" for count in TEST_COUNTS), "Growth"]
    print_table(
        f"The problem editor: median of {rounds} rounds, 200 KB a test.", column_names, rows
    )


def _write_package(directory: Path, count: int) -> Path:
    rng, path = random.Random(count), directory / f"{count}.zip"
    numbers = [str(number) for number in rng.choices(range(10**9), k=NUMBERS_PER_TEST)]
    listing = "".join(f"  - {{in: {n}.in, out: {n}.out, points: 1}}\n" for n in range(count))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("init.yml", f"testcases:\n{listing}")
        for number in range(count):
            archive.writestr(f"{number}.in", f"{number}\n{' '.join(numbers)}\n")
            archive.writestr(f"{number}.out", f"{number}\n")
    return path


class _SetterClient:
    def __init__(self, server: Server, package: Path) -> None:
        self._server, self._package = server, package
        self._session = requests.Session()
        self._session.trust_env = False
        self._send_request("GET", "/accounts/login/")
        password = server.environment["NOJ_ADMIN_PASSWORD"]
        self._send_request(
            "POST", "/accounts/login/", data={"login": "admin", "password": password}
        )
        self._problem_path = ""
        self._digests: dict[str, str] = {}

    def upload_package(self, round_number: int) -> None:
        with self._package.open("rb") as file:
            page = self._send_request(
                "POST", "/admin/problems/problem/import/", files={"file": file}
            )
        self._problem_path = page.url.removeprefix(self._server.base_url).removesuffix("change/")

    def view_page(self, round_number: int, page: str) -> None:
        text = self._send_request("GET", self._problem_path + page).text
        if listing := re.search(r'id="file-listing"[^>]*>(.*?)</script>', text):
            self._digests = {file["name"]: file["digest"] for file in json.loads(listing[1])}

    def save_file(self, round_number: int) -> None:
        changes = json.dumps(
            [{"name": "1.out", "base_digest": self._digests["1.out"], "upload": "text"}]
        )
        files = {"text": io.BytesIO(f"round {round_number}".encode())}
        saved = self._send_request(
            "POST", f"{self._problem_path}files/save/", data={"changes": changes}, files=files
        )
        self._digests = {file["name"]: file["digest"] for file in saved.json()["files"]}

    def _send_request(self, method: str, path: str, **arguments: object) -> requests.Response:
        headers = {"X-CSRFToken": self._session.cookies.get("csrftoken") or ""}
        url = self._server.base_url + path
        response = self._session.request(method, url, headers=headers, **arguments)  # type: ignore[arg-type]
        if not response.ok:
            raise BenchError(
                f"{method} {url} returned {response.status_code}: {response.text[:1000]}"
            )
        return response


Action = Callable[[_SetterClient, int], None]
ACTIONS: dict[str, Action] = {
    "Import in the admin": _SetterClient.upload_package,
    "Settings page": partial(_SetterClient.view_page, page="change/"),
    "Files page": partial(_SetterClient.view_page, page="files/"),
    "Open a test": partial(_SetterClient.view_page, page="files/read/?name=1.out"),
    "Save a test": _SetterClient.save_file,
    "A version's changes": partial(_SetterClient.view_page, page="versions/2/"),
}


def _build_measurement(action: Action, setter: _SetterClient) -> Measurement:
    def measure_round(round_number: int) -> float:
        started_at = time.perf_counter()
        action(setter, round_number)
        return time.perf_counter() - started_at

    return measure_round


def _measure_import_peak_mb(server: Server, package: Path) -> float:
    """The command reads its own peak, since a child's starts at its parent's size."""
    script = (
        "import atexit, pathlib; from neuro_oj.cli import main;"
        "atexit.register(lambda: print(pathlib.Path('/proc/self/status').read_text())); main()"
    )
    command = [sys.executable, "-c", script, "problems", "import", str(package)]
    process = subprocess.run(
        command, cwd=REPOSITORY_ROOT, env=server.environment, capture_output=True, text=True
    )
    if process.returncode or not (peak := re.search(r"VmHWM:\s*(\d+)", process.stdout)):
        raise BenchError(f"The import failed: {process.stderr}")
    return int(peak[1]) / 1024
