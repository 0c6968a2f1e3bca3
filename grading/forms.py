from datetime import datetime
from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from contests.forms import LocalDateTimeField, preserve_unchanged_datetimes
from contests.models import ActivityProblem, Participation
from contests.models.overrides import MAX_COMMENT_LENGTH


class StarterCodeForm(forms.Form):
    starter_code = forms.CharField(
        label=gettext_lazy("Starter code"), required=False, max_length=100_000
    )


class ExtensionForm(forms.ModelForm[Participation]):
    class Meta:
        model = Participation
        fields = ("extended_deadline", "extra_minutes", "is_excused")
        field_classes = {"extended_deadline": LocalDateTimeField}

    def __init__(self, data: Any = None, *, instance: Participation) -> None:
        super().__init__(data, instance=instance, label_suffix="")
        preserve_unchanged_datetimes(self)

    def clean_extended_deadline(self) -> datetime | None:
        deadline: datetime | None = self.cleaned_data["extended_deadline"]
        is_changed = deadline != self.instance.extended_deadline
        if deadline and is_changed and deadline < self.instance.activity.ends_at:
            raise ValidationError(_("This is earlier than the regular deadline."))
        return deadline


class GradeOverrideForm(forms.Form):
    points = forms.DecimalField(
        label=gettext_lazy("Points"), required=False, min_value=0, decimal_places=2, max_digits=8
    )
    comment = forms.CharField(
        label=gettext_lazy("Comment"), required=False, max_length=MAX_COMMENT_LENGTH
    )

    def __init__(self, data: Any, activity_problem: ActivityProblem) -> None:
        super().__init__(data)
        self.fields["points"].validators.append(MaxValueValidator(activity_problem.points))

    def clean_points(self) -> int | None:
        """Return the points in hundredths."""
        points: Decimal | None = self.cleaned_data["points"]
        return None if points is None else int(points * 100)

    def clean(self) -> None:
        if self.cleaned_data.get("points") is not None and not self.cleaned_data.get("comment"):
            raise ValidationError(_("Add a comment that explains the grade to the student."))
