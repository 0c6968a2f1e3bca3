"""`noj problems import` and `noj problems export`. Importing this needs `django.setup()` first."""

import shutil
import sys
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError

from accounts.models import User
from common.temporary_files import create_temporary_file
from judging.selectors.problems import list_judging_errors
from neuro_oj.cli.base import exit_with_error
from neuro_oj.cli.progress import show_progress
from problems.models import Problem
from problems.packages.bundles.builder import build_bundle
from problems.packages.bundles.manifest import BUNDLE_MANIFEST_NAME
from problems.selectors.exports import export_bundle
from problems.services.data_encoding import convert_imported_data
from problems.services.imports import import_package


def import_source(source: Path, *, is_public: bool, convert_encoding: str | None = None) -> None:
    admin = User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()
    if admin is None:
        exit_with_error(
            "An import needs an active superuser, but there is none. Run `noj createsuperuser`."
        )
    fields: dict[str, Any] = {"visibility": Problem.Visibility.PUBLIC} if is_public else {}
    with create_temporary_file() as bundle_zip, show_progress(f"Importing {source.name}"):
        if is_bundle_directory := source.is_dir() and (source / BUNDLE_MANIFEST_NAME).exists():
            build_bundle(source, bundle_zip, keep_template=True)
        name = source.resolve().name
        result = import_package(
            bundle_zip if is_bundle_directory else source, user=admin, name=name, **fields
        )
        result = convert_imported_data(result, convert_encoding, author=admin)
    for warning in result.warnings + list_judging_errors(result.problem):
        print(f"Warning: {source.name}: {warning}", file=sys.stderr)
    for problem in (result.problem, *result.additional_problems):
        print(f"Imported {source.name} as {problem} ({problem.visibility})")


def export_problem(reference: str, destination: Path) -> None:
    problem = Problem.objects.filter_by_reference(reference).first()
    if problem is None:
        exit_with_error(f"Problem {reference} does not exist.")
    output_path = (
        destination
        if destination.suffix.lower() == ".zip"
        else destination / f"{problem.display_id}.zip"
    )
    with create_temporary_file() as bundle:
        try:
            export_bundle(problem, bundle, with_number=True)
        except ValidationError as error:
            exit_with_error(" ".join(error.messages))
        bundle.seek(0)
        output_path.parent.mkdir(parents=True, exist_ok=True)
        with output_path.open("wb") as file:
            shutil.copyfileobj(bundle, file)
    print(f"Wrote {output_path}")
