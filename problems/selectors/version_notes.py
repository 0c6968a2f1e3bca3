"""`ProblemVersion.note`: a one-line summary of what a version changed."""

from collections.abc import Iterable

from django.utils.translation import gettext, override

from common.diagnostics import format_names
from common.messages import Message
from common.templatetags.stored_text import translate_stored_text
from problems.messages import catalog

from .snapshots import get_field_label

MAX_NAMES_CHARS = 192


def build_change_note(field_names: Iterable[str], file_names: Iterable[str]) -> str:
    with override(None):  # stored text must not depend on the author's language
        names = format_names([*map(get_field_label, field_names), *sorted(file_names)])
    return catalog.VERSION_CHANGED.with_parameters(names=names[:MAX_NAMES_CHARS])


def translate_version_note(note: str) -> str:
    if isinstance(note, Message) and note.code == catalog.VERSION_CHANGED.code:
        # gettext translates the field labels, and returns the file names unchanged.
        names = map(gettext, note.parameters["names"].split(", "))
        note = note.with_parameters(names=", ".join(names))
    return translate_stored_text(note)
