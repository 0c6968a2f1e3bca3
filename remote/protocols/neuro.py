"""The client for Neuro OJ's API, which neuro_oj also implements."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, urljoin

from django.utils.translation import gettext as _

from judging.engine.languages import LANGUAGES
from judging.engine.verdicts import VERDICT_BY_STATUS, Verdict
from judging.evaluation.details import MAX_CASES
from remote.exceptions import RemoteNotFoundError, RemoteRejectionError

from . import neuro_responses as responses
from .interface import RemoteAccount, RemoteProblemData, RemoteResult, RemoteSolution
from .neuro_session import NeuroSession

RECENT_SUBMISSION_COUNT = 20
PYTHON_ONLY_VERSIONS = {"python3": ""}
ROOT_RELATIVE_URL = re.compile(r"(?<=\]\()/(?!/)")  # the leading slash, in a Markdown link or image


class NeuroJudge:
    def __init__(self, account: RemoteAccount) -> None:
        self._base_url = account.base_url
        self._session = NeuroSession(account)

    def sign_in(self) -> None:
        self._session.sign_in()

    def fetch_problem(self, problem_id: str) -> RemoteProblemData:
        problem = self._fetch_supported_problem(problem_id)
        return RemoteProblemData(
            problem.id,
            problem.title,
            self._build_statement(problem),
            self._fetch_language_versions(problem),
            problem.difficulty,
            problem.time_limit_ms,
            problem.memory_limit_mb,
        )

    def submit_solution(self, solution: RemoteSolution) -> str:
        self._fetch_supported_problem(solution.problem_id)  # the bot may have become an editor
        return self._session.request(
            responses.SubmissionReference, "POST", "submissions", json=vars(solution)
        ).id

    def find_submission(
        self, solution: RemoteSolution, *, is_known: Callable[[str], bool]
    ) -> str | None:
        query = {"problem_id": solution.problem_id, "per_page": RECENT_SUBMISSION_COUNT}
        references = self._session.request(
            list[responses.SubmissionReference], "GET", "submissions", params=query
        )
        for reference in references[:RECENT_SUBMISSION_COUNT]:
            if is_known(reference.id):
                continue
            path = f"submissions/{reference.id}"
            submission = self._session.request(responses.Submission, "GET", path)
            if (submission.language, submission.code) == (solution.language, solution.code):
                return reference.id
        return None

    def fetch_result(self, submission_id: str) -> RemoteResult | None:
        path = f"submissions/{submission_id}?wait=done"
        submission = self._session.request(responses.Submission, "GET", path)
        if submission.status in ("pending", "judging"):
            return None
        if submission.result is None:
            raise RemoteRejectionError(
                _("The remote judge returned no result. The problem may be in one of its contests.")
            )
        return _convert_result(submission.result)

    def _fetch_supported_problem(self, problem_id: str) -> responses.Problem:
        path = f"problems/{quote(problem_id, '')}"
        problem = self._session.request(responses.Problem, "GET", path)
        if error := _get_unsupported_reason(problem):
            raise RemoteRejectionError(error)
        return problem

    def _fetch_language_versions(self, problem: responses.Problem) -> dict[str, str]:
        if problem.kind != "classic":
            return PYTHON_ONLY_VERSIONS
        try:
            languages = self._session.request(list[responses.Language], "GET", "languages")
        except RemoteNotFoundError:
            return PYTHON_ONLY_VERSIONS
        supported_keys = LANGUAGES.keys() & (problem.outline.languages or LANGUAGES)
        return {
            language.id: language.version for language in languages if language.id in supported_keys
        }

    def _build_statement(self, problem: responses.Problem) -> str:
        root_url = urljoin(self._base_url, "/")
        blocks = [ROOT_RELATIVE_URL.sub(lambda match: root_url, problem.description or "")]
        for number, sample in enumerate(problem.samples, 1):
            blocks += [
                "## " + _("Sample %(number)d") % {"number": number},
                *(_("Input"), _format_code_block(sample.input)),
                *(_("Output"), _format_code_block(sample.output)),
            ]
        return "\n\n".join(blocks)


def _get_unsupported_reason(problem: responses.Problem) -> str:
    if "runtime_config" in problem.model_fields_set:
        return _(
            "The bot can edit this problem on the remote judge, so its results could contain "
            "hidden test data. Use an account that is neither an admin nor the problem's editor."
        )
    if problem.kind == "remote":
        return _("The remote judge forwards this problem to another site.")
    requires_zip = problem.submission_mode != "code" or problem.outline.is_output_only
    if problem.is_objective or requires_zip:
        return _("Only source code can be forwarded, and this problem does not accept it.")
    if not problem.has_support_package:
        return _("This problem has no tests on the remote judge.")
    return ""


def _format_code_block(text: str) -> str:
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return f"{fence}text\n{text.rstrip()}\n{fence}"


def _convert_result(result: responses.Result) -> RemoteResult:
    details = result.details or responses.Details()
    verdict = result.verdict or VERDICT_BY_STATUS.get(result.status)
    if verdict == Verdict.SC or (verdict is None and result.status != "finished"):
        verdict = Verdict.IE
    return RemoteResult(
        verdict,
        result.score or 0,
        result.credit,
        result.time_ms,
        result.memory_kb,
        note=result.note or "",
        # For any other verdict, Neuro OJ's `output` is the script's log, with hidden inputs.
        compile_log=(result.output or "") if verdict == Verdict.CE else "",
        cases=[_convert_case(case, len(details.subtasks)) for case in details.cases[:MAX_CASES]],
        subtasks=[subtask.model_dump() for subtask in details.subtasks[:MAX_CASES]],
    )


def _convert_case(case: responses.Case, subtask_count: int) -> dict[str, Any]:
    visible_fields = set((responses.HiddenCase if case.hidden else responses.Case).model_fields)
    if (case.subtask or 0) > subtask_count:
        visible_fields.remove("subtask")
    visibility = "hidden" if case.hidden else "visible"
    return case.model_dump(include=visible_fields, exclude_none=True) | {"visibility": visibility}
