"""Compiles a function-signature submission, and links it with the problem's grader.

The grader's source is never in the instance that compiles the submission, because an #include of
it would leak it through the compiler's messages.
"""

import shlex
from pathlib import PurePosixPath

from judging.engine import gcc
from judging.engine.compilation import CompiledProgram, CompileError, build_shell_job, run_compiler
from judging.engine.jury.compilation import (
    JURY_RUNTIME,
    SOURCE_DIR,
    build_include_options,
    compile_with_gcc,
    get_missing_testlib_files,
    read_sources,
)
from judging.engine.task import JudgeTask
from judging.sandbox import DEFAULT_RUNTIME, PROGRAM_DIR, Sandbox
from problems.messages import catalog
from problems.packages.plan import SignatureGrader


def compile_with_grader(
    sandbox: Sandbox, task: JudgeTask, grader: SignatureGrader
) -> CompiledProgram:
    if task.language.key not in grader.languages:
        supported_languages = " or ".join(grader.languages)
        raise CompileError(catalog.LANGUAGE_UNSUPPORTED.with_parameters(name=supported_languages))
    grader_object = _compile_grader(sandbox, task, grader)
    submission_object, log = _compile_submission(sandbox, task, grader)
    objects = {"main.o": submission_object, "grader.o": grader_object}
    object_paths = " ".join(f"{PROGRAM_DIR}/{name}" for name in objects)
    link_command = gcc.build_link_command(gcc.DRIVERS[task.language.key], object_paths)
    content, _ = run_compiler(sandbox, build_shell_job(link_command, "main"), objects, JURY_RUNTIME)
    return CompiledProgram(task.language, "main", content, {}, log)


def _compile_grader(sandbox: Sandbox, task: JudgeTask, grader: SignatureGrader) -> bytes:
    names = (grader.entry, grader.header, *grader.entry_needs, *grader.header_needs)
    entry_path = f"{SOURCE_DIR}/{grader.entry}"
    options = [*build_include_options(names), "-DSIGNATURE_GRADER", "-c", entry_path]
    command = f"{gcc.DRIVERS[task.language.key]} {shlex.join(options)} -o grader.o"
    sources = read_sources(task.problem, *names)
    sources |= get_missing_testlib_files(sources)
    return compile_with_gcc(sandbox, task.problem, grader.entry, command, "grader.o", sources)


def _compile_submission(
    sandbox: Sandbox, task: JudgeTask, grader: SignatureGrader
) -> tuple[bytes, str]:
    """Return the object file and the compiler's log."""
    source_name, header_path = task.language.source_name, PurePosixPath("source", grader.header)
    prologue = ["#define SIGNATURE_GRADER 1", f'#include "{header_path.name}"']
    if not grader.allow_main:
        prologue.append("#define main submissions_own_main")
    source = "\n".join([*prologue, f'#line 1 "{source_name}"', task.source])
    # In the header's directory, so that the submission's own #include of it works too.
    source_path = str(header_path.with_name(f"submission-{source_name}"))
    files = read_sources(task.problem, grader.header, *grader.header_needs)
    files[source_path] = source.encode()
    command = gcc.COMPILE_TO_OBJECT[task.language.key]
    job = build_shell_job(command, "main.o", SOURCE=source_path, CPATH="source")
    return run_compiler(sandbox, job, files, DEFAULT_RUNTIME)
