"""Load test: a course submits one paper within ten seconds, and each student submits twice."""

import csv
import io
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPException

from bench.errors import BenchError
from bench.page_client import PageClient
from bench.report import format_target_result, print_progress, print_table
from bench.seeding.manifest import SeedManifest
from bench.timing import Timing

WINDOW_S = 10


def run_submit_load(base_url: str, manifest: SeedManifest) -> None:
    names = [name for name in manifest.headers if name != "teacher"]
    print_progress(f"{len(names)} students are starting a paper.")
    students = [PageClient(base_url, manifest.headers[name]) for name in names]
    start_path = f"/problems/{manifest.url_parameters['exam']}/start/"
    paths = []
    for student in students:
        with closing(student):
            paths.append(student.post(start_path, {}, HTTPStatus.FOUND))
    with closing(students[0]):
        page = students[0].get(paths[0])
    revision = re.findall(r'name="revision" value="(\d+)"', page)[0]
    single_choice_names = re.findall(r'type="radio" name="([^"]+)" value="A"', page)
    # Each correct answer is one point, so a score identifies the answers that were graded.
    expected_scores = {name: index % len(single_choice_names) for index, name in enumerate(names)}
    started_at = time.perf_counter()

    def submit_attempt(index: int) -> float | None:
        form = {
            "revision": revision,
            **dict.fromkeys(single_choice_names[: expected_scores[names[index]]], "A"),
        }
        time.sleep(max(0, started_at + WINDOW_S * index / len(names) - time.perf_counter()))
        submitted_at = time.perf_counter()
        with closing(students[index]) as student:
            try:
                for _ in range(2):
                    student.post(paths[index], form, HTTPStatus.FOUND)
                student.get(paths[index])
            except (BenchError, HTTPException, OSError):
                return None
        return time.perf_counter() - submitted_at

    with ThreadPoolExecutor(len(names)) as pool:
        latencies_s = list(pool.map(submit_attempt, range(len(names))))
    _print_report(base_url, manifest, expected_scores, latencies_s)


def _print_report(
    base_url: str,
    manifest: SeedManifest,
    expected_scores: dict[str, int],
    latencies_s: list[float | None],
) -> None:
    admin_path = f"/admin/objective/paper/{manifest.url_parameters['exam_pk']}"
    with closing(PageClient(base_url, manifest.headers["teacher"])) as teacher:
        _, *rows = csv.reader(io.StringIO(teacher.get(f"{admin_path}/results/export.csv")))
        stored_count = int(
            re.findall(r"<b>(\d+)</b> submitted", teacher.get(f"{admin_path}/attempts/"))[0]
        )
    scores = {row[0]: float(row[1]) for row in rows}
    lost_count = sum(scores.get(name) != score for name, score in expected_scores.items())
    error_counts = [lost_count, stored_count - len(scores), latencies_s.count(None)]
    timing = Timing([latency_s for latency_s in latencies_s if latency_s is not None] or [0])
    print_table(
        f"Submitting 100 questions within {WINDOW_S} s, twice each, and opening the result.",
        ["Students", "Lost", "Counted twice", "Errors", "Latency in ms", "Target: none"],
        [
            [
                str(len(expected_scores)),
                *map(str, error_counts),
                timing.format_ms(),
                format_target_result(not any(error_counts)),
            ]
        ],
    )
