from functools import cached_property
from typing import NamedTuple

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _
from pydantic import TypeAdapter

from problems.messages.fields import MessageField
from problems.packages.content import ContentInfo
from problems.packages.data_encoding import build_conversion_prompt
from problems.packages.plan import TestPlan

from .problem import Problem

PLAN_ADAPTER = TypeAdapter(TestPlan)


class FilePack(models.Model):
    """A zip of problem files in storage.

    A save stores only the files that are new, so a version can refer to several packs.
    """

    problem = models.ForeignKey(Problem, models.CASCADE, related_name="packs")
    file = models.FileField()
    size = models.PositiveBigIntegerField()
    digest = models.CharField(max_length=64)  # identifies the content; the workers' cache key

    def __str__(self) -> str:
        return str(self.file)


class StoredFile(NamedTuple):
    """A value of `ProblemVersion.file_rows`. It is stored as an array, so the order is fixed."""

    digest: str
    size: int
    is_normalized: bool
    pack_id: int
    member: str  # the file's name in the pack
    encoding: str = ""

    @property
    def content(self) -> ContentInfo:
        return ContentInfo(self.digest, self.size, self.is_normalized, self.encoding)


class ProblemVersion(models.Model):
    """An immutable snapshot of a problem's statement, limits and files.

    A submission is judged against one version, so an edit cannot affect a running judgement.
    """

    LARGE_FIELDS = ("field_snapshot", "file_rows", "plan_data")

    problem = models.ForeignKey(Problem, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField(default=1)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    note = MessageField(blank=True)
    digest = models.CharField(max_length=64)  # SHA-256 of the file names and their digests
    samples = models.JSONField(default=list)  # objects with number, digest, input and answer
    test_summary = models.JSONField(default=dict)  # the public part of the test plan
    field_snapshot = models.JSONField(default=dict)  # see `problems.selectors.snapshots`
    file_rows = models.JSONField(default=dict)  # a StoredFile array for each file name
    plan_data = models.JSONField(null=True)  # a serialized TestPlan; None for a bundle

    class Meta:
        verbose_name = _("problem version")
        verbose_name_plural = _("problem versions")
        constraints = (
            models.UniqueConstraint(fields=["problem", "number"], name="one_version_per_number"),
        )

    def __str__(self) -> str:
        return _("Version %(number)s") % {"number": self.number}

    @cached_property
    def files(self) -> dict[str, StoredFile]:
        return {name: StoredFile(*row) for name, row in self.file_rows.items()}

    @cached_property
    def contents(self) -> dict[str, ContentInfo]:
        return {name: file.content for name, file in self.files.items()}

    @cached_property
    def plan(self) -> TestPlan:
        return PLAN_ADAPTER.validate_python(self.plan_data)

    @property
    def conversion_prompt(self) -> dict[str, object] | None:
        """The context of the "Convert to UTF-8" form, or None if no test file needs it."""
        return build_conversion_prompt(self.contents)

    @property
    def packs(self) -> "models.QuerySet[FilePack]":
        return FilePack.objects.filter(pk__in={file.pack_id for file in self.files.values()})

    @property
    def storage_url(self) -> str:
        return f"noj-storage://packages/{self.problem_id}/{self.digest}.zip"

    @property
    def sample_numbers(self) -> list[int]:
        return [sample["number"] for sample in self.samples]

    @property
    def sample_digests(self) -> set[str]:
        return {sample["digest"] for sample in self.samples}
