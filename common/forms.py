from typing import Any

from django import forms
from django.core.exceptions import ValidationError


def get_cleaned_data(form: forms.BaseForm) -> dict[str, Any]:
    """Return `form.cleaned_data`, or raise one ValidationError that names each invalid field."""
    if form.is_valid():
        return form.cleaned_data
    raise ValidationError(
        [
            f"{form[name].label}: {error}" if name in form.fields else str(error)
            for name, errors in form.errors.items()
            for error in errors
        ]
    )
