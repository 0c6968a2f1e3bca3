"""A three-way merge, field by field, for a form that two users can have open at once."""

import hashlib
import json
from contextlib import suppress
from typing import Any

from django import forms

from common.bounded_json import load_json
from common.i18n import gettext as _

FINGERPRINTS_FIELD = "base_fingerprints"
MAX_DISPLAYED_CHARS = 200


def compute_fingerprint(value: Any) -> str:
    """Return a hash that is equal for a stored value and for that value as a browser posts it."""
    items = value if isinstance(value, list | tuple) else ["" if value is None else value]
    texts = sorted(str(item).replace("\r\n", "\n").strip() for item in items)
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]


class ConcurrentEditForm(forms.ModelForm[Any]):
    """Keeps another user's change to a field that this user left unchanged.

    If both users changed a field, it gets a validation error, and a second save overwrites it.
    """

    # JSON: the fingerprint of each field's stored value when the form was rendered.
    base_fingerprints = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(self.get_extra_initial())
        self._conflicting_fields: list[str] = []
        self._stored_values = {
            name: field.prepare_value(self.get_initial_for_field(field, name))
            for name, field in self.fields.items()
            if self.instance.pk
            and name != FINGERPRINTS_FIELD
            and not isinstance(field, forms.FileField)
        }
        current_fingerprints = {
            name: self.compute_field_fingerprint(name, value)
            for name, value in self._stored_values.items()
        }
        self.initial[FINGERPRINTS_FIELD] = json.dumps(current_fingerprints)
        if self.is_bound:
            self._merge_stored_values(current_fingerprints)

    def get_extra_initial(self) -> dict[str, Any]:
        """Return the stored values of fields that are not model fields."""
        return {}

    def compute_field_fingerprint(self, name: str, value: Any) -> str:
        """Return the fingerprint of `value` for the field `name`.

        An override may append `:suffix`, which is ignored in comparisons with posted values.
        """
        return compute_fingerprint(value)

    def _merge_stored_values(self, current_fingerprints: dict[str, str]) -> None:
        base_fingerprints, fingerprints_key = {}, self.add_prefix(FINGERPRINTS_FIELD)
        with suppress(ValueError, TypeError, RecursionError):
            base_fingerprints = dict(load_json(self.data.get(fingerprints_key, "")))
        self.data = data = self.data.copy()  # type: ignore[attr-defined]
        for name, current_fingerprint in current_fingerprints.items():
            base_fingerprint = base_fingerprints.get(name, current_fingerprint)
            if base_fingerprint == current_fingerprint:
                continue
            key, stored_value = self.add_prefix(name), self._stored_values[name]
            posted_value = self.fields[name].widget.value_from_datadict(data, self.files, key)
            posted_fingerprint = compute_fingerprint(posted_value)
            if posted_fingerprint == str(base_fingerprint).partition(":")[0]:
                items = stored_value if isinstance(stored_value, list) else [stored_value]
                data.setlist(key, [str(item) for item in items if item is not None])
            elif posted_fingerprint != compute_fingerprint(stored_value):
                self._conflicting_fields.append(name)
        # The form is redisplayed with the current fingerprints, so a second save succeeds.
        data[fingerprints_key] = self.initial[FINGERPRINTS_FIELD]

    def clean(self) -> dict[str, Any] | None:
        # Browsers post CRLF, and fields strip whitespace. Neither counts as a change.
        for name, value in self.cleaned_data.items():
            if isinstance(value, str):
                text, stored = value.replace("\r\n", "\n"), self._stored_values.get(name)
                is_unchanged = isinstance(stored, str) and text in (stored, stored.strip())
                self.cleaned_data[name] = stored if is_unchanged else text
        for name in self._conflicting_fields:
            self.add_error(name, _format_conflict_error(str(self._stored_values[name])))
        return super().clean()


def _format_conflict_error(stored_text: str) -> str:
    if stored_text and len(stored_text) <= MAX_DISPLAYED_CHARS:
        return _(
            "Someone else changed this to “%(value)s” while you were editing (see Versions). "
            "Your change is not saved yet. Save again to overwrite theirs.",
            value=stored_text,
        )
    return _(
        "Someone else changed this while you were editing (see Versions). "
        "Your change is not saved yet. Save again to overwrite theirs."
    )
