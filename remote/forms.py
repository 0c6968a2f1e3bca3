from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from remote.models import RemoteProblem, RemoteSite


class RemoteSiteForm(forms.ModelForm[RemoteSite]):
    """The stored password is not a field of this form, so no page can show it."""

    new_password = forms.CharField(
        label=_("Bot password"),
        required=False,
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text=_("Leave this empty to keep the saved password."),
    )

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        if not password and "base_url" in self.changed_data:
            raise ValidationError(_("Enter the password when you set a new URL."))
        return password

    def save(self, commit: bool = True) -> RemoteSite:
        if new_password := self.cleaned_data["new_password"]:
            self.instance.password = new_password
        self.instance.token = ""
        return super().save(commit)


class RemoteProblemForm(forms.ModelForm[RemoteProblem]):
    copy_statement = forms.BooleanField(
        label=_("Copy the title, statement and limits again"),
        required=False,
        help_text=_("This overwrites any changes made on this site."),
    )

    class Meta:
        model = RemoteProblem
        fields = ("site", "remote_id", "full_score")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.pk:
            del self.fields["copy_statement"]
            self.initial["site"] = RemoteSite.objects.first()
