"""Time paper pages, a regrade and concurrent submits, against a plain page."""

import re
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from http import HTTPStatus

from bench.options import Options
from bench.page_client import PageClient
from bench.paper_load import run_submit_load
from bench.report import format_target_result, print_progress, print_table
from bench.seeding.manifest import SeedManifest
from bench.seeding.server import start_seeded_server
from bench.timing import Measurement, measure_interleaved

DEFAULT_ROUNDS = 10
PLAIN_PAGE = "plain-page"
PLAIN_REQUEST_COUNT = 100
ADMIN_PATH = "/admin/objective/paper"
PAGES = {
    "paper-take-10": "/attempts/{small_open}/",
    "paper-take-100": "/attempts/{large_open}/",
    "paper-take-500": "/attempts/{huge_open}/",
    "paper-review-100": "/attempts/{large_done}/",
    "paper-questions-500": ADMIN_PATH + "/{huge}/questions/",
    "paper-grid-100": ADMIN_PATH + "/{large}/results/",
    "paper-analysis-10": ADMIN_PATH + "/{small}/analysis/",
    "paper-analysis-100": ADMIN_PATH + "/{large}/analysis/",
    "paper-analysis-500": ADMIN_PATH + "/{huge}/analysis/",
    "paper-export-csv-100": ADMIN_PATH + "/{large}/results/export.csv",
}
REGRADE, SUBMIT_LOAD = "paper-regrade-100", "paper-submit-load"
WORKLOADS_WITH_TARGET = ("paper-analysis-100", REGRADE)


def run(options: Options) -> None:
    selected = options.select(dict.fromkeys([*PAGES, REGRADE, SUBMIT_LOAD]))
    if not selected:
        return
    with start_seeded_server("bench.seeding.papers", options) as (server, manifest):
        if names := [name for name in selected if name != SUBMIT_LOAD]:
            _measure_pages(server.base_url, manifest, names, options.rounds or DEFAULT_ROUNDS)
        if SUBMIT_LOAD in selected:
            run_submit_load(server.base_url, manifest)


def _measure_pages(base_url: str, manifest: SeedManifest, names: list[str], rounds: int) -> None:
    print_progress("Timing papers.")
    teacher, student = (
        PageClient(base_url, manifest.headers[name]) for name in ("teacher", "student0")
    )
    measurements = {
        PLAIN_PAGE: _build_page_measurement(
            student, "/bench/plain/", request_count=PLAIN_REQUEST_COUNT
        )
    }
    for name in names:
        if name == REGRADE:
            measurements[name] = partial(_measure_regrade, teacher, manifest)
        else:
            path = PAGES[name].format_map(manifest.url_parameters)
            measurements[name] = _build_page_measurement(
                teacher if path.startswith(ADMIN_PATH) else student, path
            )
    timings = measure_interleaved(measurements, rounds)
    rows = []
    for name, timing in timings.items():
        ratio = timing.median / timings[PLAIN_PAGE].median
        target_result = (
            format_target_result(ratio < PLAIN_REQUEST_COUNT)
            if name in WORKLOADS_WITH_TARGET
            else ""
        )
        rows.append([name, timing.format_ms(decimals=1), f"{ratio:.0f}x", target_result])
    print_table(
        f"Papers by number of questions, in ms: median (min-max) of {rounds} rounds.\n"
        f"{manifest.summary} The regrade is its preview plus its application.",
        ["Page", "Time", "Ratio to plain page", f"Target: under {PLAIN_REQUEST_COUNT}x"],
        rows,
    )


def _measure_seconds(client: PageClient, action: Callable[[], object]) -> float:
    with closing(client):  # the server would close it while other pages are timed
        started_at = time.perf_counter()
        action()
        return time.perf_counter() - started_at


def _build_page_measurement(client: PageClient, path: str, request_count: int = 1) -> Measurement:
    return lambda _: (
        _measure_seconds(client, lambda: [client.get(path) for _ in range(request_count)])
        / request_count
    )


def _measure_regrade(teacher: PageClient, manifest: SeedManifest, round_number: int) -> float:
    """Switch the first question's key between A and B, which changes most students' scores."""
    path = (ADMIN_PATH + "/{large}/questions/{large_question}/key/").format_map(
        manifest.url_parameters
    )
    form = {"answer": "BA"[round_number % 2]}

    def preview_and_apply() -> None:
        preview = teacher.post(path, form, HTTPStatus.OK)
        revision = re.findall(r'name="revision" value="(\d+)"', preview)[0]
        teacher.post(path, form | {"revision": revision, "apply": ""}, HTTPStatus.FOUND)

    return _measure_seconds(teacher, preview_and_apply)
