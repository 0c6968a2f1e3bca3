"""The peak memory of each parser on inputs that expand, and on the largest valid paper."""

import multiprocessing
import os
import re
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

import django

from bench import parser_inputs as inputs
from bench.directories import create_readable_directory
from bench.options import Options
from bench.report import print_progress, print_table

SHEET = "xl/worksheets/sheet1.xml"
ATTRIBUTES = " ".join(f'{name}="11"' for name in "bcdefghi")
UNCLOSED_TAGS = "".join(f"<b x={index}>" for index in range(500))

# Each workload names a parser in `bench.parser_calls`, and builds its input.
WORKLOADS: dict[str, tuple[str, Callable[[], bytes]]] = {
    "JSON: largest valid paper": ("bundle", inputs.build_largest_valid_paper),
    "JSON: empty objects": ("bundle", lambda: inputs.build_paper(inputs.build_json_array("{}"))),
    "JSON: one wide string": (
        "bundle",
        lambda: inputs.build_paper(f'["{inputs.EMOJI}{"a" * (16 * inputs.MIB - 20)}"]'),
    ),
    "Zip: 350,000 entries": ("artifact", lambda: inputs.build_zip_directory(350_000)),
    "Zip: deep paths": (
        "artifact",
        lambda: inputs.build_zip({f"{index}/{'a/' * 240}x": "" for index in range(9999)}),
    ),
    "YAML: one scalar": (
        "package",
        lambda: inputs.build_zip({"init.yml": "a: " + "中 " * 500_000}),
    ),
    "XML: attributes": ("package", lambda: inputs.build_fps(f"<a {ATTRIBUTES}/>" * 499_000)),
    "XML: 200 long statements": (
        "package",
        lambda: inputs.build_fps(f"<description>{inputs.EMOJI}{'a' * 490_000}</description>", 200),
    ),
    "XLSX: one long row": ("xlsx", lambda: inputs.build_workbook(SHEET, "</row>", "<c/>", 10**6)),
    "XLSX: styles": (
        "xlsx",
        lambda: inputs.build_workbook("xl/styles.xml", "</cellXfs>", "<xf/>", 200_000),
    ),
    "PNG: 49 megapixels": ("image", lambda: inputs.build_image("PNG", "RGBA", 7000)),
    "WebP: 13 megapixels": (
        "image",
        lambda: inputs.build_image("WEBP", "RGB", 3600, lossless=True, method=0),
    ),
    "JPEG: progressive CMYK": (
        "image",
        lambda: inputs.build_image("JPEG", "CMYK", 7000, progressive=True),
    ),
    "Markdown: reference links": (
        "markdown",
        lambda: f"[a]: /{'b' * 50_000}\n\n{'[a] ' * 5000}".encode(),
    ),
    "Markdown: unclosed tags": (
        "markdown",
        lambda: f"<div><p>{UNCLOSED_TAGS}</p>{'<p>x</p>' * 5000}</b></div>".encode(),
    ),
}


def run(options: Options) -> None:
    rows = []
    context = multiprocessing.get_context("spawn")  # a fork would reuse this process's free memory
    with (
        create_readable_directory() as directory,
        ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool,
    ):
        for name, (parser_name, build_input) in options.select(WORKLOADS).items():
            print_progress(f"Parsing: {name}.")
            content = build_input()
            peak_mb, outcome = pool.submit(
                _measure_peak_mb, parser_name, content, directory
            ).result()
            rows.append([name, f"{len(content) / 1024:,.0f}", f"{peak_mb:.0f}", outcome])
    print_table("Parsers: growth of resident memory.", ["Input", "KB", "Peak MB", "Result"], rows)


def _measure_peak_mb(parser_name: str, content: bytes, directory: Path) -> tuple[float, str]:
    os.environ.update(DJANGO_SETTINGS_MODULE="neuro_oj.settings", NOJ_DATA_DIR=str(directory))
    django.setup()
    parse = import_module("bench.parser_calls").build_parser_call(parser_name, content, directory)
    Path("/proc/self/clear_refs").write_text("5")  # resets VmHWM
    baseline_kb = _read_peak_kb()
    try:
        parse()
        outcome = "accepted"
    except Exception as error:
        outcome = type(error).__name__
    return (_read_peak_kb() - baseline_kb) / 1024, outcome


def _read_peak_kb() -> int:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0])
