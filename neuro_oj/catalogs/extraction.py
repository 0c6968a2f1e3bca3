"""Extracts a catalog's messages: the project's own, and untranslated library messages."""

import gettext
import re
import shutil
from collections.abc import Iterator
from contextlib import chdir
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polib
from django.conf import settings
from django.core.management import call_command
from django.test import override_settings
from django.utils.translation import to_locale
from jinja2.ext import extract_from_ast

from common.environment import ASSETS_DIR
from common.jinja import build_environment

from .files import Catalog

LIBRARIES = (
    "django.conf",
    "django.contrib.admin",
    "django.contrib.auth",
    "allauth",
    "rest_framework",
)
# Library files whose messages never appear on this site.
UNUSED_LIBRARY_FILE = re.compile(
    r"global_settings|views/|ipv6|registration/|admin/login|/apps\.py|^(social)?account/admin"
    r"|idp/|headless/|usersessions/|webauthn|passkey|phone|_code[._]|providers/|trust\.html"
    r"|socialaccount/models|layouts/|unknown_account|account/email\.html"
)
# REST framework ships no .po file. Only these of its messages appear on a page.
REST_FRAMEWORK_MESSAGES = (
    "Expected available in {wait} second.",
    "Expected available in {wait} seconds.",
)
# The `POEntry` fields that each gettext function's leading arguments fill.
ENTRY_FIELDS_BY_FUNCTION = {
    "_": ("msgid",),
    "gettext": ("msgid",),
    "ngettext": ("msgid", "msgid_plural"),
    "pgettext": ("msgctxt", "msgid"),
    "npgettext": ("msgctxt", "msgid", "msgid_plural"),
}


def list_required_messages(catalog: Catalog) -> list[polib.POEntry]:
    messages: dict[tuple[str | None, str], polib.POEntry] = {}
    for message in [*_extract_messages(catalog.domain), *_iter_library_gaps(catalog)]:
        messages.setdefault((message.msgctxt, message.msgid), message)
    return list(messages.values())


def iter_jinja_messages(source: str, file_name: str) -> Iterator[polib.POEntry]:
    """`makemessages` parses only Django's template syntax."""
    syntax_tree = build_environment().parse(source)
    for _, function_name, arguments in extract_from_ast(syntax_tree):
        strings: Any = arguments if isinstance(arguments, tuple) else (arguments,)
        fields = dict(zip(ENTRY_FIELDS_BY_FUNCTION[function_name], strings, strict=False))
        if None not in fields.values():  # None stands for an argument that is not a literal
            yield polib.POEntry(**fields, occurrences=[(file_name, "")])


@cache
def _extract_messages(domain: str) -> list[polib.POEntry]:
    messages = list(_run_makemessages(domain))
    if domain == "django":
        for path in sorted(ASSETS_DIR.glob("templates/**/*.jinja")):
            messages += iter_jinja_messages(
                path.read_text("utf-8"), str(path.relative_to(ASSETS_DIR))
            )
    return messages


def _run_makemessages(domain: str) -> polib.POFile:
    """Run `makemessages` on a copy of the sources, since it writes beside the files it reads."""
    ignore = shutil.ignore_patterns("__pycache__", "locale", "migrations")
    with TemporaryDirectory() as directory, chdir(directory), override_settings(LOCALE_PATHS=[]):
        for name in [*settings.PROJECT_APPS, "neuro_oj", "templates", "static"]:
            shutil.copytree(ASSETS_DIR / name, name, ignore=ignore)
        Path("locale").mkdir()
        call_command("makemessages", domain=domain, locale=["en"], add_location="file", verbosity=0)
        return polib.pofile(f"locale/en/LC_MESSAGES/{domain}.po")


def _iter_library_gaps(catalog: Catalog) -> Iterator[polib.POEntry]:
    """Yield the library messages that no library translates into the catalog's language."""
    translated_keys = set()
    for library in LIBRARIES:
        locales = [to_locale(catalog.language)]
        if path := gettext.find(catalog.domain, _get_locale_directory(library), locales):
            translated_keys |= {(entry.msgctxt, entry.msgid) for entry in polib.mofile(path)}
    for library in LIBRARIES:
        for message in _list_used_library_messages(library, catalog.domain):
            if (message.msgctxt, message.msgid) not in translated_keys:
                message.occurrences = [(library, "")]
                yield message


def _list_used_library_messages(library: str, domain: str) -> list[polib.POEntry]:
    if library == "rest_framework" and domain == "django":
        return [polib.POEntry(msgid=msgid) for msgid in REST_FRAMEWORK_MESSAGES]
    english_path = _get_locale_directory(library) / "en" / "LC_MESSAGES" / f"{domain}.po"
    messages = polib.pofile(str(english_path)) if english_path.exists() else []
    return [
        message
        for message in messages
        if not all(UNUSED_LIBRARY_FILE.search(path) for path, _ in message.occurrences)
    ]


def _get_locale_directory(library: str) -> Path:
    return Path(str(files(library)), "locale")
