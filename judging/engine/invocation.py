"""The command that runs a compiled program, and the limits that apply to a solution."""

from dataclasses import replace
from pathlib import Path

from judging.engine.compilation import CompiledProgram
from judging.engine.jvm import YOUNG_GENERATION_MB
from judging.engine.task import JudgeTask
from judging.sandbox import MB, ExceededLimit, ExecutionResult, Limits

OUTPUT_LIMIT_BYTES = 24 * MB
SCRATCH_BYTES = 64 * MB
# A run is killed only at this multiple of its time limit. If it ends in between, it is run again.
BORDERLINE_TIME_FACTOR = 1.1
MAX_STACK_OPTION_MB = 1024  # the JVM's maximum for -Xss


def build_run_command(
    program: CompiledProgram, memory_limit_mb: int
) -> tuple[tuple[str, ...] | None, dict[str, str]]:
    """Return a job's `command` and `environment`."""
    values = {
        "memory_mb": memory_limit_mb,
        "heap_mb": memory_limit_mb + YOUNG_GENERATION_MB,
        "stack_kb": min(memory_limit_mb, MAX_STACK_OPTION_MB) * 1024,
        **program.template_values,
    }
    templates, environment = program.language.run_command, program.language.environment
    command = templates and tuple(template.format_map(values) for template in templates)
    return command, {name: template.format_map(values) for name, template in environment.items()}


def compute_run_limits(task: JudgeTask) -> Limits:
    """Return limits that cover every test case. One may lower `file_bytes` for its own job."""
    test_cases, options = task.test_cases, task.options
    answer_paths = (case.answer for case in test_cases if isinstance(case.answer, Path))
    largest_answer_bytes = max((path.stat().st_size for path in answer_paths), default=0)
    default_bytes = max(OUTPUT_LIMIT_BYTES, 2 * largest_answer_bytes)
    file_bytes = max(test_case.case.output_limit_bytes or default_bytes for test_case in test_cases)
    return Limits(
        cpu_ms=round(options.time_limit_ms * BORDERLINE_TIME_FACTOR),
        wall_ms=3 * options.time_limit_ms + 1000,
        memory_bytes=(options.memory_limit_mb + task.language.runtime_overhead_mb) * MB,
        file_bytes=file_bytes,
        scratch_bytes=SCRATCH_BYTES + (file_bytes if task.problem.plan.output_file else 0),
    )


def is_borderline_timeout(execution: ExecutionResult, task: JudgeTask) -> bool:
    """Return whether the run finished, but over the time limit by an amount within timing noise."""
    return execution.succeeded and execution.cpu_ms > task.options.time_limit_ms


def apply_time_limit(execution: ExecutionResult, task: JudgeTask) -> ExecutionResult:
    """Enforce the problem's own time limit, which is lower than the sandbox's `cpu_ms`."""
    is_exceeded = execution.cpu_ms > task.options.time_limit_ms
    return replace(execution, exceeded_limit=ExceededLimit.CPU) if is_exceeded else execution
