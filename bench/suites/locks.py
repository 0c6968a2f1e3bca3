"""The longest time for which each large operation holds the write lock, on both databases."""

import json
import subprocess
import sys
from collections.abc import Mapping

from bench.directories import create_readable_directory
from bench.errors import BenchError
from bench.options import Options
from bench.report import format_target_result, print_progress, print_table
from bench.server import REPOSITORY_ROOT, get_inherited_environment
from bench.services import Services

TARGET_MS = 100
MODULE = "bench.locks.operations"


def run(options: Options) -> None:
    print_progress("Timing transactions on SQLite.")
    sqlite_results = _measure_transactions({}, options.scale)
    print_progress("Timing transactions on PostgreSQL.")
    with Services() as services:
        postgresql_results = _measure_transactions(services.create_site(), options.scale)
    rows = []
    for name, sqlite_result in sqlite_results.items():
        results = sqlite_result, postgresql_results[name]
        cells = [f"{1000 * hold_s:.0f} ms of {total_s:.1f} s" for hold_s, total_s in results]
        is_met = all(1000 * hold_s <= TARGET_MS for hold_s, _total_s in results)
        rows.append([name, *cells, format_target_result(is_met)])
    print_table(
        "The longest transaction of each operation, and the operation's whole duration.",
        ["Operation", "SQLite", "PostgreSQL", f"Target: {TARGET_MS} ms"],
        rows,
    )


def _measure_transactions(variables: Mapping[str, str], scale: float) -> dict[str, list[float]]:
    with create_readable_directory() as directory:
        environment = get_inherited_environment() | {
            **variables,
            "NOJ_DATA_DIR": str(directory),
            "DJANGO_SETTINGS_MODULE": "neuro_oj.settings",
        }
        script = f"import django; django.setup(); import {MODULE} as m; m.main({scale})"
        process = subprocess.run(
            [sys.executable, "-c", script],
            cwd=REPOSITORY_ROOT,
            env=environment,
            stdout=subprocess.PIPE,
        )
    if process.returncode:
        raise BenchError(f"{MODULE} exited with code {process.returncode}.")
    return dict(json.loads(process.stdout.splitlines()[-1]))
