from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from judging.engine.languages import LANGUAGES
from judging.services.validation import validate_default_language

LANGUAGE_CHOICES = [(key, language.label) for key, language in LANGUAGES.items()]


class LanguageSettingsForm(forms.ModelForm[Any]):
    """The base form for the `LanguageSettings` fields of a problem or an activity."""

    allowed_languages = forms.MultipleChoiceField(
        label=_("Allowed languages"),
        choices=LANGUAGE_CHOICES,
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "choice-row"}),
        help_text=_("Select none to allow all languages."),
    )
    default_language = forms.ChoiceField(
        label=_("Default language"),
        choices=[("", _("The student's last language")), *LANGUAGE_CHOICES],
        required=False,
        help_text=_("The code editor opens with this language selected."),
    )

    def clean_default_language(self) -> str:
        language_key: str = self.cleaned_data["default_language"]
        validate_default_language(language_key, self.cleaned_data.get("allowed_languages", []))
        return language_key
