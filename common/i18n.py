"""gettext for code that must not import Django, such as the package readers and the engine.

In a process where Django is set up, messages are translated into Django's active language.
Elsewhere they stay in English. The functions have the names that xgettext extracts.
"""

import sys
from gettext import NullTranslations
from typing import Protocol


class Translator(Protocol):
    def gettext(self, message: str, /) -> str: ...

    def ngettext(self, singular: str, plural: str, count: int, /) -> str: ...


_ENGLISH = NullTranslations()


def _get_translator() -> Translator:
    # Looked up in `sys.modules`, because an import would load Django in `noj judge` too.
    app_registry = getattr(sys.modules.get("django.apps"), "apps", None)
    if app_registry is None or not app_registry.ready:
        return _ENGLISH
    return sys.modules["django.utils.translation"]


def gettext(message: str, /, **values: object) -> str:
    """Translate `message`, and fill its `%(name)s` placeholders from `values`, if given."""
    text = _get_translator().gettext(message)
    return text % values if values else text


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Translate the plural form for `count`, and fill its placeholders from `values`, if given."""
    text = _get_translator().ngettext(singular, plural, count)
    return text % values if values else text


def gettext_noop(message: str) -> str:
    """Mark `message` for extraction without translating it. Pass it to `gettext` later."""
    return message
