"""Detects, prepares and self-tests each language's toolchain in a sandbox."""

import hashlib
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from judging.engine.compilation import COMPILE_LIMITS
from judging.engine.excerpts import make_excerpt
from judging.engine.judge import judge_task
from judging.engine.languages import Language
from judging.engine.task import JudgeTask, TestCaseData
from judging.engine.verdicts import Verdict
from judging.sandbox import ExecutionResult, Job, Sandbox, SandboxError
from problems.judging_options import JudgingOptions

SETUP_LIMITS = replace(COMPILE_LIMITS, cpu_ms=300_000, wall_ms=600_000)


class LanguageUnavailableError(Exception):
    pass


def prepare_language(sandbox: Sandbox, language: Language, cache_directory: Path) -> str:
    """Install the shared files that `language` needs in `sandbox`, and return its version."""
    host_files = language.find_host_files()
    if host_files is None and sandbox.name == "bubblewrap":  # a Docker image may have its own
        raise LanguageUnavailableError("The toolchain is not installed, or is too old.")
    for name, file in (host_files or {}).items():
        sandbox.share_toolchain_file(file, name)
    execution = _run_shell_command(sandbox, language.version_command)
    if not execution.succeeded:
        raise LanguageUnavailableError("The toolchain is not installed.")
    version = make_excerpt(execution.stdout + execution.stderr).strip().partition("\n")[0]
    _build_shared_files(sandbox, language, version, cache_directory / sandbox.name / language.key)
    return version


def run_self_test(sandbox: Sandbox, language: Language) -> None:
    """Raise LanguageUnavailableError unless `language.self_test_source` is accepted."""
    test_cases = [TestCaseData(b"19 23\n", b"42\n")]
    options = JudgingOptions(time_limit_ms=10_000)
    task = JudgeTask(language, language.self_test_source, test_cases, options)
    try:
        result = judge_task(sandbox, task)
    except SandboxError as error:
        raise LanguageUnavailableError(str(error)) from error
    if result.verdict != Verdict.AC:
        stderr = "".join(case.transcript.stderr for case in result.cases if case.transcript)
        raise LanguageUnavailableError(
            f"The self-test got {result.verdict}. {result.compile_log}{stderr}"
        )


def _build_shared_files(
    sandbox: Sandbox, language: Language, version: str, language_cache: Path
) -> None:
    """Share the output of each warm-up command. It is cached by `version` and the commands."""
    cache_key = hashlib.sha256(f"{version}{language.warm_up_commands}".encode()).hexdigest()
    directory = language_cache / cache_key
    for stale_directory in set(language_cache.glob("*")) - {directory}:
        shutil.rmtree(stale_directory, ignore_errors=True)
    for name, command in language.warm_up_commands.items():
        path = directory / name
        if not path.exists():
            execution = _run_shell_command(sandbox, command)
            if not execution.succeeded:
                stderr = make_excerpt(execution.stderr)
                raise LanguageUnavailableError(f"Building {name} failed. {stderr}")
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=directory, delete=False, buffering=0) as temp_file:
                temp_file.write(execution.stdout)
                os.fsync(temp_file.fileno())
            Path(temp_file.name).rename(path)
        sandbox.share_file(path, name)


def _run_shell_command(sandbox: Sandbox, command: str) -> ExecutionResult:
    return sandbox.run(Job(("/bin/sh", "-c", command), SETUP_LIMITS))
