"""The test plan: how a classic problem is judged, independent of the package format.

A plan refers to files by name. Field names, defaults and enum values are stored in
`ProblemVersion.plan_data` and hashed into `Hack.fingerprint`, so changing one needs a migration.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class CallingConvention(StrEnum):
    """A jury program's arguments and result format. See docs/setters/problem-types.md."""

    TESTLIB = "testlib"
    DEFAULT = "default"
    PYTHON = "python"  # a DMOJ module with a `check` function
    CMS = "cms"
    KATTIS = "kattis"
    THEMIS = "themis"
    COCI = "coci"
    PEG = "peg"
    HUSTOJ = "hustoj"
    QDUOJ = "qduoj"
    LEMON = "lemon"
    SYZOJ = "syzoj"
    HYDRO = "hydro"  # testlib, but the message can start with score(N) or status(N)


INTERACTOR_CONVENTIONS = (
    CallingConvention.TESTLIB,
    CallingConvention.DEFAULT,
    CallingConvention.COCI,
    CallingConvention.KATTIS,
    CallingConvention.HYDRO,
)
VALIDATOR_CONVENTIONS = (CallingConvention.TESTLIB, CallingConvention.KATTIS)


class PointsScale(StrEnum):
    """The unit of X in testlib's `points X`."""

    POINTS = "points"  # out of the test's points
    PERCENT = "percent"
    FRACTION_OR_PERCENT = "fraction_or_percent"  # a fraction if X <= 1, otherwise a percentage


@dataclass(frozen=True)
class JuryProgram:
    """A checker, an interactor or a validator."""

    files: tuple[str, ...]  # the main source file, then other sources, headers and modules
    language: str  # one of `languages.LANGUAGE_KEYS`
    convention: CallingConvention = CallingConvention.TESTLIB
    scale: PointsScale = PointsScale.POINTS
    arguments: tuple[str, ...] = ()  # appended to the convention's arguments
    argument_format: str = ""  # replaces the convention's arguments
    keywords: Mapping[str, object] = field(default_factory=dict)  # passed to a Python `check`
    flags: tuple[str, ...] = ()  # compiler flags
    time_limit_ms: int = 20_000
    memory_limit_mb: int = 512


class CheckerMethod(StrEnum):
    """The comparison that a built-in checker performs."""

    STANDARD = "standard"  # uses the problem's `comparison` setting
    FLOATS = "floats"
    FLOATS_ABSOLUTE = "floatsabs"
    FLOATS_RELATIVE = "floatsrel"
    IDENTICAL = "identical"
    LINE_COUNT = "linecount"
    RIGHT_STRIPPED = "rstripped"
    SORTED = "sorted"
    UNORDERED = "unordered"
    EASY = "easy"
    LINE_MATCHES = "linematches"
    KATTIS = "kattis"
    HYDRO = "hydro"
    HYDRO_STRICT = "hydro_strict"


@dataclass(frozen=True)
class BuiltinChecker:
    """A comparison method and its options. A method ignores the options of other methods."""

    method: CheckerMethod = CheckerMethod.STANDARD
    precision: int = 6
    pe_allowed: bool = True
    filter_new_line: bool = False
    point_distribution: tuple[float, ...] = (1,)
    filler_lines_required: bool = True
    case_sensitive: bool = False
    space_change_sensitive: bool = False
    float_absolute_tolerance: float | None = None
    float_relative_tolerance: float | None = None


Checker = JuryProgram | BuiltinChecker


class SubtaskScoring(StrEnum):
    """How the score fractions of a subtask's tests are combined."""

    MIN = "min"  # the first failure skips the subtask's remaining tests
    SUM = "sum"  # the mean, weighted by the tests' points
    MAX = "max"


@dataclass(frozen=True)
class Subtask:
    points: float
    name: str = ""  # passed to testlib validators as --group
    scoring: SubtaskScoring = SubtaskScoring.MIN
    dependencies: tuple[int, ...] = ()  # 1-based numbers of earlier subtasks that must fully pass


@dataclass(frozen=True)
class TestCase:
    input: str  # a file name; empty for no data, as `answer` can be
    answer: str
    points: float = 1  # the score outside a subtask, and the maximum of a checker's score
    subtask: int = 0  # 1-based, or 0 for none; subtasks are contiguous and in ascending order
    is_gate: bool = False  # a failure skips all later tests
    is_binary: bool = False
    checker: Checker | None = None  # overrides `TestPlan.checker`
    output_limit_bytes: int | None = None
    validator_arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class SignatureGrader:
    """The submission implements the functions in `header`, and `entry` calls them."""

    entry: str
    header: str
    allow_main: bool = False
    entry_needs: tuple[str, ...] = ()  # the files that `entry` includes
    header_needs: tuple[str, ...] = ()  # the files that `header` includes

    @property
    def languages(self) -> tuple[str, ...]:
        """The allowed submission languages. The grader is compiled in the same language."""
        return ("cpp", "c") if self.entry.endswith(".c") else ("cpp",)


@dataclass(frozen=True)
class ReferenceSolution:
    """A setter's solution and its expected result.

    It passes verification if its overall verdict is in `expected`, or if one test's verdict is in
    `expected` and all other failures are in `allowed`. MLE also satisfies RE, and PE satisfies WA.
    """

    file: str
    language: str
    expected: tuple[str, ...] = ("AC",)
    allowed: tuple[str, ...] = ()
    score: tuple[float, float] | None = None  # the minimum and the maximum, in percent


@dataclass(frozen=True)
class TestPlan:
    cases: tuple[TestCase, ...]
    subtasks: tuple[Subtask, ...] = ()
    checker: Checker = field(default_factory=BuiltinChecker)
    # If `checker` is a program, it checks the interactor's output.
    interactor: JuryProgram | None = None
    input_file: str = ""  # replaces standard input
    output_file: str = ""  # replaces standard output
    is_output_only: bool = False
    signature: SignatureGrader | None = None
    validators: tuple[JuryProgram, ...] = ()
    solutions: tuple[ReferenceSolution, ...] = ()

    @property
    def model_solution(self) -> ReferenceSolution | None:
        """The first reference solution that expects only AC."""
        return next((solution for solution in self.solutions if solution.expected == ("AC",)), None)

    def iter_programs(self) -> Iterator[JuryProgram]:
        checkers = (self.checker, *(case.checker for case in self.cases))
        for program in (*checkers, self.interactor, *self.validators):
            if isinstance(program, JuryProgram):
                yield program

    def get_source_names(self) -> set[str]:
        names = {name for program in self.iter_programs() for name in program.files}
        names.update(solution.file for solution in self.solutions)
        if grader := self.signature:
            names.update((grader.entry, grader.header), grader.entry_needs, grader.header_needs)
        return names

    def get_file_names(self) -> set[str]:
        data_names = {name for case in self.cases for name in (case.input, case.answer)}
        return data_names - {""} | self.get_source_names()
