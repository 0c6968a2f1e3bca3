"""Time the pages of a large site.

The baselines are a plain page (the empty base template), the same page with a tenth of the data,
and the same page without 1,000 polling browsers.
"""

import random
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple
from urllib.parse import urlsplit

import psycopg

from bench.client import TIMEOUT_S
from bench.errors import BenchError
from bench.options import Options
from bench.report import format_target_result, print_progress, print_table
from bench.seeding.manifest import SeedManifest
from bench.seeding.server import start_seeded_server
from bench.server import Server
from bench.site.cache import CachedSite, Database
from bench.site.pages import BASELINES, PAGES, PLAIN_PAGE, Page
from bench.site.polling_load import Poller, run_pollers
from bench.timing import Measurement, measure_interleaved

DEFAULT_ROUNDS = 20
MAX_PLAIN_RATIO, MAX_GROWTH_RATIO = 3, 1.5
POLLING_WORKLOAD = "waiting-browsers"
PROBE_PAGE = PAGES["problem-list"]
LOADED_DURATION_S, IDLE_DURATION_S, MAX_PAUSE_S = 8, 3, 0.04
# The pages' polling intervals, and the server's long-poll timeout.
RESULT_INTERVAL_S, SCOREBOARD_INTERVAL_S, STATUS_INTERVAL_S, LONG_POLL_TIMEOUT_S = 0.05, 15, 30, 25


class Site(NamedTuple):
    server: Server
    manifest: SeedManifest
    connection: HTTPConnection  # the overhead of `requests` would move every ratio toward 1


def run(options: Options) -> None:
    """A row's full name starts with its database, so `--only sqlite` picks one."""
    rows = [f"{database}/{name}" for database in Database for name in (*PAGES, POLLING_WORKLOAD)]
    selected = options.select(dict.fromkeys(rows))
    for database in Database:
        pages = {name: page for name, page in PAGES.items() if f"{database}/{name}" in selected}
        has_polling_workload = f"{database}/{POLLING_WORKLOAD}" in selected
        if not (pages or has_polling_workload):
            continue
        with _start_site(database, options) as large_site:
            if pages:
                with _start_site(
                    database, replace(options, scale=options.scale / 10)
                ) as small_site:
                    _measure_pages(
                        database, large_site, small_site, pages, options.rounds or DEFAULT_ROUNDS
                    )
            if has_polling_workload:
                _measure_under_polling_load(database, large_site)


@contextmanager
def _start_site(database: Database, options: Options) -> Iterator[Site]:
    with ExitStack() as stack:
        cached_site = CachedSite(database, options.scale)
        server, manifest = stack.enter_context(
            start_seeded_server("bench.site.seeding", options, cached_site)
        )
        connection = HTTPConnection(urlsplit(server.base_url).netloc, timeout=TIMEOUT_S)
        yield Site(server, manifest, stack.enter_context(closing(connection)))


def _measure_pages(
    database: Database, large_site: Site, small_site: Site, pages: Mapping[str, Page], rounds: int
) -> None:
    print_progress(f"Timing pages on {database}.")
    measurements = {
        f"{name}{suffix}": _build_page_measurement(site, page)
        for name, page in {**BASELINES, **pages}.items()
        for suffix, site in (("", large_site), ("/10", small_site))
    }
    timings, rows = measure_interleaved(measurements, rounds), []
    for name in (*BASELINES, *pages):
        timing = timings[name]
        plain_ratio, growth_ratio = (
            timing.median / timings[key].median for key in (PLAIN_PAGE, f"{name}/10")
        )
        target_result = format_target_result(
            plain_ratio <= MAX_PLAIN_RATIO and growth_ratio <= MAX_GROWTH_RATIO
        )
        ratios = [f"{plain_ratio:.1f}x", f"{growth_ratio:.2f}x"]
        rows.append(
            [name, timing.format_ms(decimals=1), *ratios, target_result if name in pages else ""]
        )
    print_table(
        f"Pages on {database}, in ms: median (min-max) of {rounds} rounds.\n"
        f"{large_site.manifest.summary}",
        [
            "Page",
            "Time",
            "Ratio to plain page",
            "Ratio to a tenth",
            f"Within {MAX_PLAIN_RATIO}x and {MAX_GROWTH_RATIO}x",
        ],
        rows,
    )


def _measure_under_polling_load(database: Database, site: Site) -> None:
    """Compare the latency under each load with the idle latency just before it."""
    print_progress(f"Timing a page among waiting browsers on {database}.")
    contest = f"/activities/{site.manifest.url_parameters['contest']}"
    browsers = site.manifest.browsers
    result_pollers = [
        Poller(f"/submissions/{key}/result/?wait=0", cookie, RESULT_INTERVAL_S)
        for cookie, key in browsers
    ]
    scoreboard_pollers = [
        Poller(f"{contest}/scoreboard/", cookie, SCOREBOARD_INTERVAL_S, is_refresh=True)
        for cookie, _ in browsers
    ]
    # Fewer pollers at a shorter interval give the same load, with the scoreboards' ramp-up.
    status_browsers = browsers[: len(browsers) * SCOREBOARD_INTERVAL_S // STATUS_INTERVAL_S]
    status_pollers = [
        Poller(f"{contest}/news/", cookie, SCOREBOARD_INTERVAL_S) for cookie, _ in status_browsers
    ]
    rows = []
    for name, pollers, ramp_up_s in (
        (
            "a scoreboard",
            random.Random(0).sample(
                scoreboard_pollers + status_pollers, len(scoreboard_pollers + status_pollers)
            ),
            SCOREBOARD_INTERVAL_S,
        ),
        ("verdicts", result_pollers, LONG_POLL_TIMEOUT_S),
    ):
        _wait_until_idle(site)
        idle_samples = _sample_latency(site, IDLE_DURATION_S)
        with run_pollers(site.server.base_url, pollers, ramp_up_s=ramp_up_s) as counters:
            before = counters.successes.value
            loaded_samples, connections = (
                _sample_latency(site, LOADED_DURATION_S),
                _count_connections(site.server),
            )
            rate = (counters.successes.value - before) / LOADED_DURATION_S
        percentiles = [quantiles(samples, n=20)[-1] for samples in (idle_samples, loaded_samples)]
        medians = [median(samples) for samples in (idle_samples, loaded_samples)]
        times = [
            f"{1000 * a:.1f} to {1000 * b:.1f} ({b / a:.2f}x)" for a, b in (medians, percentiles)
        ]
        rows.append([name, *times, f"{rate:.0f}", str(connections)])
    print_table(
        f"The problem list on {database}, in ms, alone and while {len(browsers):,} browsers wait.",
        ["Waiting on", "Median", "95th percentile", "Polls per second", "DB connections"],
        rows,
    )


def _wait_until_idle(site: Site) -> None:
    """Refreshes are served in order, so this one returns after those of the previous load."""
    site.connection.close()
    site.connection.request("GET", BASELINES["bare-view"].path, headers={"X-Refresh": "1"})
    site.connection.getresponse().read()


def _sample_latency(site: Site, seconds: float) -> list[float]:
    """Request `PROBE_PAGE` at random intervals for `seconds`."""
    site.connection.close()  # the server closes idle connections
    measure, rng = _build_page_measurement(site, PROBE_PAGE), random.Random(0)
    samples: list[float] = []
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline or len(samples) < 2:
        samples.append(measure(0))
        time.sleep(rng.uniform(0, MAX_PAUSE_S))
    return samples


def _count_connections(server: Server) -> int:
    if url := server.environment.get("DATABASE_URL"):
        with psycopg.connect(url) as connection:
            query = "SELECT FROM pg_stat_activity WHERE application_name = 'neuro_oj'"
            return connection.execute(query).rowcount
    files = Path(f"/proc/{server.pid}/fd").iterdir()
    return sum(file.resolve().name == "db.sqlite3" for file in files)


def _build_page_measurement(site: Site, page: Page) -> Measurement:
    path, headers = (
        page.path.format_map(site.manifest.url_parameters),
        site.manifest.headers[page.role],
    )

    def measure_round(round_number: int) -> float:
        started_at = time.perf_counter()
        site.connection.request("GET", path, headers=headers)
        response = site.connection.getresponse()
        response.read()
        seconds = time.perf_counter() - started_at
        if response.status != HTTPStatus.OK:  # such as a quick redirect to the sign-in page
            raise BenchError(f"{path} returned {response.status}.")
        return seconds

    return measure_round
