"""The problem editor. `neuro_oj.admin.ProblemAdmin` adds the parts that need other apps."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Any, cast

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from accounts.policies import is_setter
from accounts.selectors.users import get_authenticated_user
from common.admin.object_tabs import ObjectRoute
from common.diagnostics import PackageError
from common.i18n import gettext as _
from common.i18n import ngettext
from common.markdown.limits import MarkdownLimitError
from common.markdown.rendering import render_markdown
from problems.models import Problem
from problems.packages.bundles.reader import is_bundle
from problems.services.skeletons import apply_skeleton
from problems.services.uploads import replace_tests, stage_tests
from problems.services.versions import create_version, reuse_version, set_samples

from . import files, versions
from .base import BaseProblemAdmin
from .concurrent_edits import FINGERPRINTS_FIELD
from .deletion import list_deletion_errors
from .evaluation import EvaluationSettingsInline
from .forms import ProblemForm
from .images import upload_image
from .imports import PackageImportMixin
from .pages import EDITOR_PAGES
from .save_context import get_save_context

MAX_DISPLAYED_TESTS = 200
OBJECT_ROUTES = (
    ObjectRoute("picture/", upload_image, "upload_image"),
    ObjectRoute("files/", files.file_editor, "files"),
    ObjectRoute("files/read/", files.read_file, "read_file"),
    ObjectRoute("files/download/", files.download_file, "download_file"),
    ObjectRoute("files/save/", files.save_files, "save_files"),
    ObjectRoute("files/convert/", files.convert_encoding, "convert_encoding"),
    ObjectRoute("versions/", versions.version_list, "versions"),
    ObjectRoute("versions/<int:number>/", versions.version_detail, "version"),
    ObjectRoute("versions/<int:number>/download/", versions.download_version, "download_version"),
    ObjectRoute("versions/<int:number>/restore/", versions.restore_version_view, "restore_version"),
)


class KindFilter(admin.ChoicesFieldListFilter):
    """Omits papers, which have their own admin."""

    def choices(self, changelist: Any) -> Iterator[Any]:
        choices = super().choices(changelist)
        return (choice for choice in choices if choice["display"] != Problem.Kind.PAPER.label)


@require_POST
def preview_statement(request: HttpRequest) -> HttpResponse:
    if not is_setter(request.user):
        raise PermissionDenied
    try:
        return HttpResponse(render_markdown(request.POST.get("statement", "")))
    except MarkdownLimitError as error:
        return render(request, "admin/problems/preview_error.html", {"error": str(error)})


class ProblemEditorAdmin(PackageImportMixin, BaseProblemAdmin):
    form = ProblemForm
    list_filter = ("visibility", "type", ("kind", KindFilter), "difficulty")
    readonly_fields = ("current_tests", "current_package")
    save_on_top = True

    def get_queryset(self, request: HttpRequest) -> QuerySet[Problem]:
        return Problem.objects.editable_by(request.user).exclude(kind=Problem.Kind.PAPER)

    def get_fieldsets(self, request: HttpRequest, obj: Problem | None = None) -> Any:
        general, *admin_only = super().get_fieldsets(request, obj)
        general[1]["fields"] += ["co_editors", FINGERPRINTS_FIELD]
        if obj and obj.is_bundle:
            bundle = (_("Bundle"), {"fields": ["test_zip", "current_package"]})
            return [general, bundle, *admin_only]
        languages = (_("Languages"), {"fields": ["allowed_languages", "default_language"]})
        if obj and obj.is_remote:
            limits = {
                "fields": ["time_limit_ms", "memory_limit_mb"],
                "description": _("Shown to students. The remote site enforces its own limits."),
            }
            return [general, (_("Limits"), limits), languages, *admin_only]
        test_fields = (
            ["test_zip", "samples", "current_tests"] if obj else ["skeleton", "test_zip", "samples"]
        )
        judging = (_("Judging"), {"fields": ["time_limit_ms", "memory_limit_mb", "comparison"]})
        return [general, (_("Test data"), {"fields": test_fields}), judging, languages, *admin_only]

    def get_inlines(self, request: HttpRequest, obj: Problem | None = None) -> Any:
        return [EvaluationSettingsInline] if obj and obj.is_bundle else []

    def get_urls(self) -> list[URLPattern]:
        admin_view = self.admin_site.admin_view
        return [
            path("import/", admin_view(self.import_view), name="problems_problem_import"),
            path("preview/", admin_view(preview_statement), name="problems_problem_preview"),
            *super().get_urls(),
        ]

    def get_object_routes(self) -> list[ObjectRoute]:
        return [*super().get_object_routes(), *OBJECT_ROUTES]

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        """Stage uploads before Django's transaction, where they would block every submission."""
        problem = None
        if object_id and object_id.isdecimal():
            problem = Problem.objects.editable_by(request.user).filter(pk=object_id).first()
        if problem and problem.is_paper:
            return redirect("admin:objective_paper_change", problem.pk)
        file = cast(IO[bytes] | None, request.FILES.get("test_zip"))
        context = get_save_context(request)
        with ExitStack() as stack:
            if file and is_setter(request.user) and (problem or object_id is None):
                try:
                    # A bundle has its own title and statement, so the form's fields are ignored.
                    if is_bundle(file) or (problem and problem.is_bundle):
                        publish = request.POST.get("visibility") == Problem.Visibility.PUBLIC
                        return self.import_and_redirect(request, file, problem, publish=publish)
                    context.upload = stack.enter_context(stage_tests(file, problem))
                except PackageError as error:
                    context.upload_error = error
            if request.method == "POST":
                context.prepare_save(request, problem, stack)
            try:
                response = super().changeform_view(request, object_id, *args, **kwargs)
            except PackageError as error:  # raised by the save, so redisplay the form with it
                context.upload, context.upload_error = None, error
                return super().changeform_view(request, object_id, *args, **kwargs)
        _apply_pending_skeleton(request)
        return response

    def get_posted_statement(self, request: HttpRequest) -> str:
        return get_save_context(request).statement

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Problem | None:
        problem: Problem | None = super().get_object(request, *args, **kwargs)
        if problem:
            reuse_version(problem, get_save_context(request).base_version)
        return problem

    def render_change_form(
        self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any
    ) -> Any:
        context["is_nav_sidebar_enabled"] = False  # the statement and its preview need the width
        return super().render_change_form(request, context, *args, **kwargs)

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        # Django creates a new subclass in each call, so these attributes are per request.
        form = cast(type[ProblemForm], super().get_form(request, obj, change, **kwargs))
        context, user = get_save_context(request), request.user
        form.upload, form.upload_error = context.upload, context.upload_error
        form.pending_images = context.images
        form.can_change_editors = user.is_superuser or obj is None or obj.owner == user
        if owner_field := form.base_fields.get("owner"):
            owner_field.required = False
        return form

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        """Create one version for the whole form, after the inline is saved."""
        super().save_related(request, form, formsets, change)
        problem, data = form.instance, form.cleaned_data
        problem.editors.set(data["co_editors"])
        if data["test_zip"]:
            _save_upload(request, form)
        elif not change and data["skeleton"]:
            get_save_context(request).pending_skeleton = (problem, data["skeleton"])
        else:
            _save_version(request, problem, data["samples"])

    def response_add(
        self, request: HttpRequest, obj: Problem, post_url_continue: Any = None
    ) -> HttpResponse:
        response = super().response_add(request, obj, post_url_continue)
        if get_save_context(request).pending_skeleton and "_save" in request.POST:
            return redirect(EDITOR_PAGES.get_url("files", obj))
        return response

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """List only the problems. Django would load and list every related row."""
        errors = list_deletion_errors(get_authenticated_user(request), objs)
        return list(map(str, objs)), {_("problems"): len(objs)}, set(), errors

    @admin.display(description=gettext_lazy("Tests"), boolean=True)
    def has_tests(self, problem: Problem) -> bool:
        return problem.version_id is not None or problem.is_remote

    @admin.display(description=gettext_lazy("Current tests"))
    def current_tests(self, problem: Problem) -> str:
        rows = []
        if (version := problem.version) and version.files:
            for case in version.plan.cases[:MAX_DISPLAYED_TESTS]:
                names = (case.input, case.answer)
                rows.append((case, *(version.files[name].size if name else 0 for name in names)))
        context = {"version": version, "rows": rows}
        return render_to_string("admin/problems/current_tests.html", context)

    @admin.display(description=gettext_lazy("Judging package"))
    def current_package(self, problem: Problem) -> str:
        return render_to_string("admin/problems/current_package.html", {"problem": problem})


def _save_upload(request: HttpRequest, form: ProblemForm) -> None:
    problem, upload = form.instance, form.cleaned_data["test_zip"]
    warnings = replace_tests(
        problem,
        upload,
        author=get_authenticated_user(request),
        samples=form.cleaned_data["samples"],
        explicit_fields=form.changed_data,
    )
    for warning in warnings:
        messages.warning(request, warning)
    test_count = len(upload.package.plan.cases)
    message = ngettext(
        "%(problem)s now has %(count)s test.",
        "%(problem)s now has %(count)s tests.",
        test_count,
        problem=problem.display_id,
        count=test_count,
    )
    messages.success(request, message)


def _save_version(request: HttpRequest, problem: Problem, samples: set[int] | None) -> None:
    context, author = get_save_context(request), get_authenticated_user(request)
    version = problem.version
    if samples is None or version is None or samples == set(version.sample_numbers):
        create_version(problem, author=author)
    elif context.version_with_samples and context.base_version == version:
        create_version(problem, context.version_with_samples, author=author)
    else:  # another editor saved a version after `prepare_save`
        set_samples(problem, samples, author=author)


def _apply_pending_skeleton(request: HttpRequest) -> None:
    """Copy the chosen skeleton into the new problem.

    This reads and stores files, so it runs after the transaction that created the problem.
    """
    if pending_skeleton := get_save_context(request).pending_skeleton:
        try:
            apply_skeleton(*pending_skeleton, author=get_authenticated_user(request))
        except PackageError as error:
            message = _("The problem was created without files. %(reason)s", reason=error)
            messages.error(request, message)
