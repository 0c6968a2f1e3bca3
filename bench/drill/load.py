"""Submit solutions with known verdicts, and retry while the site is unavailable."""

import io
import random
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from typing import Any

import requests

from bench.client import Client
from bench.drill.cluster import ADMIN_PASSWORD, Cluster
from bench.drill.nodes import wait_until
from bench.errors import BenchError
from bench.server import REPOSITORY_ROOT

STUDENT_COUNT = 20
CREATE_STUDENTS_SCRIPT = f"""
from accounts.models import User
from accounts.services.tokens import create_login_token
for number in range({STUDENT_COUNT}):
    print(create_login_token(User.objects.create_user(f"student{{number}}")))
"""
ARTIFACT_PROBLEM = REPOSITORY_ROOT / "examples" / "bundles" / "artifact"
READ_INPUT_CODE = "a, b = map(int, input().split())\n"


@dataclass(frozen=True)
class Solution:
    verdict: str
    score: int
    code: str = ""  # if empty, the example's artifact is submitted
    language: str = "python3"


C_SOLUTION_CODE = (
    '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
)
SOLUTION_WEIGHTS = {
    Solution("AC", 10000, READ_INPUT_CODE + "print(a + b)"): 35,
    Solution("AC", 10000, READ_INPUT_CODE + "import time; time.sleep(0.1); print(a + b)"): 20,
    Solution("AC", 10000, C_SOLUTION_CODE, "c"): 7,
    Solution("AC", 10000): 3,
    Solution("WA", 5000, READ_INPUT_CODE + "print(abs(a) + b)"): 20,
    Solution("RE", 0, "raise ValueError"): 7,
    Solution("CE", 0, "int main( {", "c"): 3,
    Solution("MLE", 0, "x = b'x' * (100 << 20)"): 3,
    Solution("TLE", 5000, READ_INPUT_CODE + "while a < 0: pass\nprint(a + b)"): 2,
}


@dataclass
class SubmissionRecord:
    student_index: int
    problem: str
    solution: Solution
    fault: str
    uuid: str = ""  # set when the site has accepted it


class SubmissionLoad:
    def __init__(self, cluster: Cluster, seed: int) -> None:
        self.submissions: dict[str, SubmissionRecord] = {}  # by file name
        self.retry_count = 0
        self._web_nodes = cluster.web_nodes
        self._rng = random.Random(seed)
        self._file_numbers = count()
        command = [sys.executable, "-m", "neuro_oj", "shell", "-v0", "-c", CREATE_STUDENTS_SCRIPT]
        self._tokens = subprocess.check_output(command, env=self._web_nodes[0].environment).split()
        self._admin = Client(self._web_nodes[0].base_url)
        self._admin.sign_in("admin", ADMIN_PASSWORD)
        files = {path.name: path.read_text() for path in ARTIFACT_PROBLEM.glob("*.*")}
        self._artifact_problem = self._admin.import_problem(_build_zip(files), visibility="public")
        artifact_paths = (ARTIFACT_PROBLEM / "submissions" / "word_list").glob("*.*")
        self._artifact = _build_zip({path.name: path.read_text() for path in artifact_paths})

    def create_problem(self) -> str:
        """Import a problem with two uncached tests, one of which has a negative number."""
        files: dict[str, str] = {}
        for number, sign in enumerate((1, -1), 1):
            a, b = sign * self._rng.randint(1, 10**8), self._rng.randint(1, 10**8)
            files |= {f"{number}.in": f"{a} {b}\n", f"{number}.out": f"{a + b}\n"}
        limits = {"time_limit_ms": 500, "memory_limit_mb": 64}
        return self._admin.import_problem(_build_zip(files), visibility="public", **limits)

    def plan_submissions(self, problem: str, fault: str, size: int) -> list[str]:
        solutions = self._rng.choices(
            list(SOLUTION_WEIGHTS), list(SOLUTION_WEIGHTS.values()), k=size
        )
        return [self.plan_submission(problem, fault, solution) for solution in solutions]

    def plan_submission(self, problem: str, fault: str, solution: Solution) -> str:
        name = f"{next(self._file_numbers)}.{'txt' if solution.code else 'zip'}"
        problem = problem if solution.code else self._artifact_problem
        self.submissions[name] = SubmissionRecord(
            self._rng.randrange(STUDENT_COUNT), problem, solution, fault
        )
        return name

    def submit_all(self, names: list[str], *, duration_s: float) -> None:
        with ThreadPoolExecutor(8) as pool:
            futures = []
            for name in names:
                futures.append(pool.submit(self.submit, name))
                time.sleep(duration_s / len(names))
            for future in futures:
                future.result()

    def submit(self, name: str) -> None:
        wait_until(lambda: self._try_submit(name), "the site to accept a submission")

    def get_result(self, record: SubmissionRecord) -> dict[str, Any]:
        return dict(self._admin.call("GET", f"submissions/{record.uuid}")["result"] or {})

    def _try_submit(self, name: str) -> bool:
        record = self.submissions[name]
        files = (
            None if record.solution.code else {"file": (name, self._artifact, "application/zip")}
        )
        form = {"problem_id": record.problem}
        if solution := record.solution.code:
            form |= {"language": record.solution.language, "code": solution, "file_name": name}
        url = f"{random.choice(self._web_nodes).base_url}/api/v1/submissions"
        headers = {"Authorization": b"Bearer " + self._tokens[record.student_index]}
        try:
            with closing(requests.Session()) as session:
                session.trust_env = False
                response = session.post(url, form, files=files, headers=headers, timeout=120)
        except requests.RequestException:
            response = None
        if response is None or response.status_code == 503:
            self.retry_count += 1
            time.sleep(0.5)
            return False
        if response.status_code != 201:
            raise BenchError(f"POST {url} returned {response.status_code}: {response.text[:500]}")
        record.uuid = response.json()["data"]["id"]
        return True


def _build_zip(files: dict[str, str]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return output.getvalue()
