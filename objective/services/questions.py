"""Every change to a paper's questions, for the admin, the API and imports."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from objective.models import PaperSettings, Question
from problems.extensions import QuestionWriter
from problems.messages import catalog
from problems.models import Problem
from problems.packages.questions import MAX_PAPER_CHARS, MAX_QUESTIONS, MAX_SORT_ORDER, QuestionSpec

from .bulk_writes import PreparedInsert, prepare_insert, update_sort_orders
from .edits import PaperEdit, commit_edit, record_edit
from .versions import get_or_create_current_version

# Tried in this order to match an imported question to a stored one.
MATCH_KEY_FUNCTIONS: tuple[Callable[[Question], Hashable], ...] = (
    # An exported ID column holds the question's key, or else its UUID.
    lambda question: question.key or str(question.uuid),
    lambda question: (
        question.prompt.strip(),
        *sorted(option["text"] for option in question.options),
    ),
    lambda question: question.prompt.strip(),
)


def save_question(question: Question, spec: QuestionSpec, *, author: User) -> Question:
    """Create or update `question`. Attempts are not regraded."""
    commit_edit(question.paper, partial(prepare_question_edit, question, spec), author=author)
    return question


def prepare_question_edit(question: Question, spec: QuestionSpec) -> PaperEdit | None:
    """`question` is modified only when the edit is applied."""
    other_questions = list(question.paper.questions.exclude(pk=question.pk))
    edited_question = copy(question)
    if not question.pk:
        edited_question.sort_order = _get_next_sort_order(other_questions)
    edited_question.apply_spec(spec)
    _validate_questions([*other_questions, edited_question])
    number = 1 + sum(other.sort_order < edited_question.sort_order for other in other_questions)
    summary = catalog.QUESTION_ADDED.with_parameters(number=number)
    if question.pk:
        if question.spec == edited_question.spec:
            return None
        differences = _describe_differences(question, edited_question)
        summary = catalog.QUESTION_CHANGED.with_parameters(number=number, differences=differences)

    def write_question(paper: Problem) -> None:
        question.apply_spec(edited_question.spec)
        question.save()

    return PaperEdit(summary, write_question)


def _describe_differences(old_question: Question, new_question: Question) -> str:
    """Return English text, since it is stored in the history."""
    old_spec, new_spec = old_question.spec, new_question.spec
    field_names = ("type", "prompt", "options", "explanation", "sort_order")
    parts = [name for name in field_names if getattr(old_spec, name) != getattr(new_spec, name)]
    with translation.override(None):
        values = {
            "key": (old_question.answer_key_text, new_question.answer_key_text),
            "weight": (f"{old_spec.weight:g}", f"{new_spec.weight:g}"),
            "ID": (old_spec.key, new_spec.key),
        }
    parts += [f"{name} from {old} to {new}" for name, (old, new) in values.items() if old != new]
    return "; ".join(parts)


@transaction.atomic
def delete_question(question: Question, *, author: User) -> None:
    question.delete()
    prompt = Truncator(question.prompt).chars(80, "…")
    summary = catalog.QUESTION_DELETED.with_parameters(prompt=prompt)
    record_edit(question.paper, summary, author=author)


def reorder_questions(paper: Problem, question_ids: Sequence[str], *, author: User) -> None:
    commit_edit(paper, partial(_prepare_reorder, paper, question_ids), author=author)


def _prepare_reorder(paper: Problem, question_ids: Sequence[str]) -> PaperEdit:
    queryset = paper.questions.only("uuid", "paper", "sort_order")
    questions = {str(question.uuid): question for question in queryset}
    if sorted(question_ids) != sorted(questions):
        raise ValidationError(
            _("The order was not saved, because questions were added or deleted in the meantime.")
        )
    sort_order_by_pk = {
        questions[question_id].pk: index
        for index, question_id in enumerate(question_ids)
        if questions[question_id].sort_order != index
    }
    return PaperEdit(
        catalog.QUESTIONS_REORDERED, lambda _paper: update_sort_orders(sort_order_by_pk)
    )


def append_questions(paper: Problem, specs: Sequence[QuestionSpec], *, author: User) -> None:
    commit_edit(paper, partial(_prepare_append, paper, specs), author=author)


def _prepare_append(paper: Problem, specs: Sequence[QuestionSpec]) -> PaperEdit:
    old_questions, new_questions = list(paper.questions.all()), list(map(_build_question, specs))
    for sort_order, question in enumerate(new_questions, _get_next_sort_order(old_questions)):
        question.sort_order = sort_order
    _validate_questions(old_questions + new_questions)
    summary = catalog.QUESTIONS_ADDED.with_parameters(count=len(new_questions))
    if len(new_questions) == 1:
        summary = catalog.ONE_QUESTION_ADDED
    return PaperEdit(summary, partial(_insert_questions, insert=prepare_insert(new_questions)))


def _insert_questions(paper: Problem, insert: PreparedInsert) -> None:
    insert(paper.pk)
    # Render the version now, so that the first students do not wait for it.
    transaction.on_commit(partial(get_or_create_current_version, paper))


def replace_questions(paper: Problem, specs: Sequence[QuestionSpec], *, author: User) -> list[str]:
    """Return warnings. A matched question keeps its UUID, which links earlier answers to it."""
    commit_edit(paper, partial(_prepare_replacement, paper, specs), author=author)
    return _get_regrade_warnings(paper)


def prepare_question_writer(paper: Problem | None, specs: Sequence[QuestionSpec]) -> QuestionWriter:
    """Prepare `replace_questions` for an import's transaction. `paper` is None if it is new."""
    revision = PaperSettings.for_paper(paper).revision if paper else 0
    edit = _prepare_replacement(paper, specs)

    def write_questions(saved_paper: Problem, author: User) -> list[str]:
        is_other_paper = bool(revision) and saved_paper != paper
        if PaperSettings.for_paper(saved_paper).revision != revision or is_other_paper:
            return replace_questions(saved_paper, specs, author=author)
        edit.apply(saved_paper, author)
        return _get_regrade_warnings(saved_paper)

    return write_questions


def _prepare_replacement(paper: Problem | None, specs: Sequence[QuestionSpec]) -> PaperEdit:
    questions = list(map(_build_question, specs))
    for index, (question, spec) in enumerate(zip(questions, specs, strict=True)):
        question.sort_order = index if spec.sort_order is None else spec.sort_order
    unmatched_count = _assign_matching_uuids(
        list(paper.questions.all()) if paper else [], questions
    )
    _validate_questions(questions)
    summary = catalog.ONE_QUESTION_IMPORTED if len(questions) == 1 else catalog.QUESTIONS_IMPORTED
    insert = prepare_insert(questions)

    def write_questions(saved_paper: Problem) -> None:
        saved_paper.questions.all().delete()
        _insert_questions(saved_paper, insert)

    return PaperEdit(
        summary.with_parameters(count=len(questions), new=unmatched_count), write_questions
    )


def _get_regrade_warnings(paper: Problem) -> list[str]:
    if attempt_count := paper.attempts.submitted().count():
        warning = ngettext(
            "Nothing was regraded. The paper has %(count)s earlier attempt; "
            "its Regrade page in the admin shows what would change.",
            "Nothing was regraded. The paper has %(count)s earlier attempts; "
            "its Regrade page in the admin shows what would change.",
            attempt_count,
        )
        return [warning % {"count": f"{attempt_count:,}"}]
    return []


def _build_question(spec: QuestionSpec) -> Question:
    question = Question()
    question.apply_spec(spec)
    return question


def _assign_matching_uuids(old_questions: list[Question], new_questions: list[Question]) -> int:
    """Give each new question the UUID of its unique match. Return how many have no match."""
    for get_match_key in MATCH_KEY_FUNCTIONS:
        old_groups = _group_questions(old_questions, get_match_key)
        matched_uuids = set()
        for match_key, new_group in _group_questions(new_questions, get_match_key).items():
            old_group = old_groups[match_key]
            if len(old_group) == len(new_group) == 1 and _can_match(*old_group, *new_group):
                question, uuid = new_group[0], old_group[0].uuid
                question.uuid, question.key = uuid, question.key.replace(str(uuid), "")
                matched_uuids.add(uuid)
        old_questions = [old for old in old_questions if old.uuid not in matched_uuids]
        new_questions = [new for new in new_questions if new.uuid not in matched_uuids]
    return len(new_questions)


def _group_questions(
    questions: Sequence[Question], get_key: Callable[[Question], Hashable]
) -> defaultdict[Hashable, list[Question]]:
    groups = defaultdict(list)
    for question in questions:
        groups[get_key(question)].append(question)
    return groups


def _can_match(old_question: Question, new_question: Question) -> bool:
    return not old_question.key or not new_question.key or old_question.key == new_question.key


def _get_next_sort_order(questions: Sequence[Question]) -> int:
    return max((question.sort_order for question in questions), default=-1) + 1


def _validate_questions(questions: Sequence[Question]) -> None:
    """Check the limits of a whole paper, and that `sort_order` and `key` are unique."""
    if len(questions) > MAX_QUESTIONS:
        message = _("A paper can have at most %(limit)s questions.")
        raise ValidationError(message % {"limit": f"{MAX_QUESTIONS:,}"})
    if sum(question.spec.char_count for question in questions) > MAX_PAPER_CHARS:
        message = _("A paper can have at most %(limit)s characters.")
        raise ValidationError(message % {"limit": f"{MAX_PAPER_CHARS:,}"})
    if _get_next_sort_order(questions) > MAX_SORT_ORDER + 1:
        message = _("The last question already has the highest possible sort order.")
        raise ValidationError({"sort_order": message})
    used_values = set()
    for question in questions:
        for field_name, value in (("sort_order", question.sort_order), ("key", question.key)):
            if value != "" and (field_name, value) in used_values:
                message = _("Another question already uses “%(value)s”.")
                raise ValidationError({field_name: message % {"value": value}})
            used_values.add((field_name, value))
