"""Skeletons: small working examples that a new problem can be created from."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy

from accounts.models import User
from common.diagnostics import Diagnostics
from common.environment import ASSETS_DIR
from common.temporary_files import create_temporary_file
from problems.models import Problem
from problems.packages.archive import open_upload
from problems.packages.bundles.manifest import BUNDLE_MANIFEST_NAME
from problems.packages.bundles.reader import STATEMENT_NAME
from problems.packages.file_trees import write_zip
from problems.services.imports import import_bundle
from problems.services.uploads import replace_tests, stage_tests

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

EXAMPLES_DIR = ASSETS_DIR / "examples"


@dataclass(frozen=True)
class Skeleton:
    label: "StrOrPromise"
    sample_numbers: tuple[int, ...] = (1,)


# The keys are directories in `EXAMPLES_DIR`.
SKELETONS = {
    "types/standard": Skeleton(gettext_lazy("Standard input and output")),
    "types/subtasks": Skeleton(gettext_lazy("Subtasks")),
    "types/checker": Skeleton(gettext_lazy("Multiple correct answers (testlib checker)")),
    "types/python-checker": Skeleton(gettext_lazy("Partial credit (Python checker)")),
    "types/interactive": Skeleton(gettext_lazy("Interactive"), sample_numbers=()),
    "types/file-io": Skeleton(gettext_lazy("File input and output")),
    "types/output-only": Skeleton(gettext_lazy("Output only"), sample_numbers=()),
    "types/signature": Skeleton(gettext_lazy("Function signature (with a grader)")),
    "bundles/code": Skeleton(gettext_lazy("Evaluator script (code submission)")),
    "bundles/artifact": Skeleton(gettext_lazy("Evaluator script (zip submission)")),
}


def apply_skeleton(problem: Problem, key: str, *, author: User) -> None:
    """Copy the skeleton `key` into `problem`, which keeps its fields and any statement."""
    directory = EXAMPLES_DIR / key
    if not (directory / BUNDLE_MANIFEST_NAME).exists():
        with stage_tests(directory) as upload:
            replace_tests(problem, upload, author=author, samples=SKELETONS[key].sample_numbers)
        return
    with open_upload(directory, Diagnostics()) as files, create_temporary_file() as bundle:
        contents = {
            name: [*file.iter_chunks()] for name, file in files.items() if "__pycache__" not in name
        }
        problem_fields = {
            "title": problem.title,
            "difficulty": problem.difficulty,
            "type": problem.type,
        }
        manifest = json.loads(b"".join(contents[BUNDLE_MANIFEST_NAME])) | problem_fields
        manifest.pop("tags", None)
        contents[BUNDLE_MANIFEST_NAME] = [json.dumps(manifest).encode()]
        if problem.statement.strip():
            contents[STATEMENT_NAME] = [problem.statement.encode()]
        write_zip(contents, bundle)
        import_bundle(bundle, user=author, target=problem)
    problem.refresh_from_db()
