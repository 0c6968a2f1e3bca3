"""The interface that every remote judge client implements."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from judging.engine.verdicts import Verdict


@dataclass
class RemoteAccount:
    base_url: str
    username: str
    password: str = field(repr=False)
    token: str = field(repr=False)  # a client may replace it, and the new value is stored


@dataclass(frozen=True)
class RemoteProblemData:
    id: str  # an ID that survives renumbering, if the remote site has such IDs
    title: str
    statement: str  # Markdown, including the samples
    languages: Mapping[str, str]  # versions, by local language key
    difficulty: str | None = None
    time_limit_ms: int | None = None
    memory_limit_mb: int | None = None


@dataclass(frozen=True)
class RemoteResult:
    """A remote site's result. Must contain only data that the student may see."""

    verdict: Verdict | None  # None if the site returns only a score
    score: int  # in hundredths of a point
    credit: int | None = None  # in hundredths of a percent
    time_ms: int | None = None
    memory_kb: int | None = None
    note: str = ""
    compile_log: str = ""
    cases: list[dict[str, Any]] = field(default_factory=list)  # in the local API's format
    subtasks: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class RemoteSolution:
    problem_id: str
    language: str
    code: str


class RemoteJudge(Protocol):
    """Every method may raise any `RemoteJudgeError`."""

    def sign_in(self) -> None: ...

    def fetch_problem(self, problem_id: str) -> RemoteProblemData:
        """Raise `RemoteRejectionError` if submissions cannot be forwarded to the problem."""

    def submit_solution(self, solution: RemoteSolution) -> str:
        """Return the remote submission's id."""

    def find_submission(
        self, solution: RemoteSolution, *, is_known: Callable[[str], bool]
    ) -> str | None:
        """Recover from a lost response: return the id of a recent submission of `solution`.

        Skip the ids for which `is_known` is true, since they belong to other judgements.
        """

    def fetch_result(self, submission_id: str) -> RemoteResult | None:
        """Return None if it is not judged yet. The request may be a long poll."""
