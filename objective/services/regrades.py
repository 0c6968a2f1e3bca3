"""Applies a paper's current answer key to earlier attempts. Each regrade is previewed first."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.models import User
from objective.exceptions import PaperChangedError
from objective.models import Attempt, PaperChange, PaperSettings, PaperVersion, Question
from objective.scoring import ScoringRule, ScoringScheme
from objective.selectors.papers import list_submitted_versions
from objective.selectors.scores import AttemptSummary, list_attempt_summaries
from objective.snapshots import QuestionSnapshot, format_accepted_choices, map_choice
from problems.messages import catalog
from problems.models import Problem
from problems.packages.questions import QuestionSpec

from .edits import PaperEdit
from .questions import prepare_question_edit
from .scores import rescore_attempts
from .versions import build_version, get_or_create_current_version


class ScoreChange(NamedTuple):
    attempt: AttemptSummary
    new_score: int


@dataclass
class RegradePlan:
    revision: int = 0
    versions: list[PaperVersion] = field(default_factory=list)  # updated in memory only
    # `differences` and `warnings` are ordered sets of messages.
    differences: dict[str, None] = field(default_factory=dict)
    warnings: dict[str, None] = field(default_factory=dict)
    score_changes: list[ScoreChange] = field(default_factory=list)
    version_ids_with_new_explanations: set[int] = field(default_factory=set)


def is_regrade_needed(paper: Problem) -> bool:
    current_version, plan = get_or_create_current_version(paper), RegradePlan()
    for version in list_submitted_versions(paper):
        _copy_answer_key(current_version, version, plan)
    return bool(plan.differences)


def plan_regrade(paper: Problem) -> RegradePlan:
    return _build_plan(paper, get_or_create_current_version(paper), is_partial=False)


def regrade_paper(paper: Problem, *, revision: int, author: User) -> RegradePlan:
    """`revision` is that of the previewed plan. Attempts submitted since are regraded too."""
    source = get_or_create_current_version(paper)
    return _commit_regrade(paper, source, revision=revision, author=author, is_partial=False)


def plan_answer_key_update(question: Question, spec: QuestionSpec) -> RegradePlan:
    return _build_plan(question.paper, _build_partial_version(question, spec), is_partial=True)


def update_answer_key(
    question: Question, spec: QuestionSpec, *, revision: int, author: User
) -> RegradePlan:
    """Save `spec` and regrade only `question`, in one transaction."""
    source = _build_partial_version(question, spec)
    edit = prepare_question_edit(question, spec)
    return _commit_regrade(
        question.paper, source, revision=revision, author=author, is_partial=True, edit=edit
    )


def sync_unsubmitted_version(version: PaperVersion, current_version: PaperVersion) -> None:
    """Copy the current answer key if `version` has no submitted attempt, so no score changes."""
    if version.pk == current_version.pk or version.attempts.submitted().exists():
        return
    if _copy_answer_key(current_version, version, RegradePlan()):
        _save_answer_key(version, includes_explanations=True)


def _build_partial_version(question: Question, spec: QuestionSpec) -> PaperVersion:
    """Return an unsaved version that has only `question`, with `spec` applied."""
    edited_question = Question(uuid=question.uuid)
    edited_question.apply_spec(spec)
    return build_version(PaperSettings.for_paper(question.paper), [edited_question], None)


def _build_plan(paper: Problem, source: PaperVersion, *, is_partial: bool) -> RegradePlan:
    plan = RegradePlan(source.revision)
    for version in list_submitted_versions(paper):
        if _copy_answer_key(source, version, plan, is_partial=is_partial):
            plan.versions.append(version)
    schemes = {version.pk: version.scheme for version in plan.versions}
    for attempt in list_attempt_summaries(paper) if schemes else ():
        if scheme := schemes.get(attempt.version_id):
            score = scheme.compute_score(attempt.choices, attempt.overrides)
            if score != attempt.score:
                plan.score_changes.append(ScoreChange(attempt, score))
    return plan


def _copy_answer_key(
    source: PaperVersion, target: PaperVersion, plan: RegradePlan, *, is_partial: bool = False
) -> bool:
    """Update `target` in memory, describe the changes in `plan`, and return whether it changed.

    With `is_partial`, `target` keeps its partial credit setting.
    """
    old_scheme, old_explanations = target.scheme, list(target.explanations)
    rules = list(old_scheme.rules)
    for index, rule in enumerate(old_scheme.rules):
        source_index = source.scheme.index_by_question_id.get(rule.question_id)
        if source_index is not None:  # a question that `source` lacks keeps its rule
            rules[index] = _map_rule(source, source_index, target, index, plan)
            _copy_explanation(source, source_index, target, index, plan)
    partial_credit = (target if is_partial else source).scheme.partial_credit
    if partial_credit != old_scheme.partial_credit:
        label = dict(PaperSettings.PARTIAL_CREDIT_CHOICES)[partial_credit].lower()
        plan.differences[_("Multiple choice: %(rule)s") % {"rule": label}] = None
    scheme = ScoringScheme(tuple(rules), partial_credit)
    if scheme == old_scheme and target.explanations == old_explanations:
        return False
    target.set_scheme(scheme)
    return True


def _map_rule(
    source: PaperVersion, source_index: int, target: PaperVersion, index: int, plan: RegradePlan
) -> ScoringRule:
    """Return the source's rule, with its choices mapped to the options of `target`."""
    source_rule, old_rule = source.scheme.rules[source_index], target.scheme.rules[index]
    source_question = source.question_snapshots[source_index]
    question = target.question_snapshots[index]
    accepted_choices = tuple(
        mapped_choice
        for choice in source_rule.accepted_choices
        if (mapped_choice := map_choice(choice, source_question, question)) is not None
    )
    if not accepted_choices:
        message = _(
            "Question %(number)s keeps its old answer key, "
            "because students could not select the new answer."
        )
        plan.warnings[message % {"number": index + 1}] = None
    rule = replace(source_rule, accepted_choices=accepted_choices or old_rule.accepted_choices)
    if rule != old_rule:
        parameters = {
            "number": index + 1,
            "old": _describe_rule(old_rule, question),
            "new": _describe_rule(rule, question),
        }
        plan.differences[_("Question %(number)s: %(old)s → %(new)s") % parameters] = None
    return rule


def _copy_explanation(
    source: PaperVersion, source_index: int, target: PaperVersion, index: int, plan: RegradePlan
) -> None:
    """Copy the explanation only if the options are equal, since it may refer to them by key."""
    source_options = source.question_snapshots[source_index]["options"]
    if source_options != target.question_snapshots[index]["options"]:
        return
    if target.explanations[index] != source.explanations[source_index]:
        target.explanations[index] = source.explanations[source_index]
        plan.version_ids_with_new_explanations.add(target.pk)
        plan.differences[_("Question %(number)s: a new explanation") % {"number": index + 1}] = None


def _describe_rule(rule: ScoringRule, question: QuestionSnapshot) -> str:
    if rule.is_void:
        return _("void")
    key_text = format_accepted_choices(rule.accepted_choices, question)
    if rule.weight_hundredths == 100:
        return key_text
    weight = f"{rule.weight_hundredths / 100:g}"
    return _("%(key)s (weight %(weight)s)") % {"key": key_text, "weight": weight}


def _save_answer_key(version: PaperVersion, *, includes_explanations: bool) -> None:
    field_names = ["scoring_rules", "partial_credit"]
    if includes_explanations:
        field_names.append("explanations")
    version.save(update_fields=field_names)


def _commit_regrade(
    paper: Problem,
    source: PaperVersion,
    *,
    revision: int,
    author: User,
    is_partial: bool,
    edit: PaperEdit | None = None,
) -> RegradePlan:
    """Plan outside the write lock, and again if the plan's inputs change before the commit."""
    while True:
        if not PaperSettings.for_paper(paper).revision == source.revision == revision:
            raise PaperChangedError
        state = _get_scoring_state(paper)
        with translation.override(None):  # `plan.differences` is stored in the history
            plan = _build_plan(paper, source, is_partial=is_partial)
        with transaction.atomic():
            is_unchanged = _get_scoring_state(paper) == state
            if is_unchanged and PaperSettings.for_paper(paper).revision == revision:
                if edit:
                    edit.apply(paper, author)
                _apply_plan(paper, plan, author)
                return plan


def _get_scoring_state(paper: Problem) -> tuple[int | None, set[int]]:
    """Return a value that changes with each regrade, override or version first submitted."""
    is_submitted = Exists(Attempt.objects.submitted().filter(version=OuterRef("pk")))
    version_ids = set(paper.paper_versions.filter(is_submitted).values_list("pk", flat=True))
    return paper.paper_changes.values_list("pk", flat=True).first(), version_ids


def _apply_plan(paper: Problem, plan: RegradePlan, author: User) -> None:
    """Save the answer keys. A batch job, which survives a crash, then updates the scores."""
    if not plan.versions:
        return
    for version in plan.versions:
        has_new_explanations = version.pk in plan.version_ids_with_new_explanations
        _save_answer_key(version, includes_explanations=has_new_explanations)
    rescore_attempts.start(edition_ids=[version.pk for version in plan.versions])
    change_count = len(plan.score_changes)
    summary = catalog.REGRADED_ONE_SCORE if change_count == 1 else catalog.REGRADED
    PaperChange.objects.create(
        paper=paper,
        author=author,
        summary=summary.with_parameters(
            count=f"{change_count:,}", notes="; ".join(plan.differences)
        ),
        score_changes=[
            (attempt.student_name, attempt.score, new_score)
            for attempt, new_score in plan.score_changes
        ],
    )
