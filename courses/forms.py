from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy

from courses.models import Course, Enrollment


class CourseForm(forms.ModelForm[Course]):
    class Meta:
        model = Course
        fields = ("name", "is_archived")


class JoinCourseForm(forms.Form):
    code = forms.CharField(label=gettext_lazy("Join code"), max_length=40)


class AddStaffForm(forms.Form):
    username = forms.CharField(label=gettext_lazy("Username"), max_length=150)
    role = forms.ChoiceField(
        choices=[
            (role.value, role.label)
            for role in (Enrollment.Role.ASSISTANT, Enrollment.Role.TEACHER)
        ]
    )


class UsernamePrefixForm(forms.Form):
    prefix = forms.CharField(  # type: ignore[assignment]
        label=gettext_lazy("Username prefix"),
        required=False,
        max_length=30,
        validators=[
            RegexValidator(
                r"^[\w.@+-]*\Z", gettext_lazy("Use only letters, digits and @.+-_ characters.")
            )
        ],
        help_text=gettext_lazy(
            "If the file has no username, the username is this prefix plus the student number."
        ),
    )


class RosterUploadForm(UsernamePrefixForm):
    file = forms.FileField(
        label=gettext_lazy("Roster"),
        widget=forms.FileInput({"accept": ".xlsx,.xls,.csv,.tsv,.txt"}),
    )
    field_order = ("file", "prefix")
