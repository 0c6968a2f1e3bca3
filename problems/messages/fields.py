from typing import Any

from django.db import models

from problems.messages.encoding import decode_message, encode_message


class MessageField(models.TextField[str, str]):
    """Text that may be a Message. Substring lookups see the stored form, not the English text."""

    def deconstruct(self) -> Any:
        """Migrations and backups get a TextField, so they copy the stored form unchanged."""
        name, _path, args, kwargs = super().deconstruct()
        return name, "django.db.models.TextField", args, kwargs

    def clone(self) -> Any:
        _name, _path, args, kwargs = self.deconstruct()
        return models.TextField(*args, **kwargs)

    def get_prep_value(self, value: Any) -> str | None:
        text = super().get_prep_value(value)
        return None if text is None else encode_message(text)

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> str | None:
        return value and decode_message(value)
