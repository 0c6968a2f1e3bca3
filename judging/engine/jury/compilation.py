"""Compiles jury programs, and caches them by the hash of their sources and command."""

import fcntl
import hashlib
import os
import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath

from judging.engine import gcc
from judging.engine.compilation import (
    CompiledProgram,
    CompileError,
    CompileLimitError,
    build_shell_job,
    compile_source,
    run_compiler,
)
from judging.engine.languages import LANGUAGES
from judging.engine.task import JuryProgramError, ProblemData, read_data
from judging.sandbox import PROGRAM_DIR, Runtime, Sandbox
from problems.packages.plan import CallingConvention, JuryProgram, PointsScale

JURY_RUNTIME = Runtime(is_jury=True)
SUPPORT_DIR = Path(__file__).parent / "support"
SOURCE_DIR = f"{PROGRAM_DIR}/source"
NATIVE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++")
TESTLIB_INCLUDE = re.compile(
    rb'^[ \t]*#[ \t]*include[ \t]*["<](testlib(?:_themis_cms)?\.h)[">]', re.M
)
MACRO_BY_CONVENTION = {
    CallingConvention.CMS: "CMS",
    CallingConvention.THEMIS: "THEMIS",
    CallingConvention.KATTIS: "NOJ_KATTIS",
}
REGISTRATION_FUNCTIONS = {
    CallingConvention.CMS: b"registerTestlibCMS",
    CallingConvention.THEMIS: b"registerTestlibThemis",
}
JURY_COMPILE_CPU_MS = 60_000
THEMIS_WRAPPED_FUNCTIONS = ("fopen", "fopen64", "freopen", "freopen64", "open", "open64")


@dataclass(frozen=True)
class CompiledJuryProgram:
    program: CompiledProgram
    files: Mapping[str, bytes]  # for PROGRAM_DIR
    uses_testlib_protocol: bool = False

    def get_effective_spec(self, spec: JuryProgram) -> JuryProgram:
        """Return `spec` with the calling convention that the compiled program follows.

        CMS and Themis supply a testlib.h that is patched for their convention. With this judge's
        own testlib.h, `registerTestlibCmd` follows the testlib convention.
        """
        has_patched_testlib = spec.convention in (CallingConvention.CMS, CallingConvention.THEMIS)
        if self.uses_testlib_protocol and has_patched_testlib:
            return replace(
                spec, convention=CallingConvention.TESTLIB, scale=PointsScale.FRACTION_OR_PERCENT
            )
        return spec


def compile_jury_program(
    sandbox: Sandbox, problem: ProblemData, spec: JuryProgram
) -> CompiledJuryProgram:
    """Raise JuryProgramError if it does not compile."""
    sources = read_sources(problem, *spec.files)
    if spec.language in gcc.DRIVERS:
        return _compile_native_program(sandbox, problem, spec, sources)
    language, main_source = LANGUAGES[spec.language], next(iter(sources.values()))
    text = main_source.decode(errors="replace")
    template_values = language.get_template_values(text) if language.get_template_values else {}
    content = _compile_cached(
        problem,
        spec.files[0],
        [sandbox.name.encode(), language.compile_command.encode(), main_source],
        lambda: compile_source(sandbox, language, text, JURY_RUNTIME).content,
    )
    file_name = language.program_name or language.source_name
    program = CompiledProgram(language, file_name, content, template_values, "")
    if language.run_command:
        return CompiledJuryProgram(program, sources | {file_name: content})
    wrapper = "run_check.py" if spec.convention == CallingConvention.PYTHON else "run_script.py"
    return CompiledJuryProgram(program, sources | {"main.py": _read_support_file(wrapper)})


def _compile_native_program(
    sandbox: Sandbox, problem: ProblemData, spec: JuryProgram, sources: dict[str, bytes]
) -> CompiledJuryProgram:
    testlib_files = get_missing_testlib_files(sources)
    files = sources | testlib_files | {"support/prelude.h": _read_support_file("prelude.h")}
    if spec.convention == CallingConvention.THEMIS:
        files["support/themis_paths.c"] = _read_support_file("themis_paths.c")
    command = _build_gcc_command(spec, sources)
    content = compile_with_gcc(sandbox, problem, spec.files[0], command, "main", files)
    return CompiledJuryProgram(
        CompiledProgram(LANGUAGES[spec.language], "main", content, {}, ""),
        {"main": content},
        uses_testlib_protocol=bool(testlib_files) and _uses_standard_registration(spec, sources),
    )


def _uses_standard_registration(spec: JuryProgram, sources: Mapping[str, bytes]) -> bool:
    """Return whether `sources` name `registerTestlibCmd` but not their convention's own function.

    A portable checker names several registration functions, and selects one with #ifdef.
    """
    text = b"\n".join(sources.values())
    specific_function = REGISTRATION_FUNCTIONS.get(spec.convention)
    return b"registerTestlibCmd" in text and not (specific_function and specific_function in text)


def read_sources(problem: ProblemData, *names: str) -> dict[str, bytes]:
    """Return the files' contents, by their paths relative to PROGRAM_DIR."""
    return {f"source/{name}": read_data(problem.files[name]) for name in names}


def list_search_directories(names: Iterable[str]) -> list[str]:
    """Return the include or import path, in the sandbox, of a program with the files `names`."""
    directories = (str(PurePosixPath(SOURCE_DIR, name).parent) for name in names)
    return list(dict.fromkeys([*directories, SOURCE_DIR]))


def compile_with_gcc(
    sandbox: Sandbox,
    problem: ProblemData,
    source_name: str,
    command: str,
    output_name: str,
    files: Mapping[str, bytes],
) -> bytes:
    """Run `command` and return the file `output_name`. `source_name` is for error messages."""
    job = build_shell_job(command, output_name)
    limits = replace(job.limits, cpu_ms=JURY_COMPILE_CPU_MS, wall_ms=4 * JURY_COMPILE_CPU_MS)
    job = replace(job, limits=limits)
    key_parts = [sandbox.name.encode(), command.encode(), *map(str.encode, files), *files.values()]
    return _compile_cached(
        problem, source_name, key_parts, lambda: run_compiler(sandbox, job, files, JURY_RUNTIME)[0]
    )


def get_missing_testlib_files(sources: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return our testlib headers if `sources` include one that they do not contain."""
    included_names = (
        name.decode() for text in sources.values() for name in TESTLIB_INCLUDE.findall(text)
    )
    missing_names = sorted(set(included_names) - {PurePosixPath(path).name for path in sources})
    adapters = {f"support/{name}": _read_support_file("testlib.h") for name in missing_names}
    return adapters and adapters | {"support/domjudge-testlib.h": read_installed_testlib()}


def build_include_options(names: Iterable[str]) -> list[str]:
    directories = (*list_search_directories(names), f"{PROGRAM_DIR}/support")
    return [f"-I{directory}" for directory in directories]


def _build_gcc_command(spec: JuryProgram, sources: Mapping[str, bytes]) -> str:
    main_path, *other_paths = sources
    units = [main_path, *(path for path in other_paths if path.lower().endswith(NATIVE_SUFFIXES))]
    options = [*build_include_options(spec.files), "-include", "prelude.h", *spec.flags]
    if len(units) == 1:  # this drops unused code, which halves the compile time of testlib.h
        options.append("-fwhole-program")
    if macro := MACRO_BY_CONVENTION.get(spec.convention):
        options.append(f"-D{macro}")
    gcc_language = {"c": "c", "cpp": "c++"}[spec.language]
    paths = shlex.join(f"{PROGRAM_DIR}/{path}" for path in units)
    driver = gcc.DRIVERS[spec.language]
    command = f"{driver} {shlex.join(options)} -c -x {gcc_language} {paths}"
    if spec.language == "cpp":  # later standards define names that older programs also define
        command = f"{{ {command} || {command} -std=gnu++14 2>/dev/null; }}"
    if spec.convention == CallingConvention.THEMIS:
        command += f" && gcc -O2 -c {PROGRAM_DIR}/support/themis_paths.c"
        driver += "".join(f" -Wl,--wrap={name}" for name in THEMIS_WRAPPED_FUNCTIONS)
    return f"{command} && {gcc.build_link_command(driver, '*.o')}"


@cache
def _read_support_file(name: str) -> bytes:
    return (SUPPORT_DIR / name).read_bytes()


@cache
def read_installed_testlib() -> bytes:
    return Path(str(distribution("p2d").locate_file("p2d/testlib/testlib.h"))).read_bytes()


def _compile_cached(
    problem: ProblemData,
    source_name: str,
    key_parts: list[bytes],
    compile_program: Callable[[], bytes],
) -> bytes:
    """Compile errors are cached too, or each submission to a broken problem would recompile it."""
    assert problem.cache_directory is not None
    key = hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in key_parts)).hexdigest()
    directory = problem.cache_directory / "programs" / key
    directory.mkdir(parents=True, exist_ok=True)
    os.utime(directory)  # marks the entry as recently used
    program_path, log_path = directory / "program", directory / "log"
    with (directory / "lock").open("w") as lock_file:
        fcntl.flock(lock_file, fcntl.LOCK_EX)
        try:
            if log_path.exists():
                raise CompileError(log_path.read_text())
            if not program_path.exists():
                _write_atomically(program_path, compile_program())
        except CompileError as error:
            if not isinstance(error, CompileLimitError) and not log_path.exists():
                _write_atomically(log_path, str(error).encode())
            log = str(error).replace("source/", "")
            raise JuryProgramError(f"{source_name} does not compile.\n{log}") from error
        return program_path.read_bytes()


def _write_atomically(path: Path, content: bytes) -> None:
    temp_path = path.with_suffix(".part")
    with temp_path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    temp_path.rename(path)
