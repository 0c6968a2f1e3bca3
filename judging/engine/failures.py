"""Maps a failed execution to a verdict."""

import io
import signal

from elftools.elf.elffile import ELFFile

from judging.engine.compilation import CompiledProgram
from judging.engine.results import CheckerResult
from judging.engine.verdicts import Verdict
from judging.sandbox import ExceededLimit, ExecutionResult, Limits
from judging.sandbox.address_space import can_map
from problems.messages import catalog

VERDICT_BY_EXCEEDED_LIMIT = {
    ExceededLimit.CPU: (Verdict.TLE, ""),
    ExceededLimit.WALL: (Verdict.TLE, catalog.IDLE_TIMEOUT),
    ExceededLimit.MEMORY: (Verdict.MLE, ""),
    ExceededLimit.OUTPUT: (Verdict.OLE, ""),
    ExceededLimit.SCRATCH: (Verdict.OLE, catalog.WORKING_DIRECTORY_FULL),
}
NOTE_BY_SIGNAL: dict[int, str] = {
    signal.SIGSEGV: catalog.SEGMENTATION_FAULT,
    signal.SIGFPE: catalog.ARITHMETIC_ERROR,
    signal.SIGABRT: catalog.ABORTED,
    signal.SIGILL: catalog.ILLEGAL_INSTRUCTION,
}


def build_failure_result(
    execution: ExecutionResult, program: CompiledProgram, limits: Limits
) -> CheckerResult:
    verdict, note = classify_failure(execution, program, limits)
    return CheckerResult(verdict, note=note)


def classify_failure(
    execution: ExecutionResult, program: CompiledProgram, limits: Limits
) -> tuple[Verdict, str]:
    """Return a verdict and a note. The note never contains text that `program` controls."""
    if execution.exceeded_limit:
        return VERDICT_BY_EXCEEDED_LIMIT[execution.exceeded_limit]
    # RSS shows neither an allocation that the kernel rejected, nor a runtime's own heap limit.
    allocation_bytes = max(execution.largest_allocation_bytes, _get_largest_segment_bytes(program))
    if allocation_bytes > limits.memory_bytes and not can_map(allocation_bytes):
        return Verdict.MLE, catalog.ALLOCATION_TOO_LARGE
    marker = program.language.out_of_memory_marker
    if marker and (marker in execution.stderr or marker in execution.stdout[-4096:]):
        return Verdict.MLE, ""
    if execution.exit_code < 0:
        return Verdict.RE, NOTE_BY_SIGNAL.get(-execution.exit_code, catalog.KILLED_BY_SIGNAL)
    return Verdict.RE, catalog.NONZERO_EXIT_CODE


def _get_largest_segment_bytes(program: CompiledProgram) -> int:
    """Return the size of the largest ELF segment, which holds global arrays, or 0 if not ELF."""
    if program.language.program_name is None or not program.content.startswith(b"\x7fELF"):
        return 0
    segments = ELFFile(io.BytesIO(program.content)).iter_segments("PT_LOAD")
    return max((int(segment["p_memsz"]) for segment in segments), default=0)
