"""The engine's results. The field names of `CaseResult` and `Transcript` are stored JSON keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from judging.engine.verdicts import Verdict
from problems.messages.encoding import MessageText
from problems.packages.plan import Subtask

FULL_SCORE = 10_000  # scores are in hundredths of a percent


@dataclass(frozen=True)
class CheckerResult:
    """The verdict for one test case, from a checker, an interactor or a failed run."""

    verdict: Verdict
    share: float | None = None  # the fraction of the points earned; None is 1 for AC, otherwise 0
    note: str = ""  # never contains a program's text, so it is safe to show for a hidden test
    message: str = ""  # from a checker or an interactor, and may quote the answer
    jury_message: str = ""  # hidden from students even for a sample
    continues_subtask: bool = False  # a failure that skips no other test of its `min` subtask

    @classmethod
    def from_share(cls, share: float, message: str = "", jury_message: str = "") -> Self:
        if 0 < share < 1:
            return cls(Verdict.PAC, share, message=message, jury_message=jury_message)
        return cls(Verdict.AC if share else Verdict.WA, message=message, jury_message=jury_message)


@dataclass(frozen=True)
class Transcript:
    """Excerpts of one run's streams and messages. Any of them can leak a hidden test."""

    input: str
    answer: str | None  # None for custom input
    output: str
    stderr: str
    exit_code: int
    message: str = ""
    jury_message: str = ""


@dataclass(frozen=True)
class CaseResult:
    verdict: Verdict
    points: float  # the test case's maximum, of which `share` is earned
    time_ms: int
    memory_kb: int
    note: MessageText = ""
    transcript: Transcript | None = None
    share: float | None = None
    subtask: int = 0  # numbered from 1; 0 is no subtask
    is_gate: bool = False  # if it fails, all later test cases are skipped
    continues_subtask: bool = False


@dataclass(frozen=True)
class TaskResult:
    cases: Sequence[CaseResult] = ()
    compile_log: str = ""
    compiled: bool = True
    subtasks: Sequence[Subtask] = ()

    @property
    def verdict(self) -> Verdict:
        """The verdict of the first failed test case. If none failed, PAC or AC."""
        if not self.compiled:
            return Verdict.CE
        verdicts = [case.verdict for case in self.cases]
        passing_verdict = Verdict.PAC if Verdict.PAC in verdicts else Verdict.AC
        return next((verdict for verdict in verdicts if not verdict.is_passing), passing_verdict)

    @property
    def time_ms(self) -> int | None:
        return max((case.time_ms for case in self.cases), default=None)

    @property
    def memory_kb(self) -> int | None:
        return max((case.memory_kb for case in self.cases), default=None)
