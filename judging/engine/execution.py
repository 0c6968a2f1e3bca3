"""Produces each test case's output, by running a program or by reading a submitted zip."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from judging.engine.compilation import CompiledProgram
from judging.engine.failures import build_failure_result
from judging.engine.file_names import find_case_variants
from judging.engine.invocation import (
    apply_time_limit,
    build_run_command,
    compute_run_limits,
    is_borderline_timeout,
)
from judging.engine.results import CheckerResult
from judging.engine.task import JudgeTask, TestCaseData
from judging.engine.verdicts import Verdict
from judging.sandbox import ExecutionResult, Job, Limits, Sandbox
from problems.messages import catalog
from problems.packages.files import PackageFile, PackageFiles
from problems.packages.normalization import normalize_text

NOT_RUN = ExecutionResult(0, None, 0, 0, 0, b"", b"")
STDOUT_PATH = re.compile(r"/dev/stdout|/fd/1")
IndexedCases = Iterable[tuple[int, TestCaseData]]


@dataclass(frozen=True)
class CaseRun:
    index: int  # in `JudgeTask.test_cases`
    execution: ExecutionResult
    output: bytes
    checker_result: CheckerResult | None = None  # None if the checker must still decide


def run_program(
    sandbox: Sandbox, task: JudgeTask, program: CompiledProgram, cases: IndexedCases
) -> Generator[CaseRun]:
    """Run `program` on each of `cases`, and yield the runs in order.

    Each item of `cases` is consumed while the previous test case is still running.
    """
    limits, output_file = compute_run_limits(task), task.problem.plan.output_file
    pending_indexes: deque[int] = deque()
    base_job = _build_base_job(task, program, limits)

    def iter_jobs() -> Iterator[Job]:
        for index, test_case in cases:
            pending_indexes.append(index)
            yield _build_test_job(base_job, task, test_case)

    files = {program.file_name: program.content}
    with (
        sandbox.acquire_instance(limits, files) as instance,
        closing(instance.run_jobs(iter_jobs())) as executions,
    ):
        for execution in executions:
            index = pending_indexes.popleft()
            if is_borderline_timeout(execution, task):
                # Retry in another instance, because this one is running the next test case.
                retry_job = _build_test_job(base_job, task, task.test_cases[index])
                execution = sandbox.run(retry_job, files)
            execution = apply_time_limit(execution, task)
            output = execution.files[output_file] if output_file else execution.stdout
            if execution.succeeded:
                yield CaseRun(index, execution, output)
            else:
                failure = build_failure_result(execution, program, limits)
                yield CaseRun(index, execution, output, failure)


def _build_base_job(task: JudgeTask, program: CompiledProgram, limits: Limits) -> Job:
    """Return the part of a job that is the same for every test case."""
    plan = task.problem.plan
    command, environment = build_run_command(program, task.options.memory_limit_mb)
    program_texts = task.source.encode(), program.content
    aliases = {
        variant: name
        for name in filter(None, (plan.input_file, plan.output_file))
        for variant in find_case_variants(name, program_texts)
    }
    return Job(
        command,
        limits,
        environment=environment,
        aliases=aliases,
        output_file=plan.output_file,
        pipe_stdout=bool(STDOUT_PATH.search(task.source)),
    )


def _build_test_job(base_job: Job, task: JudgeTask, test_case: TestCaseData) -> Job:
    limits = base_job.limits
    if output_limit_bytes := test_case.case.output_limit_bytes:
        limits = replace(limits, file_bytes=output_limit_bytes)
    if input_file := task.problem.plan.input_file:
        return replace(base_job, limits=limits, inputs={input_file: test_case.input})
    return replace(base_job, limits=limits, stdin=test_case.input)


def read_submitted_outputs(
    task: JudgeTask, outputs: PackageFiles, cases: IndexedCases
) -> Generator[CaseRun]:
    """Match each test case to a file by a suffix of its answer's path that no other answer has."""
    files_by_suffix: dict[str, list[PackageFile]] = defaultdict(list)
    for name, submitted_file in outputs.items():
        for suffix in _list_path_suffixes(name):
            files_by_suffix[suffix].append(submitted_file)
    answer_paths = (test_case.case.answer for test_case in task.test_cases)
    answer_counts = Counter(suffix for path in answer_paths for suffix in _list_path_suffixes(path))
    default_limit_bytes = compute_run_limits(task).file_bytes
    for index, test_case in cases:
        full_path, *shorter = _list_path_suffixes(test_case.case.answer)
        suffixes = [full_path, *(suffix for suffix in shorter if answer_counts[suffix] == 1)]
        matches = next((files_by_suffix[key] for key in suffixes if key in files_by_suffix), [])
        if not (file := min(matches, key=lambda match: len(match.name), default=None)):
            expected_name = test_case.case.answer[-len(suffixes[-1]) :]
            note = catalog.OUTPUT_NOT_IN_ZIP.with_parameters(name=expected_name)
            yield CaseRun(index, NOT_RUN, b"", CheckerResult(Verdict.WA, note=note))
        elif file.size > (test_case.case.output_limit_bytes or default_limit_bytes):
            yield CaseRun(index, NOT_RUN, b"", CheckerResult(Verdict.OLE))
        else:
            output = b"".join(file.iter_chunks())
            yield CaseRun(index, NOT_RUN, _normalize_submitted_output(output, test_case))


def _list_path_suffixes(path: str) -> list[str]:
    """Return ["a/b", "b"] for "A/B"."""
    parts = path.lower().split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _normalize_submitted_output(output: bytes, test_case: TestCaseData) -> bytes:
    """Normalize the encoding and line endings of `output`, as for imported test files."""
    with suppress(UnicodeError):
        return output if test_case.case.is_binary else b"".join(normalize_text([output]))
    return output
