"""Detects the format of each problem in an upload, and calls its reader."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO

from common.diagnostics import Diagnostics
from common.i18n import gettext as _
from common.i18n import gettext_noop
from problems.packages import limits
from problems.packages.budget import ParsingBudget
from problems.packages.discovery import find_init_yml
from problems.packages.files import CHUNK_BYTES, PackageFiles
from problems.packages.formats.context import ReaderContext, build_problem_count_error
from problems.packages.formats.fps.reader import has_fps_header, is_fps_file, read_fps_documents
from problems.packages.formats.hydro.reader import read_hydro_export, read_hydro_test_data
from problems.packages.formats.hydro.subtasks import build_natural_sort_key
from problems.packages.formats.kattis.reader import read_kattis_package
from problems.packages.formats.polygon.reader import read_polygon_package
from problems.packages.parsed_package import ParsedPackage

# The second argument is the name of the marker: the file that identifies the format.
type FormatReader = Callable[[ReaderContext, str], ParsedPackage]


def _build_rejecting_reader(message: str) -> FormatReader:
    """Return a reader that rejects an unsupported format with `message`.

    Discovering such a package's tests by name would drop its checker, subtasks and points.
    """

    def reject_package(context: ReaderContext, marker: str) -> ParsedPackage:
        raise context.build_error(marker, "", _(message))

    return reject_package


def _read_kattis_or_hydro(context: ReaderContext, marker: str) -> ParsedPackage:
    read_package = read_kattis_package if context.get_files_under("data/") else read_hydro_export
    return read_package(context, marker)


# If a directory has several markers, the first one here determines its format.
READER_BY_MARKER: dict[str, FormatReader] = {
    "contest.xml": _build_rejecting_reader(
        gettext_noop(
            "Polygon contest packages are not supported. Upload the full package of each problem."
        )
    ),
    "problem.xml": read_polygon_package,
    "problem.yaml": _read_kattis_or_hydro,
    "domjudge-problem.ini": read_kattis_package,
    "problem.json": _build_rejecting_reader(
        gettext_noop("This is a problem bundle or a QDUOJ export, which is not supported here.")
    ),
    "problem.conf": _build_rejecting_reader(gettext_noop("UOJ test data is not supported.")),
    "data.yml": _build_rejecting_reader(gettext_noop("SYZOJ test data is not supported.")),
    "config.yaml": read_hydro_test_data,
    "config.yml": read_hydro_test_data,
}


def parse_external_packages(
    files: PackageFiles, temp_directory: Path, diagnostics: Diagnostics
) -> list[ParsedPackage] | None:
    """Return the problems in `files`, or None if they are not in another judge's format."""
    fps_paths = [
        path for path in files if path.lower().endswith(".xml") and is_fps_file(files[path])
    ]
    markers = _find_markers(files.keys() - set(fps_paths))
    marker_paths = [*markers.values(), *fps_paths]
    if not marker_paths or _has_overriding_init_yml(files, marker_paths, diagnostics):
        return None
    if len(markers) > limits.MAX_PROBLEMS:
        raise build_problem_count_error()
    budget = ParsingBudget()
    contexts = {
        directory: ReaderContext(directory, {}, temp_directory, diagnostics, budget)
        for directory in markers
    }
    for path, file in files.items():
        if (directory := _find_problem_directory(path, markers)) is not None:
            contexts[directory].files[path.removeprefix(directory)] = file

    packages = []
    for directory, context in contexts.items():
        marker = markers[directory].removeprefix(directory)
        with diagnostics.collect_errors():
            packages.append(READER_BY_MARKER[marker.lower()](context, marker))
    fps_documents = {
        path: files[path].iter_chunks()
        for path in fps_paths
        if _find_problem_directory(path, markers) is None
    }
    return packages + read_fps_documents(fps_documents, temp_directory, diagnostics)


def parse_unzipped_upload(
    stream: IO[bytes], temp_directory: Path, diagnostics: Diagnostics
) -> list[ParsedPackage] | None:
    """Return the problems in an upload that is not a zip, or None if it is not an FPS file."""
    if not has_fps_header(stream.read(CHUNK_BYTES)):
        return None
    stream.seek(0)
    chunks = iter(partial(stream.read, CHUNK_BYTES), b"")
    return read_fps_documents({"FPS file": chunks}, temp_directory, diagnostics)


def _find_markers(paths: set[str]) -> dict[str, str]:
    """Return each problem's marker path by directory. Markers inside a problem are ignored."""
    priority_by_name = {name: priority for priority, name in enumerate(READER_BY_MARKER)}
    candidates = sorted(
        (path[: path.rfind("/") + 1], priority_by_name[name], path)
        for path in paths
        if (name := path.rpartition("/")[2].lower()) in priority_by_name
    )
    markers: dict[str, str] = {}
    for directory, _priority, path in candidates:
        if _find_problem_directory(path, markers) is None:
            markers[directory] = path
    # Hydro numbers its directories, and 10 must sort after 9.
    return dict(sorted(markers.items(), key=lambda item: build_natural_sort_key(item[0])))


def _find_problem_directory(path: str, markers: dict[str, str]) -> str | None:
    """Return the outermost directory in `markers` that contains `path`."""
    directory = ""
    for part in path.split("/"):
        if directory in markers:
            return directory
        directory += f"{part}/"
    return None


def _has_overriding_init_yml(
    files: PackageFiles, marker_paths: list[str], diagnostics: Diagnostics
) -> bool:
    """`init.yml` takes precedence, with a warning, unless a marker is closer to the root."""
    manifest_path = find_init_yml(files)
    marker_path = min(marker_paths, key=lambda path: path.count("/"))
    if manifest_path is None or marker_path.count("/") < manifest_path.count("/"):
        return False
    message = _(
        "Ignored %(marker)s, which is in another judge's format, and used %(manifest)s instead.",
        marker=marker_path,
        manifest=manifest_path,
    )
    diagnostics.add_warning(message)
    return True
