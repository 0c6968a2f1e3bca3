"""Reads a Kattis package's validators. Each program is a single file or a directory."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from common.diagnostics import PackageError, format_names
from common.i18n import gettext as _
from problems.judging_options import MEMORY_LIMIT_RANGE_MB
from problems.packages.formats.context import ReaderContext
from problems.packages.formats.kattis.manifest import KattisManifest
from problems.packages.languages import detect_language
from problems.packages.plan import CallingConvention, JuryProgram

SCRIPT_NAMES = ("build", "run")
DATA_EXTENSIONS = (".txt", ".csv", ".json")
NON_SOURCE_PATTERN = re.compile(
    r"(^|/)(\.[^/]*|readme[^/]*|__pycache__/.*)$|\.(h|hpp|md|txt)$", re.IGNORECASE
)
MAIN_SOURCE_PATTERN = re.compile(r"(^|/)(__main__|main)\.\w+$", re.IGNORECASE)


def find_programs(directory: str, context: ReaderContext, depth: int = 1) -> dict[str, list[str]]:
    """Return the source paths of each program `depth` levels below `directory`, by program path.

    Headers are omitted: `add_dependencies` finds those that the sources include.
    """
    programs = defaultdict(list)
    for name in sorted(context.get_files_under(directory)):
        if not NON_SOURCE_PATTERN.search(name):
            programs[directory + "/".join(name.split("/")[:depth])].append(directory + name)
    return programs


def detect_shebang_language(path: str, context: ReaderContext) -> str:
    """Return "Python 2" if the shebang names it, since the extension would imply Python 3."""
    first_line = next(context.files[path].iter_chunks(), b"").partition(b"\n")[0]
    return "Python 2" if re.match(rb"#!.{0,100}python2", first_line) else ""


def read_output_validator(
    manifest: KattisManifest, context: ReaderContext, manifest_name: str
) -> JuryProgram | None:
    programs = find_programs("output_validators/", context)
    # In version 2025-09, the whole output_validator/ directory is one program.
    if entries := find_programs("output_validator/", context):
        programs["output_validator"] = [path for paths in entries.values() for path in paths]
    is_custom = manifest.is_interactive or "custom" in manifest.validation
    if manifest.is_legacy and programs and not is_custom:
        message = _(
            "The value is not custom, but the package contains %(names)s. "
            "Set validation: custom, or remove the output validator.",
            names=format_names(list(programs)),
        )
        raise context.build_error(manifest_name, "validation", message)
    if len(programs) > 1:
        message = _(
            "Multiple output validators are not supported: %(names)s.",
            names=format_names(list(programs)),
        )
        raise context.build_error("", "", message)
    if not programs:
        if is_custom:
            message = _("The problem requires an output validator, but the package has none.")
            raise context.build_error(manifest_name, "", message)
        return None
    program = _read_program(*programs.popitem(), context)
    if seconds := manifest.limits.validation_time:
        program = replace(program, time_limit_ms=round(seconds * 1000))
    if megabytes := manifest.limits.validation_memory:
        min_mb, max_mb = MEMORY_LIMIT_RANGE_MB
        program = replace(program, memory_limit_mb=min(max(int(megabytes), min_mb), max_mb))
    return program


def read_input_validators(context: ReaderContext) -> tuple[JuryProgram, ...]:
    validators = []
    for directory in ("input_validators/", "input_format_validators/"):
        for program_path, paths in find_programs(directory, context).items():
            try:
                validators.append(_read_program(program_path, paths, context))
            except PackageError:
                message = _("Skipped, because this judge cannot compile or run it.")
                context.add_warning(program_path, message)
    return tuple(validators)


def _read_program(program_path: str, paths: list[str], context: ReaderContext) -> JuryProgram:
    if any(f"{program_path}/{name}" in paths for name in SCRIPT_NAMES):
        message = _("Programs with build or run scripts are not supported. Keep only the sources.")
        raise context.build_error(program_path, "", message)
    source_paths = [path for path in paths if detect_language(path)] or paths
    main_paths = [path for path in source_paths if MAIN_SOURCE_PATTERN.search(path)]
    main_path = (main_paths or source_paths)[0]
    program = context.require_program(
        main_path, CallingConvention.KATTIS, detect_shebang_language(main_path, context)
    )
    languages = {detect_language(path) for path in source_paths}
    is_linkable = languages <= {"c", "cpp"}
    is_python_package = main_paths and program.language == "python3"
    if len(source_paths) > 1 and not (is_linkable or is_python_package):
        message = _(
            "Multiple source files are supported only in C, C++ and Python with a main file. "
            "This program has %(names)s.",
            names=format_names([PurePosixPath(path).name for path in source_paths]),
        )
        raise context.build_error(program_path, "", message)
    if is_linkable and "cpp" in languages:
        program = replace(program, language="cpp")
    data_paths = sorted(
        f"{program_path}/{name}"
        for name in context.get_files_under(f"{program_path}/")
        if name.endswith(DATA_EXTENSIONS)
    )
    other_paths = (path for path in (*source_paths, *data_paths) if path != main_path)
    return replace(program, files=(main_path, *other_paths))
