"""Migrates the database and, on the first start, creates the admin user and example problems."""

import logging
import secrets
import tomllib

from django.core.management import call_command
from django.db import connection, transaction

from accounts.models import User
from accounts.services.roles import create_role_groups
from common.environment import ASSETS_DIR, get_env_string
from operations.selectors.schema import get_applied_migrations
from operations.selectors.secrets import get_encryption_error
from operations.services.schema import lock_schema
from operations.services.secrets import reencrypt_secrets
from operations.services.storage import write_storage_markers
from problems.models import Problem, Tag
from problems.services.imports import import_problem

logger = logging.getLogger(__name__)


def initialize_site() -> None:
    with lock_schema():
        get_applied_migrations()  # raises if a newer version has migrated the database
        call_command("migrate", verbosity=0)
        call_command("createcachetable")
        # With PostgreSQL, this machine may be configured with another storage than the others.
        write_storage_markers(force=connection.vendor == "sqlite")
        create_role_groups()
        reencrypt_secrets()
        if encryption_error := get_encryption_error():
            logger.error("%s", encryption_error)
        if not User.objects.exists():
            _create_initial_data()


def _create_initial_data() -> None:
    configured_password = get_env_string("NOJ_ADMIN_PASSWORD")
    password = configured_password or secrets.token_urlsafe(12)
    with transaction.atomic():
        admin = User.objects.create_superuser("admin", password=password)
        _import_example_problems(admin)
    if configured_password:
        message = "Created the user admin, with the password from NOJ_ADMIN_PASSWORD."
    else:
        message = f"Created the user admin. This is shown only once.\n  password: {password}"
    print(message, flush=True)


def _import_example_problems(owner: User) -> None:
    """Import the example problems, easiest first, so that the easiest gets the lowest number."""
    paths = sorted((ASSETS_DIR / "examples").glob("*/about.toml"))
    examples = [(tomllib.loads(path.read_text("utf-8")), path.parent) for path in paths]
    examples.sort(key=lambda example: Problem.Difficulty.values.index(example[0]["difficulty"]))
    for fields, directory in examples:
        tag_names, samples = fields.pop("tags"), fields.pop("samples")
        problem = Problem(
            type=Problem.Type.OFFICIAL,
            visibility=Problem.Visibility.PUBLIC,
            owner=owner,
            statement=(directory / "statement.md").read_text("utf-8"),
            **fields,
        )
        import_problem(problem, directory / "tests", samples=samples)
        problem.tags.set(Tag.objects.filter(name__in=tag_names))
