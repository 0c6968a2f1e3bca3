"""Admin classes that combine several apps."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from contests.policies.languages import validate_problem_languages
from judging.admin.rejudge_tab import RejudgeTabMixin
from judging.admin.verification_tab import VerificationTabMixin
from judging.forms.languages import LanguageSettingsForm
from judging.models import Submission, Verification
from judging.selectors.problems import list_judging_errors
from judging.services.validation import validate_allowed_languages
from problems.admin.editor import ProblemEditorAdmin
from problems.admin.forms import ProblemForm
from problems.models import Problem
from problems.services.imports import ImportResult

IS_VERIFIED_BY_STATE = {
    Verification.State.PASSED.value: True,
    Verification.State.FAILED.value: False,
}


class ProblemWithLanguagesForm(ProblemForm, LanguageSettingsForm):
    def clean_allowed_languages(self) -> list[str]:
        keys: list[str] = self.cleaned_data["allowed_languages"]
        if "allowed_languages" in self.changed_data:
            validate_allowed_languages(self.instance, keys)
            validate_problem_languages(self.instance, keys)
        return keys


@admin.register(Problem)
class ProblemAdmin(VerificationTabMixin, RejudgeTabMixin, ProblemEditorAdmin):
    """The problem editor, with the tabs, columns and validation that need `judging`."""

    form = ProblemWithLanguagesForm
    list_display = (
        *("display_id", "title", "difficulty", "visibility"),
        *("has_tests", "is_verified", "owner"),
    )
    list_select_related = ("owner", "verification")
    list_only_fields = (
        *("type", "number", "title", "kind", "difficulty", "visibility", "version"),
        *("owner__username", "verification__state"),
    )

    def get_import_warnings(self, result: ImportResult) -> list[str]:
        return super().get_import_warnings(result) + list_judging_errors(result.problem)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        names, counts, missing_permissions, errors = super().get_deleted_objects(objs, request)
        counts[_("submissions")] = Submission.objects.filter(problem__in=objs).count()
        return names, counts, missing_permissions, errors

    @admin.display(description=gettext_lazy("Verified"), boolean=True)
    def is_verified(self, problem: Problem) -> bool | None:
        verification = getattr(problem, "verification", None)
        return IS_VERIFIED_BY_STATE.get(verification.state) if verification else None
