"""The languages and images that a worker needs for a judgement."""

from collections.abc import Collection
from typing import NamedTuple

from judging.engine.languages import OUTPUT_ONLY_LANGUAGE
from judging.models import Judgement
from problems.packages.bundles.image_names import choose_image

# The lookup from `Judgement` to each field of `WorkerRequirements`, in order.
REQUIREMENT_LOOKUPS = (
    "submission__language",
    "submission__problem__version__test_summary__jury_languages",
    "submission__problem__evaluation__evaluator_image",
    "submission__problem__evaluation__solution_image",
)


class WorkerRequirements(NamedTuple):
    language: str
    jury_languages: list[str] | None
    evaluator_image: str | None
    solution_image: str | None

    def __str__(self) -> str:
        return " and ".join(self.images or sorted(self.languages))

    @property
    def images(self) -> list[str]:
        """Empty except for a bundle, whose images include their own Python."""
        return [image for image in (self.evaluator_image, self.solution_image) if image]

    @property
    def languages(self) -> set[str]:
        return {self.language, *(self.jury_languages or ())} - {OUTPUT_ONLY_LANGUAGE}

    def are_met_by(self, language_keys: Collection[str], images: Collection[str]) -> bool:
        if self.images:
            return all(choose_image(image, images) for image in self.images)
        return self.languages.issubset(language_keys)


def get_worker_requirements(judgement: Judgement) -> WorkerRequirements:
    values = Judgement.objects.values_list(*REQUIREMENT_LOOKUPS).get(pk=judgement.pk)
    return WorkerRequirements(*values)
