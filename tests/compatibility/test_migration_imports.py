"""A migration that imports project code changes its behavior whenever that code changes."""

import ast
from pathlib import Path

PROJECT_DIRECTORY = Path(__file__).parents[2]
OPERATIONS_MODULE = "common.db.migration_operations"  # exists only for migrations
# Update these migrations when the imported object moves or is renamed.
ALLOWED_IMPORTS = {
    "accounts/0003_search_key": {"common.db.search"},  # field class
    "accounts/0004_public_name": {"accounts.models"},  # field class
    "discussion/0002_render_markdown_again": {"discussion.rendering"},  # needs the current renderer
    "problems/0010_quick_lists": {"common.db.search"},  # field class
    "problems/0011_labels": {"problems.models.evaluation"},  # field validator
    "remote/0001_initial": {"remote.models"},  # callable `choices`
}


def iter_imported_modules(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "")


def is_project_module(module_name):
    package_name = module_name.partition(".")[0]
    return not package_name or (PROJECT_DIRECTORY / package_name / "__init__.py").exists()


def test_migrations_import_only_allowed_project_modules():
    imports = {
        f"{path.parents[1].name}/{path.stem}": module_names
        for path in PROJECT_DIRECTORY.glob("*/migrations/*.py")
        if (
            module_names := set(filter(is_project_module, iter_imported_modules(path)))
            - {OPERATIONS_MODULE}
        )
    }
    assert imports == ALLOWED_IMPORTS
