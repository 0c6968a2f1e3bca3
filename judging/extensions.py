"""The protocols that the settings SUBMISSION_POLICY and JUDGE_BACKENDS name."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from django.conf import settings
from django.db.models import Q

from accounts.models import User
from common.extensions import instantiate_class, load_extension
from problems.models import Problem

if TYPE_CHECKING:
    from judging.engine.results import TaskResult
    from judging.models import Judgement, Submission
    from judging.results import JudgementResult
    from judging.sandbox import Sandbox


class ResultVisibility(NamedTuple):
    """The restrictions that an activity puts on one submission's result."""

    contest_id: str | None = None
    is_hidden_from_others: bool = False
    is_feedback_limited: bool = False  # the author sees less than in practice
    is_hidden_from_author: bool = False  # the author sees only a compile error


class SubmissionPolicy(Protocol):
    """The rules that homework, exams and contests apply to submissions."""

    def register_submission(self, submission: "Submission", contest_id: str) -> None:
        """Called in the transaction that inserts it. Raise PermissionDenied to reject it."""

    def get_own_submissions_filter(self, user: User) -> Q:
        """Match the submissions of `user`, except those with hidden results."""

    def get_readable_filter(self, user: User) -> Q:
        """Match the submissions that `user` may read without being the problem's editor."""

    def get_public_filter(self) -> Q:
        """Match the submissions that count in statistics and rankings."""

    def get_hidden_result_filter(self) -> Q:
        """Match the submissions whose authors may know only whether they compiled."""

    def get_exam_filter(self, user: User) -> Q | None:
        """Match the submissions of the exam that `user` is taking. None outside an exam."""

    def is_test_run_restricted(self, submission: "Submission") -> bool:
        """Return whether this test run of a bundle may report only its visible cases."""

    def get_result_visibility(self, submission: "Submission") -> ResultVisibility: ...

    def get_contest_ids(self, submissions: Iterable["Submission"]) -> dict[int, str]:
        """Map the primary key of each submission to the `contest_id` of its activity."""


class ProgressReporter(Protocol):
    @property
    def is_result_hidden(self) -> bool: ...

    def report_progress(self, result: "TaskResult") -> None:
        """Publish a partial result. The first call means that the program has compiled."""


class JudgeBackend(Protocol):
    """Judges one kind of submission in a worker's sandbox."""

    def judge(
        self, sandbox: "Sandbox", judgement: "Judgement", progress: ProgressReporter
    ) -> "JudgementResult":
        """`JuryProgramError` ends the judgement as IE. Any other exception causes a retry."""


class RemoteJudgeBackend(Protocol):
    """Judges on other sites. It claims its own judgements, which use no sandbox slot."""

    def get_language_versions(self, problem: Problem) -> Mapping[str, str]:
        """Return the versions of the languages that the remote site accepts, by language key."""

    def dispatch_judgements(self) -> None:
        """Start the remote judgements that are due, without waiting for them."""

    def release_judgements(self) -> None:
        """Return the running judgements to the queue."""


def get_submission_policy() -> SubmissionPolicy:
    return cast(SubmissionPolicy, load_extension("SUBMISSION_POLICY"))


def get_judge_backend(submission: "Submission") -> JudgeBackend:
    """Return the JUDGE_BACKENDS entry for `submission.purpose`, or else for its problem's kind."""
    paths = settings.JUDGE_BACKENDS
    path = paths.get(submission.purpose) or paths[submission.problem.kind]
    return cast(JudgeBackend, instantiate_class(path))


def get_remote_backend() -> RemoteJudgeBackend:
    path = settings.JUDGE_BACKENDS[Problem.Kind.REMOTE]
    return cast(RemoteJudgeBackend, instantiate_class(path))
