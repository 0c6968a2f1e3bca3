from importlib import import_module
from typing import Any, cast

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.debug import sensitive_post_parameters
from knox.models import AuthToken

from accounts.models import User
from accounts.services.users import delete_user
from common.admin import DeferredJoinAdmin
from common.db.search import build_search_filter

# Allauth's admin pages would show secrets, and offer settings that belong in the environment.
# Knox's would create non-expiring tokens for any user, without a password or a two-factor code.
for _package in ("allauth.account", "allauth.mfa", "allauth.socialaccount", "knox"):
    import_module(f"{_package}.admin")
admin.site.unregister(
    [EmailAddress, Authenticator, SocialAccount, SocialApp, SocialToken, AuthToken]
)


@admin.register(User)
class UserAdmin(DeferredJoinAdmin, auth_admin.UserAdmin[User]):
    list_display = (
        "username",
        "first_name",
        "last_name",
        "is_staff",
        "has_two_factor",
        "last_login",
    )
    list_only_fields = ("username", "first_name", "last_name", "is_staff", "last_login")
    search_fields = ("search_key",)
    add_fieldsets = (
        *auth_admin.UserAdmin.add_fieldsets,
        (gettext_lazy("Role"), {"fields": ["groups"]}),
    )
    fieldsets = (
        *(auth_admin.UserAdmin.fieldsets or ()),
        (gettext_lazy("Privacy"), {"fields": ["has_private_username", "public_name"]}),
    )
    actions = ("revoke_tokens", "remove_two_factor", "disconnect_single_sign_on")

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        authenticators = Authenticator.objects.filter(user=OuterRef("pk"))
        users: QuerySet[User] = super().get_queryset(request)
        return users.annotate(has_two_factor=Exists(authenticators))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[User], search_term: str
    ) -> tuple[QuerySet[User], bool]:
        """Search `search_key`, and the public names of private usernames, which it omits."""
        name_matches = queryset.filter(has_private_username=True, public_name=search_term.strip())
        if search_term and name_matches.exists():
            return queryset.filter(build_search_filter(search_term)) | name_matches, False
        return super().get_search_results(request, queryset, search_term)

    # Django runs these views in one transaction, which would hold the write lock while a password
    # is hashed or a user's submissions are listed.

    @method_decorator(sensitive_post_parameters())
    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        return cast(Any, self)._add_view(request, form_url, extra_context)  # type: ignore[no-any-return]

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> HttpResponse:
        view = super().changeform_view if object_id else cast(Any, self)._changeform_view
        return view(request, object_id, form_url, extra_context)

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        return cast(Any, self)._delete_view(request, object_id, extra_context)  # type: ignore[no-any-return]

    def delete_model(self, request: HttpRequest, user: User) -> None:
        delete_user(user)

    def delete_queryset(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            delete_user(user)

    def save_model(self, request: HttpRequest, user: User, form: Any, change: bool) -> None:
        """Delete allauth's copies of a replaced email address, which could reset the password."""
        user.email = user.email.lower()  # allauth searches for the lowercase address
        if "has_private_username" in form.changed_data and "public_name" not in form.changed_data:
            user.public_name = None
        super().save_model(request, user, form, change)
        if "email" in form.changed_data:
            EmailAddress.objects.filter(user=user).exclude(email=user.email).delete()

    @admin.display(boolean=True, description=gettext_lazy("two-factor"), ordering="has_two_factor")
    def has_two_factor(self, user: User) -> bool:
        return bool(vars(user)["has_two_factor"])

    @admin.action(
        description=gettext_lazy("Revoke the API tokens of selected users"), permissions=["change"]
    )
    def revoke_tokens(self, request: HttpRequest, users: QuerySet[User]) -> None:
        AuthToken.objects.filter(user__in=users).delete()
        self.message_user(request, _("The API tokens of the selected users were revoked."))

    @admin.action(
        description=gettext_lazy("Disable two-factor authentication for selected users"),
        permissions=["change"],
    )
    def remove_two_factor(self, request: HttpRequest, users: QuerySet[User]) -> None:
        Authenticator.objects.filter(user__in=users).delete()
        self.message_user(request, _("The selected users can now sign in with only a password."))

    @admin.action(
        description=gettext_lazy("Disconnect single sign-on for selected users"),
        permissions=["change"],
    )
    def disconnect_single_sign_on(self, request: HttpRequest, users: QuerySet[User]) -> None:
        SocialAccount.objects.filter(user__in=users).delete()
        self.message_user(request, _("Single sign-on was disconnected for the selected users."))
