from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from hacks.models import ContestHackSettings, Hack
from hacks.policies.access import HackPolicy
from hacks.services.hacks import create_generator_hack, create_input_hack, validate_input_size
from judging.models import Submission
from judging.selectors.languages import list_available_languages

TEXTAREA_ATTRS = {"rows": 8, "spellcheck": "false", "autocapitalize": "off", "class": "data"}


class HackForm(forms.Form):
    input = forms.CharField(
        label=gettext_lazy("Input"),
        required=False,
        strip=False,
        widget=forms.Textarea(TEXTAREA_ATTRS),
    )
    file = forms.FileField(label=gettext_lazy("Or upload an input file"), required=False)
    language = forms.ChoiceField(label=gettext_lazy("Language"), required=False)
    generator = forms.CharField(
        label=gettext_lazy("Generator"),
        help_text=gettext_lazy("A program that prints the input."),
        required=False,
        strip=False,
        widget=forms.Textarea(TEXTAREA_ATTRS),
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        choices = [
            (language.key, language.label) for language, _version in list_available_languages()
        ]
        self.fields["language"].choices = choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        filled_fields = [
            name for name in ("input", "file", "generator") if self.cleaned_data.get(name)
        ]
        if len(filled_fields) != 1 and not self.errors:
            raise ValidationError(_("Provide exactly one of an input, a file or a generator."))

    def create_hack(self, policy: HackPolicy, user: User, target: Submission) -> Hack:
        data = self.cleaned_data
        if data["generator"]:
            return create_generator_hack(policy, user, target, data["language"], data["generator"])
        if file := data["file"]:
            validate_input_size(file.size)
        content = file.read() if file else data["input"].replace("\r\n", "\n").encode()
        return create_input_hack(policy, user, target, content)


class ContestHackSettingsForm(forms.ModelForm[ContestHackSettings]):
    class Meta:
        model = ContestHackSettings
        fields = ("is_enabled_during_contest", "hours_after_contest")

    def clean(self) -> None:
        """`ContestHackSettings` applies the same conditions if the contest changes later."""
        activity, data = self.instance.activity, self.cleaned_data
        is_enabled_during = data.get("is_enabled_during_contest")
        if (is_enabled_during or data.get("hours_after_contest")) and not activity.has_scoreboard:
            raise ValidationError(
                _("Hacks reveal who solved each problem, so the contest needs a scoreboard.")
            )
        if is_enabled_during and (activity.requires_start or not activity.shows_verdicts):
            raise ValidationError(
                _("Hacks during a contest require immediate verdicts and no time limit.")
            )
