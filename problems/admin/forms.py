"""The form of the "Statement and settings" tab."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from accounts.models import User
from accounts.policies import is_setter
from common.diagnostics import PackageError, format_names
from common.i18n import gettext as _
from problems.selectors.samples import MAX_SAMPLES, check_samples
from problems.services.skeletons import SKELETONS
from problems.services.uploads import StagedUpload

from .concurrent_edits import ConcurrentEditForm, compute_fingerprint
from .images import PendingImagesForm

NUMBER_OR_RANGE = re.compile(r"(\d{1,6})(?:-(\d{1,6}))?")


class TestNumbersField(forms.CharField):
    """Parses numbers and ranges, such as `1, 3-5`."""

    def clean(self, value: str | None) -> set[int]:
        text = re.sub(r"\s*[-\N{EN DASH}]\s*", "-", super().clean(value))
        numbers: set[int] = set()
        for part in filter(None, re.split(r"[\s,;\N{FULLWIDTH COMMA}、]+", text)):
            match = NUMBER_OR_RANGE.fullmatch(part)
            number_range = range(int(match[1]), int(match[2] or match[1]) + 1) if match else ()
            if not number_range:
                message = _("“%(part)s” is not a test number or a range like 1-3.", part=part)
                raise forms.ValidationError(message)
            numbers.update(number_range[: MAX_SAMPLES + 1])
        return numbers


class ProblemForm(PendingImagesForm, ConcurrentEditForm):
    skeleton = forms.ChoiceField(
        label=gettext_lazy("Start from"),
        choices=[
            *((key, skeleton.label) for key, skeleton in SKELETONS.items()),
            ("", gettext_lazy("No files")),
        ],
        initial=next(iter(SKELETONS)),
        required=False,
        help_text=gettext_lazy(
            "A small working example that you can edit. It is ignored if you upload tests."
        ),
    )
    test_zip = forms.FileField(
        label=gettext_lazy("Upload tests"),
        required=False,
        widget=forms.FileInput(attrs={"accept": ".zip,.xml"}),
        help_text=gettext_lazy(
            "A zip with init.yml, 01.in, 01.out and so on, or a package from another judge. "
            "It replaces all existing files."
        ),
    )
    samples = TestNumbersField(
        label=gettext_lazy("Sample tests"),
        required=False,
        max_length=200,
        help_text=gettext_lazy(
            "The numbers of the tests that students can see, such as 1, 2. The rest are hidden."
        ),
    )
    co_editors = forms.CharField(
        label=gettext_lazy("Co-editors"),
        required=False,
        max_length=2000,
        help_text=gettext_lazy(
            "The usernames of other setters who can edit this problem and see its tests."
        ),
    )
    # The admin sets these on the subclass that it creates for each request.
    upload: StagedUpload | None = None  # the staged `test_zip`
    upload_error: PackageError | None = None
    can_change_editors = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["co_editors"].disabled = not self.can_change_editors
        if self.instance.is_bundle:
            upload_field = self.fields["test_zip"]
            upload_field.label = _("Upload a new bundle")
            upload_field.help_text = _("It replaces the package and the fields on this page.")

    def get_extra_initial(self) -> dict[str, Any]:
        if not self.instance.pk:
            return {}
        version, editors = self.instance.version, self.instance.editors.order_by("username")
        return {
            "samples": ", ".join(map(str, version.sample_numbers if version else ())),
            "co_editors": ", ".join(editor.username for editor in editors),
        }

    def compute_field_fingerprint(self, name: str, value: Any) -> str:
        """Tie `samples` to the files, so that stale numbers cannot expose newly uploaded tests."""
        fingerprint = compute_fingerprint(value)
        version = self.instance.version if name == "samples" else None
        return f"{fingerprint}:{version.digest[:16]}" if version else fingerprint

    def clean_test_zip(self) -> StagedUpload | None:
        if self.upload_error:
            raise forms.ValidationError(list(map(str, self.upload_error.diagnostics)))
        return self.upload

    def clean_samples(self) -> set[int] | None:
        """Return None if the field is unchanged."""
        if "samples" not in self.changed_data or self.upload_error or self.instance.is_bundle:
            return None
        numbers: set[int] = self.cleaned_data["samples"]
        if self.upload:
            check_samples(numbers, self.upload.package.plan, self.upload.package.files)
        elif self.instance.version:
            check_samples(numbers, self.instance.version.plan, self.instance.version.contents)
        elif numbers:
            raise forms.ValidationError(_("Upload tests before you choose samples."))
        return numbers

    def clean_co_editors(self) -> list[User]:
        usernames = set(re.findall(r"[^\s,;]+", self.cleaned_data["co_editors"]))
        users = list(User.objects.filter(username__in=usernames))
        invalid_names = sorted(usernames - {user.username for user in users if is_setter(user)})
        if invalid_names and "co_editors" in self.changed_data:
            message = _(
                "No setter or teacher has the username %(names)s.",
                names=format_names(invalid_names),
            )
            raise forms.ValidationError(message)
        return users

    def full_clean(self) -> None:
        super().full_clean()
        if self.errors and self.upload:
            message = _("The zip is valid, but the form has errors. Select the zip again.")
            self.add_error("test_zip", message)
