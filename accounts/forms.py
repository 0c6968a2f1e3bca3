from allauth.account.adapter import get_adapter
from allauth.core import context
from allauth.mfa.base.forms import AuthenticateForm, ReauthenticateForm
from django import forms
from django.contrib.auth.forms import UsernameField
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy, pgettext_lazy

from accounts.extensions import get_enrollment_provider
from accounts.models import User
from accounts.services.login_throttle import throttle_code_attempt
from accounts.services.public_names import set_public_name, validate_name_hides_identifiers
from common.encryption import DecryptionError


class ThrottledAuthenticateForm(AuthenticateForm):  # type: ignore[misc]
    """Applies the login throttle to two-factor codes."""

    def clean_code(self) -> str:
        usage = throttle_code_attempt(context.request, self.user)
        if usage is None:
            raise get_adapter().validation_error("too_many_login_attempts")
        try:
            code: str = super().clean_code()
        except DecryptionError as error:
            raise ValidationError(str(error)) from error
        usage.rollback()
        return code


class ThrottledReauthenticateForm(ThrottledAuthenticateForm, ReauthenticateForm):  # type: ignore[misc]
    save = ReauthenticateForm.save


class TokenForm(forms.Form):
    name = forms.CharField(
        label=pgettext_lazy("of a token", "Name"),
        max_length=100,
        help_text=gettext_lazy("For example, the program that will use the token."),
    )
    days = forms.TypedChoiceField(
        label=gettext_lazy("Expires after"),
        choices=[
            (30, gettext_lazy("30 days")),
            (1, gettext_lazy("1 day")),
            (90, gettext_lazy("90 days")),
            (365, gettext_lazy("1 year")),
        ],
        coerce=int,
    )


class PublicNameForm(forms.Form):
    public_name = UsernameField(
        label=gettext_lazy("Name shown to others"),
        required=False,
        max_length=30,
        validators=[User.username_validator],
        help_text=gettext_lazy("Letters, digits and @.+-_ only. Leave empty to stay hidden."),
        widget=forms.TextInput(attrs={"autofocus": True, "autocomplete": "nickname"}),
    )

    def save(self, user: User) -> None:
        if name := self.cleaned_data["public_name"]:
            student_numbers = get_enrollment_provider().list_student_numbers(user)
            validate_name_hides_identifiers(name, user, student_numbers)
        set_public_name(user, name or None)
