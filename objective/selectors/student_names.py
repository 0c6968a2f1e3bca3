"""Hides private usernames from a paper's editors who do not teach those students."""

from collections.abc import Mapping, Sequence

from accounts.models import Viewer
from accounts.selectors.visible_names import get_name_replacements, replace_usernames
from common.messages import Message
from objective.models import PaperChange

from .scores import AttemptSummary


def apply_visible_names(attempts: Sequence[AttemptSummary], viewer: Viewer) -> list[AttemptSummary]:
    names = get_name_replacements(viewer, (attempt.student_name for attempt in attempts))
    return [
        attempt._replace(student_name=names.get(attempt.student_name, attempt.student_name))
        for attempt in attempts
    ]


def replace_names_in_changes(changes: Sequence[PaperChange], viewer: Viewer) -> None:
    """Modify `changes` in memory only. The stored history keeps the usernames."""
    usernames = (name for change in changes for name, *_scores in change.score_changes)
    names = get_name_replacements(viewer, usernames)
    for change in changes:
        change.summary = _replace_names_in_summary(change.summary, names)
        change.score_changes = [
            [names.get(name, name), *scores] for name, *scores in change.score_changes
        ]


def _replace_names_in_summary(summary: str, names: Mapping[str, str]) -> str:
    if not isinstance(summary, Message):
        return replace_usernames(summary, names)
    parameters = {key: replace_usernames(text, names) for key, text in summary.parameters.items()}
    return summary.with_parameters(**parameters)
