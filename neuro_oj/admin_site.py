from typing import Any, cast

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

# The sections of the index and the sidebar, most used first. Other apps follow them.
SECTION_NAMES_BY_APP = {
    "problems": _("Problems"),
    "objective": _("Papers"),
    "courses": _("Courses"),
    "contests": _("Activities"),
    "judging": pgettext_lazy("section of the admin", "Judging"),
    "remote": _("Remote judging"),
    "operations": _("Operations"),
    "accounts": _("Accounts"),
    "auth": _("Roles"),
}


class AdminSite(admin.AdminSite):
    site_header = site_title = "neuro_oj"
    index_title = _("Administration")

    @method_decorator(secure_admin_login)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Redirect to the site's login page, which has throttling and two-factor authentication."""
        return super().login(request, extra_context)

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """Return the sections lazily, because a changelist uses a cached sidebar instead."""
        return cast(list[Any], SimpleLazyObject(lambda: self._build_sections(request, app_label)))

    def _build_sections(self, request: HttpRequest, app_label: str | None) -> list[Any]:
        apps_by_label = {app["app_label"]: app for app in super().get_app_list(request, app_label)}
        named_sections = [
            apps_by_label.pop(label) | {"name": name}
            for label, name in SECTION_NAMES_BY_APP.items()
            if label in apps_by_label
        ]
        return [*named_sections, *apps_by_label.values()]
