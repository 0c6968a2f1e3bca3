"""The slow parts of saving the problem form, done before Django's admin opens its transaction."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.http import HttpRequest

from common.diagnostics import PackageError
from problems.models import Problem, ProblemVersion
from problems.selectors.samples import check_samples
from problems.services.uploads import StagedUpload
from problems.services.versions import copy_version_with_samples

from .forms import TestNumbersField
from .images import PendingImages, insert_image_urls, stage_pending_images


@dataclass
class SaveContext:
    """The state that the ModelAdmin hooks of one request share."""

    upload: StagedUpload | None = None
    upload_error: PackageError | None = None
    statement: str = ""  # as the form will clean it
    images: PendingImages = field(default_factory=dict)
    base_version: ProblemVersion | None = None
    version_with_samples: ProblemVersion | None = None  # unsaved; set if the samples changed
    pending_skeleton: tuple[Problem, str] | None = None  # to apply after the transaction

    def prepare_save(self, request: HttpRequest, problem: Problem | None, stack: ExitStack) -> None:
        """Stage the posted images and read the posted samples. The form reports invalid input."""
        statement = request.POST.get("statement", "").replace("\r\n", "\n").strip()
        self.images = stage_pending_images(statement, request.FILES, stack)
        self.statement = insert_image_urls(statement, self.images)
        self.base_version = version = problem.version if problem else None
        if self.upload:
            self.upload.read_samples(None, version)
        with suppress(ValidationError):
            numbers = TestNumbersField(required=False).clean(request.POST.get("samples"))
            if self.upload:
                self.upload.read_samples(numbers, version)
            elif version and version.plan_data is not None:
                # This also fills the caches of `version.plan` and `version.contents`.
                check_samples(numbers, version.plan, version.contents)
                if numbers != set(version.sample_numbers):
                    self.version_with_samples = copy_version_with_samples(version, numbers)


def get_save_context(request: HttpRequest) -> SaveContext:
    context: SaveContext = vars(request).setdefault("problem_save_context", SaveContext())
    return context
