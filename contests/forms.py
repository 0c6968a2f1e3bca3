from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.forms import BoundField
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from accounts.policies import is_setter
from common.time_zones import get_time_zone_names
from contests.models import Activity, ActivityProblem
from contests.models.clarifications import MAX_CLARIFICATION_LENGTH
from contests.policies.languages import validate_shared_language
from contests.scoring import ScoringRule
from judging.forms.languages import LanguageSettingsForm

Kind = Activity.Kind
MAX_INTEGER = 2**31 - 1
YEAR_ERROR = gettext_lazy("Enter a year from 2000 to 2199.")


class LocalDateTimeField(forms.DateTimeField):
    """A `datetime-local` input. It omits seconds, and is ambiguous when clocks go back."""

    FORMAT = "%Y-%m-%dT%H:%M"
    widget = forms.DateTimeInput({"type": "datetime-local"}, format=FORMAT)
    hidden_widget = staticmethod(partial(forms.DateTimeInput, {"type": "hidden"}, FORMAT))  # type: ignore[assignment]
    default_validators = [
        MinValueValidator(datetime(2000, 1, 1, tzinfo=UTC), YEAR_ERROR),
        MaxValueValidator(datetime(2200, 1, 1, tzinfo=UTC), YEAR_ERROR),
    ]
    displayed_value: str | None = None
    stored_value: datetime | None = None

    def to_python(self, value: Any) -> datetime | None:
        if self.stored_value and value == self.displayed_value:
            return self.stored_value
        parsed = super().to_python(value)
        try:  # in the viewer's time zone, date arithmetic would shift across a DST change
            return parsed and parsed.astimezone(UTC)
        except OverflowError:
            return parsed  # the validators reject it


def preserve_unchanged_datetimes(form: forms.ModelForm[Any]) -> None:
    """Keep the stored value of each field that the user left as displayed.

    This avoids truncating it, and overwriting a change made since the page was loaded.
    """
    for name, field in form.fields.items():
        if isinstance(field, LocalDateTimeField) and (stored_value := getattr(form.instance, name)):
            field.show_hidden_initial, field.stored_value = True, stored_value
            current_value = timezone.localtime(stored_value).strftime(field.FORMAT)
            field.displayed_value = form.data.get(form.add_initial_prefix(name), current_value)


def _build_time_zone_field(text_field: forms.Field, activity: Activity) -> forms.Field:
    """Return a time zone menu. A request that omits it keeps the time zone of `activity`."""
    return forms.TypedChoiceField(
        choices=[(name, name) for name in sorted(get_time_zone_names() | {activity.time_zone})],
        required=False,
        empty_value=activity.time_zone,
        label=text_field.label,
        help_text=text_field.help_text,
    )


class ActivityForm(LanguageSettingsForm):
    """Shows only the settings that apply to the activity's kind."""

    SECTIONS = {
        "": ("title", "instructions"),
        gettext_lazy("Schedule"): (
            "starts_at",
            "ends_at",
            "duration_minutes",
            "late_days",
            "late_penalty_percent",
            "time_zone",
        ),
        gettext_lazy("Scoring"): (
            "scoring_rule",
            "penalty_minutes",
            "max_paper_attempts",
            "weight",
        ),
        gettext_lazy("Languages"): ("allowed_languages", "default_language"),
        gettext_lazy("Results"): (
            "shows_verdicts",
            "is_released_manually",
            "has_scoreboard",
            "freeze_at",
        ),
        gettext_lazy("Access"): ("allowed_networks", "access_code", "jury_members"),
    }
    KIND_SPECIFIC_FIELDS = {
        Kind.HOMEWORK: ("late_days", "late_penalty_percent", "time_zone", "max_paper_attempts"),
        Kind.EXAM: ("allowed_networks",),
        Kind.CONTEST: ("penalty_minutes", "freeze_at"),
    }

    jury_members = forms.CharField(
        label=gettext_lazy("Jury"),
        required=False,
        max_length=2000,
        help_text=gettext_lazy(
            "Usernames of other setters who manage this contest with you and its creator."
        ),
    )

    class Meta:
        model = Activity
        fields = (
            *("title", "instructions", "starts_at", "ends_at", "duration_minutes"),
            *("late_days", "late_penalty_percent", "time_zone"),
            *("scoring_rule", "penalty_minutes", "max_paper_attempts", "weight"),
            *("shows_verdicts", "is_released_manually", "has_scoreboard", "freeze_at"),
            *("allowed_networks", "access_code", "allowed_languages", "default_language"),
        )
        field_classes = dict.fromkeys(("starts_at", "ends_at", "freeze_at"), LocalDateTimeField)
        widgets = {
            name: forms.Textarea({"rows": 4}) for name in ("instructions", "allowed_networks")
        }

    def __init__(self, data: Any, *, instance: Activity, author: User) -> None:
        super().__init__(data, instance=instance, label_suffix="")
        for name in self._list_inapplicable_fields():
            del self.fields[name]
        if instance.kind == Kind.HOMEWORK:
            self.fields["ends_at"].label = _("Due date")
            self.fields["time_zone"] = _build_time_zone_field(self.fields["time_zone"], instance)
        if instance.kind != Kind.CONTEST:
            rules = [rule for rule in Activity.SCORING_RULE_CHOICES if rule[0] != ScoringRule.ICPC]
            self.fields["scoring_rule"] = forms.ChoiceField(choices=rules)
        self.fields["scoring_rule"].label = _("Scoring rule")
        if instance.pk and not instance.course_id:
            others = instance.jury.exclude(pk=author.pk).exclude(pk=instance.creator_id or 0)
            self.initial["jury_members"] = " ".join(map(str, others))
        if instance.pk is None:
            self.initial["starts_at"] = timezone.now()
        preserve_unchanged_datetimes(self)

    def _list_inapplicable_fields(self) -> list[str]:
        names = ["access_code", "jury_members"] if self.instance.course_id else ["weight"]
        for kind, kind_names in self.KIND_SPECIFIC_FIELDS.items():
            if kind != self.instance.kind:
                names += kind_names
        return [*names, "has_scoreboard"] if self.instance.is_exam else names

    def iter_sections(self) -> Iterator[tuple[object, list[BoundField]]]:
        for title, names in self.SECTIONS.items():
            if fields := [self[name] for name in names if name in self.fields]:
                yield title, fields

    def clean_allowed_languages(self) -> list[str]:
        keys: list[str] = self.cleaned_data["allowed_languages"]
        if self.instance.pk and "allowed_languages" in self.changed_data:
            rows = self.instance.activity_problems.select_related("problem")
            validate_shared_language(keys, (row.problem for row in rows))
        return keys

    def clean_jury_members(self) -> list[User]:
        jury_members = []
        for name in self.cleaned_data["jury_members"].replace(",", " ").split():
            user = User.objects.filter(username__iexact=name).first()
            if user is None or not is_setter(user):
                raise ValidationError(
                    _("“%(name)s” is not a setter or a teacher.") % {"name": name}
                )
            jury_members.append(user)
        return jury_members


class AddProblemsForm(forms.Form):
    problems = forms.CharField(label=gettext_lazy("Problems"), max_length=2000)

    def clean_problems(self) -> list[str]:
        return str(self.cleaned_data["problems"]).replace(",", " ").split()


class ProblemPointsForm(forms.ModelForm[ActivityProblem]):
    class Meta:
        model = ActivityProblem
        fields = ("points",)


class ClarificationForm(forms.Form):
    """A question, an answer or an announcement."""

    text = forms.CharField(label=gettext_lazy("Text"), max_length=MAX_CLARIFICATION_LENGTH)
    label = forms.CharField(required=False, max_length=2)  # of the problem that it is about
    is_public = forms.BooleanField(required=False)


class DraftForm(forms.Form):
    """The fields that outbox.js posts."""

    language = forms.CharField(max_length=20)
    code = forms.CharField(required=False, strip=False)
    user_id = forms.IntegerField(required=False)  # another tab may have switched the account
    # `ActivityProblem.pk`, since the label in the URL changes when problems are reordered.
    item_id = forms.IntegerField(required=False)
    base_revision = forms.IntegerField(required=False)
    edit_id = forms.CharField(required=False, max_length=32)
    sequence = forms.IntegerField(required=False, min_value=0, max_value=MAX_INTEGER)
    # Unix time. With it, code that misses the deadline is stored as `LateWork`.
    edited_at = forms.FloatField(required=False, min_value=0)

    def clean_sequence(self) -> int:
        return self.cleaned_data["sequence"] or 0
