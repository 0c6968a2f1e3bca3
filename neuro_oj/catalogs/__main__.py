"""Extracts the messages, compiles the catalogs, and reports missing and invalid translations."""

import os

import django

from .extraction import list_required_messages
from .files import list_catalogs
from .validation import iter_catalog_errors


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "neuro_oj.settings")
    django.setup()
    errors = []
    for catalog in list_catalogs():
        entries = catalog.update(list_required_messages(catalog))
        untranslated_count = sum(not entry.translated() for entry in entries)
        print(f"{catalog}: {len(entries):,} messages, {untranslated_count:,} untranslated")
        errors += [f"{catalog}: {error}" for error in iter_catalog_errors(entries)]
    raise SystemExit("\n".join(errors) or None)


main()
