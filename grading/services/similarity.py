"""Finds the pairs of participants whose submissions to a problem are most similar."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import batched
from operator import attrgetter
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from contests.models import ActivityProblem, ActivitySubmission
from contests.models.activity_submissions import compute_code_hash
from courses.models import Enrollment
from grading.services.programs import load_program
from grading.similarity.matching import Program, find_matches
from judging.engine.verdicts import Verdict
from judging.models import Submission

MIN_SIMILARITY = 0.4
MAX_MILLION_CHARS = 20
LOAD_BATCH_SIZE = 200
FENCED_CODE_PATTERN = re.compile(r"^(?:```|~~~).*\n((?s:.*?))^(?:```|~~~)", re.MULTILINE)


class SubmissionSummary(NamedTuple):
    submission_id: int
    user_id: int
    username: str
    roster_name: str | None
    code_hash: str
    credit: int
    verdict: str


class SimilarPair(NamedTuple):
    similarity: float
    is_identical: bool
    earlier: SubmissionSummary
    later: SubmissionSummary


def set_starter_code(activity_problem: ActivityProblem, starter_code: str) -> None:
    activity_problem.starter_code = starter_code
    activity_problem.save(update_fields=["starter_code"])


def list_starter_code(activity_problem: ActivityProblem) -> list[str]:
    """Return the code that everyone had: the teacher's, the template and the statement's blocks."""
    problem = activity_problem.problem
    template = problem.evaluation.template if problem.is_bundle else ""
    code_blocks = FENCED_CODE_PATTERN.findall(problem.statement)
    return [activity_problem.starter_code, template, *code_blocks]


def find_similar_pairs(activity_problem: ActivityProblem) -> list[SimilarPair]:
    """Return at most one pair for any two users, the most similar first.

    It also stores the hashes and the source files of zip submissions that it has to read.
    """
    _store_archive_hashes(activity_problem)
    course_id = activity_problem.activity.course_id
    rows = activity_problem.activity_submissions.order_by("submission_id").values_list(
        "submission",
        "participation__user",
        "participation__user__username",
        Enrollment.build_name_subquery(course_id, "participation__user"),
        "code_hash",
        "submission__judgement__credit",
        "submission__judgement__verdict",
    )
    summaries = [SubmissionSummary(*row) for row in rows]
    starter_codes = list_starter_code(activity_problem)
    pairs_by_user_ids: dict[frozenset[int], SimilarPair] = {}
    for pair in [
        *_iter_identical_pairs(summaries, starter_codes),
        *_iter_similar_pairs(summaries, starter_codes),
    ]:
        pairs_by_user_ids.setdefault(frozenset([pair.earlier.user_id, pair.later.user_id]), pair)
    return list(pairs_by_user_ids.values())


def _iter_identical_pairs(
    summaries: list[SubmissionSummary], starter_codes: list[str]
) -> Iterator[SimilarPair]:
    """Pair each copy only with the first submission of its code, so n copies give n pairs."""
    starter_hashes = set(map(compute_code_hash, starter_codes))
    originals_by_hash: dict[str, SubmissionSummary] = {}
    for summary in summaries:
        original = originals_by_hash.setdefault(summary.code_hash, summary)
        if original.user_id != summary.user_id and summary.code_hash not in starter_hashes:
            yield SimilarPair(1, True, original, summary)


def _iter_similar_pairs(
    summaries: list[SubmissionSummary], starter_codes: list[str]
) -> Iterator[SimilarPair]:
    """Compare two submissions of each user: the first with their best score, and the last."""
    summaries_by_user: dict[int, list[SubmissionSummary]] = defaultdict(list)
    for summary in summaries:
        if summary.verdict != Verdict.CE:
            summaries_by_user[summary.user_id].append(summary)
    candidates_by_id = {
        summary.submission_id: summary
        for user_summaries in summaries_by_user.values()
        for summary in (max(user_summaries, key=attrgetter("credit")), user_summaries[-1])
    }
    programs_by_id = _load_programs(sorted(candidates_by_id))
    candidates = [candidates_by_id[submission_id] for submission_id in programs_by_id]
    for match in find_matches(list(programs_by_id.values()), starter_codes):
        if match.similarity >= MIN_SIMILARITY:
            earlier, later = candidates[match.first_index], candidates[match.second_index]
            yield SimilarPair(match.similarity, False, earlier, later)


def _load_programs(submission_ids: list[int]) -> dict[int, Program]:
    programs, char_count = {}, 0
    for batch_ids in batched(submission_ids, LOAD_BATCH_SIZE):
        submissions = Submission.objects.filter(pk__in=batch_ids).order_by("pk")
        for submission in submissions.only("user", "code", "language", "artifact"):
            programs[submission.pk] = program = load_program(submission)
            char_count += sum(len(source.code) for source in program.sources)
            if char_count > MAX_MILLION_CHARS * 1e6:
                raise ValidationError(
                    _("At most %(limit)s million characters can be compared.")
                    % {"limit": MAX_MILLION_CHARS}
                )
    return programs


def _store_archive_hashes(activity_problem: ActivityProblem) -> None:
    """Hash the zip submissions, which are too slow to read when they are submitted."""
    unhashed = activity_problem.activity_submissions.filter(code_hash="")
    for activity_submission in unhashed.select_related("submission"):
        digest = hashlib.sha256()
        with activity_submission.submission.artifact.open() as file:
            for chunk in file.chunks():
                digest.update(chunk)
        queryset = ActivitySubmission.objects.filter(pk=activity_submission.pk)
        queryset.update(code_hash=digest.hexdigest())
