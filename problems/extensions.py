"""The protocols through which `problems` calls `contests` and `objective` without imports.

The settings PROBLEM_ACCESS_POLICY and QUESTION_STORE name the implementations.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

from django.db.models import Q

from accounts.models import User, Viewer
from common.extensions import load_extension

if TYPE_CHECKING:
    from .models import Problem
    from .packages.questions import QuestionSpec

# Called with the saved paper and the author, inside the import's transaction. Returns warnings.
QuestionWriter = Callable[["Problem", User], list[str]]


class ActivityUse(NamedTuple):
    """A problem's use in an activity. The title and URL are empty if the activity is secret."""

    problem: "Problem"
    activity_title: str = ""
    activity_url: str = ""


class ProblemAccessPolicy(Protocol):
    """How homework, exams and contests grant and restrict access to problems.

    `public` is the condition that matches public problems. The filters widen or narrow it.
    """

    def build_listed_filter(self, user: Viewer, public: Q) -> Q:
        """Match the problems that are listed to `user` for practice."""

    def build_visible_filter(self, user: Viewer, public: Q) -> Q:
        """Match every problem that `user` may view."""

    def may_restrict_access(self, user: Viewer, problem_id: int) -> bool:
        """A fast check: False if `build_visible_filter` is certain to match this public problem."""

    def is_in_running_activity(self, problem_id: int) -> bool:
        """Return whether a published activity that has the problem has started and is not over."""

    def get_scheduled_problem_ids(self) -> Collection[int]:
        """Return the problems of published activities that are running or have not started."""

    def list_activity_uses(
        self, user: User, problems: Iterable["Problem"], limit: int
    ) -> list[ActivityUse]:
        """Return up to `limit` uses of `problems`, naming only activities where `user` is staff."""


class QuestionStore(Protocol):
    """Reads and writes a paper's questions, for bundle imports and exports."""

    def prepare_replacement(
        self, paper: "Problem | None", questions: Sequence["QuestionSpec"]
    ) -> QuestionWriter:
        """Called before the import's transaction. `paper` is None if it does not exist yet."""

    def export_questions(self, paper: "Problem") -> list[dict[str, Any]]:
        """Return the content of questions.json."""


def get_problem_access_policy() -> ProblemAccessPolicy:
    return cast(ProblemAccessPolicy, load_extension("PROBLEM_ACCESS_POLICY"))


def get_question_store() -> QuestionStore:
    return cast(QuestionStore, load_extension("QUESTION_STORE"))
