"""Admin pages for tags, the Docker image allowlist, bundle limits and the LLM."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin
from django.core.validators import RegexValidator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.admin.model_admins import DeferredJoinAdmin
from common.db.batching import run_in_batches
from problems.models import AllowedImage, BundleLimits, LlmSettings, Tag
from problems.selectors.allowed_images import list_dependent_problems
from problems.services.tags import delete_tag


@admin.register(Tag)
class TagAdmin(DeferredJoinAdmin):
    list_display = ("name", "kind")
    list_filter = ("kind",)
    search_fields = ("search_key",)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """List only the tags. Django would load a row per tagged problem, in its transaction."""
        return list(map(str, objs)), {Tag._meta.verbose_name_plural: len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Tag) -> None:
        delete_tag(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Tag]) -> None:
        run_in_batches(queryset, lambda tags: list(map(delete_tag, tags)))


def _list_allowlist_errors(
    removed: Iterable[AllowedImage], added: Iterable[AllowedImage] = ()
) -> list[str]:
    message = _("%(problem)s needs this image for homework, an exam or a contest that is not over.")
    return [message % {"problem": problem} for problem in list_dependent_problems(removed, added)]


class AllowedImageForm(forms.ModelForm[AllowedImage]):
    def clean(self) -> None:
        super().clean()
        if self.instance.pk and not self.errors:
            edited_entry = AllowedImage(**self.cleaned_data)
            if errors := _list_allowlist_errors([self.instance], [edited_entry]):
                raise forms.ValidationError(errors)


@admin.register(AllowedImage)
class AllowedImageAdmin(admin.ModelAdmin[AllowedImage]):
    form = AllowedImageForm
    list_display = ("image", "kind", "mode", "description")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        *summary, protected = super().get_deleted_objects(objs, request)
        return *summary, [*protected, *_list_allowlist_errors(objs)]


class SingletonAdmin(admin.ModelAdmin[Any]):
    """Shows the change form of a SingletonModel's row instead of a list."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        row, _is_created = self.model.objects.get_or_create(pk=1)
        return self.change_view(request, str(row.pk))


@admin.register(BundleLimits)
class BundleLimitsAdmin(SingletonAdmin):
    fieldsets = (
        (
            gettext_lazy("Maximum values in a bundle (0 means no limit)"),
            {"fields": ["max_time_limit_ms", "max_call_timeout_ms", "max_memory_mb"]},
        ),
        (
            gettext_lazy("Quotas for problems that students import"),
            {"fields": ["max_student_problems", "max_student_storage_mb"]},
        ),
    )


class LlmSettingsForm(forms.ModelForm[LlmSettings]):
    """The stored API key is not a field of this form, so no page can display it."""

    new_key = forms.CharField(
        label=gettext_lazy("API key"),
        required=False,
        max_length=1000,
        validators=[
            RegexValidator(
                r"^[!-~]+\Z",
                gettext_lazy("An API key cannot contain spaces or non-ASCII characters."),
            )
        ],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text=gettext_lazy(
            "Leave empty to keep the saved key. Changing the base URL clears the saved key."
        ),
    )

    def save(self, commit: bool = True) -> LlmSettings:
        if self.cleaned_data["new_key"] or "base_url" in self.changed_data:
            self.instance.api_key = self.cleaned_data["new_key"]
        return super().save(commit)


@admin.register(LlmSettings)
class LlmSettingsAdmin(SingletonAdmin):
    form = LlmSettingsForm
    readonly_fields = ("has_key",)
    fieldsets = (
        (gettext_lazy("Provider"), {"fields": ["base_url", "model", "new_key", "has_key"]}),
        (gettext_lazy("Limits"), {"fields": ["max_calls", "max_tokens"]}),
        (
            gettext_lazy("Quotas per student (0 means no limit)"),
            {"fields": ["daily_calls", "daily_tokens", "monthly_calls", "monthly_tokens"]},
        ),
    )

    @admin.display(description=gettext_lazy("API key saved"), boolean=True)
    def has_key(self, settings: LlmSettings) -> bool:
        return bool(settings.encrypted_api_key)
