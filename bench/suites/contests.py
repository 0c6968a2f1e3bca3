"""Time scoreboards and gradebooks against a plain page, and similarity against compilation."""

import random
import re
import time
from contextlib import closing
from datetime import datetime
from functools import partial

from bench.errors import BenchError
from bench.options import Options
from bench.page_client import PageClient
from bench.programs import generate_program
from bench.report import format_target_result, print_progress, print_table
from bench.seeding.manifest import SeedManifest
from bench.seeding.server import start_seeded_server
from bench.server import Server
from bench.timing import Measurement, measure_interleaved

DEFAULT_ROUNDS, SIMILARITY_ROUNDS = 30, 1
PLAIN_PAGE, SIMILARITY = "plain-page", "similarity"
TARGET_RATIO, COMPILE_COUNT = 5, 30
CONTEST_PATH, COURSE_PATH = "/activities/{contest}/", "/classes/{course}/"
PAGES = {  # role and path
    "scoreboard": ("student", CONTEST_PATH + "scoreboard/"),
    "scoreboard-last-page": ("student", CONTEST_PATH + "scoreboard/?page=9999"),
    "scoreboard-jury": ("teacher", CONTEST_PATH + "scoreboard/"),
    "gradebook": ("teacher", COURSE_PATH + "gradebook/"),
    "api-scoreboard": ("student", "/api/v1/contests/{contest}/scoreboard"),
    "contest-overview": ("student", CONTEST_PATH),
    "contest-problem": ("student", CONTEST_PATH + "problems/A/"),
    "contest-status": ("student", CONTEST_PATH + "news/"),
    "contest-grades": ("teacher", CONTEST_PATH + "marks/"),
    "contest-submissions": ("teacher", CONTEST_PATH + "submissions/"),
    "course-own-grades": ("student", COURSE_PATH),
}
PAGES_WITH_TARGET = ("scoreboard", "gradebook")


def run(options: Options) -> None:
    selected = options.select(dict.fromkeys([*PAGES, SIMILARITY]))
    if not selected:
        return
    with start_seeded_server("bench.seeding.contests", options) as (server, manifest):
        if names := [name for name in selected if name in PAGES]:
            _measure_pages(server, manifest, names, options.rounds or DEFAULT_ROUNDS)
        if SIMILARITY in selected:
            _report_similarity(server, manifest, options.rounds or SIMILARITY_ROUNDS)


def _measure_pages(server: Server, manifest: SeedManifest, names: list[str], rounds: int) -> None:
    print_progress("Timing contests and courses.")
    clients = {
        name: PageClient(server.base_url, headers) for name, headers in manifest.headers.items()
    }
    pages = {PLAIN_PAGE: ("student", "/bench/plain/")} | {name: PAGES[name] for name in names}
    measurements = {
        name: _build_page_measurement(clients[role], path.format_map(manifest.url_parameters))
        for name, (role, path) in pages.items()
    }
    timings, rows = measure_interleaved(measurements, rounds), []
    for name, timing in timings.items():
        ratio = timing.median / timings[PLAIN_PAGE].median
        target_result = (
            format_target_result(ratio <= TARGET_RATIO)
            if name.startswith(PAGES_WITH_TARGET)
            else ""
        )
        rows.append([name, timing.format_ms(decimals=1), f"{ratio:.1f}x", target_result])
    print_table(
        f"Contests and courses, in ms: median (min-max) of {rounds} rounds.\n{manifest.summary}",
        ["Page", "Time", "Ratio to plain page", f"Target: within {TARGET_RATIO}x"],
        rows,
    )


def _build_page_measurement(client: PageClient, path: str) -> Measurement:
    def measure_round(round_number: int) -> float:
        started_at = time.perf_counter()
        client.get(path)
        return time.perf_counter() - started_at

    return measure_round


def _report_similarity(server: Server, manifest: SeedManifest, rounds: int) -> None:
    print_progress("Timing similarity.")
    label = f"Comparing {manifest.url_parameters['program_count']:,}"
    measurements: dict[str, Measurement] = {
        label: partial(_measure_similarity, server, manifest),
        f"Compiling {COMPILE_COUNT}": partial(_measure_compilation, server, manifest),
    }
    timings = measure_interleaved(measurements, rounds)
    similarity_s, compilation_s = (timing.median for timing in timings.values())
    print_table(
        f"Similarity of C++ programs of 60 lines, in ms: median (min-max) of {rounds} rounds. "
        f"Its page ranked all {manifest.url_parameters['copy_count']} obfuscated copies first, "
        f"and takes {similarity_s / compilation_s:.2f} of the time to compile: "
        f"{format_target_result(similarity_s < compilation_s)}.",
        ["Work", "Time"],
        ([name, timing.format_ms()] for name, timing in timings.items()),
    )


def _measure_similarity(server: Server, manifest: SeedManifest, round_number: int) -> float:
    with closing(PageClient(server.base_url, manifest.headers["teacher"])) as teacher:
        started_at = time.perf_counter()
        page = teacher.get("/activities/{homework}/similarity/".format_map(manifest.url_parameters))
        seconds = time.perf_counter() - started_at
    program_count, copy_count = (
        int(manifest.url_parameters["program_count"]),
        int(manifest.url_parameters["copy_count"]),
    )
    top_pairs = re.findall(r">student(\d+)<.*?>student(\d+)<", page, re.DOTALL)[:copy_count]
    if set(top_pairs) != {(str(n), str(program_count - copy_count + n)) for n in range(copy_count)}:
        raise BenchError("The obfuscated copies were not ranked first.")
    return seconds


def _measure_compilation(server: Server, manifest: SeedManifest, round_number: int) -> float:
    """Sum the judge's own times for test runs, which compile and then run for a millisecond."""
    rng, seconds = random.Random(round_number), 0.0
    path = f"problems/{manifest.url_parameters['example']}/self-test"
    for _ in range(COMPILE_COUNT if round_number else 1):  # round 0 only warms up
        form = {"language": "cpp", "code": "\n".join(generate_program(rng)), "input": "1 2"}
        test_run = server.api.call("POST", path, json=form)
        while test_run["result"] is None:
            test_run = server.api.call("GET", f"self-tests/{test_run['id']}?wait=done")
        if test_run["result"]["verdict"] != "AC":
            raise BenchError(f"A program did not compile and run: {test_run['result']}")
        started_at, finished_at = (test_run[f"judge_{edge}_at"] for edge in ("started", "finished"))
        seconds += (
            datetime.fromisoformat(finished_at) - datetime.fromisoformat(started_at)
        ).total_seconds()
    return seconds
