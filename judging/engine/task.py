"""The engine's input: a program, its test cases and the problem's files."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from judging.engine.languages import Language
from problems.judging_options import JudgingOptions
from problems.packages.files import PackageFiles
from problems.packages.plan import TestCase, TestPlan

FileData = Path | bytes


def read_data(data: FileData) -> bytes:
    return data.read_bytes() if isinstance(data, Path) else data


@dataclass(frozen=True)
class TestCaseData:
    """A test case's input and expected output, with its settings from the test plan."""

    input: FileData
    answer: FileData | None  # None accepts any output
    case: TestCase = field(default_factory=lambda: TestCase("", ""))
    always_record_transcript: bool = False  # by default, only the first few failures get one


@dataclass(frozen=True)
class ProblemData:
    """A problem's test plan, with the files that it names."""

    plan: TestPlan = field(default_factory=lambda: TestPlan(()))
    files: Mapping[str, FileData] = field(default_factory=dict)
    cache_directory: Path | None = None  # for compiled jury programs

    def list_test_cases(self, sample_numbers: Collection[int] = ()) -> list[TestCaseData]:
        """Test cases in `sample_numbers`, which count from 1, always get a transcript."""
        return [
            TestCaseData(
                input=self.get_file(case.input),
                answer=self.get_file(case.answer),
                case=case,
                always_record_transcript=number in sample_numbers,
            )
            for number, case in enumerate(self.plan.cases, 1)
        ]

    def get_file(self, name: str) -> FileData:
        return self.files[name] if name else b""


@dataclass(frozen=True)
class JudgeTask:
    language: Language
    source: str
    test_cases: Sequence[TestCaseData]
    options: JudgingOptions
    problem: ProblemData = field(default_factory=ProblemData)
    submitted_outputs: PackageFiles | None = None  # for an output-only problem; replaces `source`
    runs_every_test: bool = False  # also run tests that can no longer earn points


class JuryProgramError(Exception):
    """A checker, interactor, validator or grader is broken, so a retry would fail too."""
