"""The .po files that translators edit, and the .mo files compiled from them."""

from collections.abc import Iterable
from copy import copy
from pathlib import Path
from typing import NamedTuple

import polib
from django.conf import settings
from django.utils.translation import to_locale

DOMAINS = ("django", "djangojs")  # Python and templates, and JavaScript
HEADER = "Model-made translations. `make messages` adds and removes the texts."


class Catalog(NamedTuple):
    language: str
    domain: str

    def __str__(self) -> str:
        return f"{to_locale(self.language)}/{self.path.name}"

    @property
    def path(self) -> Path:
        directory = Path(settings.LOCALE_PATHS[0], to_locale(self.language), "LC_MESSAGES")
        return directory / f"{self.domain}.po"

    @property
    def compiled_path(self) -> Path:
        return self.path.with_suffix(".mo")

    def read(self) -> polib.POFile:
        return polib.pofile(str(self.path)) if self.path.exists() else polib.POFile()

    def update(self, messages: Iterable[polib.POEntry]) -> polib.POFile:
        """Save and compile `messages`. A changed msgid loses its translation."""
        old_entries = {get_message_key(entry): entry for entry in self.read()}
        entries = polib.POFile(wrapwidth=0)
        entries.header = HEADER
        entries.metadata = {
            "Language": to_locale(self.language),
            "Content-Type": "text/plain; charset=UTF-8",
            "Plural-Forms": "nplurals=1; plural=0;",
        }
        for message in messages:
            old_entry = old_entries.get(get_message_key(message), polib.POEntry())
            entries.append(_merge_translation(message, old_entry))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        entries.save(str(self.path))
        entries.save_as_mofile(str(self.compiled_path))
        return entries


def list_catalogs() -> list[Catalog]:
    languages = [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
    return [Catalog(language, domain) for language in languages for domain in DOMAINS]


def get_message_key(entry: polib.POEntry) -> tuple[str, str, str]:
    return entry.msgctxt or "", entry.msgid, entry.msgid_plural


def _merge_translation(message: polib.POEntry, old_entry: polib.POEntry) -> polib.POEntry:
    entry = copy(message)
    entry.msgstr, entry.tcomment = old_entry.msgstr, old_entry.tcomment
    entry.msgstr_plural = (old_entry.msgstr_plural or {0: ""}) if message.msgid_plural else {}
    entry.flags = [flag for flag in message.flags if flag != "fuzzy"] + ["fuzzy"] * old_entry.fuzzy
    entry.previous_msgid = entry.previous_msgid_plural = entry.previous_msgctxt = None
    return entry
