"""Optimistic edits of a paper: prepared outside the write lock, then written under it."""

from collections.abc import Callable
from typing import NamedTuple

from django.db import transaction
from django.db.models import F

from accounts.models import User
from objective.models import PaperChange, PaperSettings
from problems.models import Problem


class PaperEdit(NamedTuple):
    """Valid only while the paper is at the revision for which it was prepared."""

    summary: str
    write: Callable[[Problem], object]

    def apply(self, paper: Problem, author: User) -> None:
        self.write(paper)
        record_edit(paper, self.summary, author=author)


def record_edit(paper: Problem, summary: str, *, author: User) -> None:
    """Increment the revision and add a history entry. Call this in the edit's transaction."""
    PaperSettings.objects.get_or_create(paper=paper)
    PaperSettings.objects.filter(paper=paper).update(revision=F("revision") + 1)
    PaperChange.objects.create(paper=paper, author=author, summary=summary)


def commit_edit(
    paper: Problem, prepare_edit: Callable[[], PaperEdit | None], *, author: User
) -> None:
    """Call `prepare_edit` again if another edit commits first. It returns None for no change."""
    while True:
        revision = PaperSettings.for_paper(paper).revision
        if (edit := prepare_edit()) is None:
            return
        with transaction.atomic():
            if PaperSettings.for_paper(paper).revision == revision:
                edit.apply(paper, author)
                return
