from allauth.account import urls as allauth_urls
from allauth.account import views as allauth_views
from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path

from accounts.views import oidc, public_names, tokens

BASE_ROUTES = {"login", "logout", "signup", "inactive", "reauthenticate", "set_password"}
EMAIL_ROUTES = {"email", "confirm_email", "email_verification_sent", "reset_password"} | {
    f"reset_password_{step}" for step in ("done", "from_key", "from_key_done")
}
ENABLED_ROUTES = {
    f"account_{name}"
    for name in (BASE_ROUTES | EMAIL_ROUTES if settings.SENDS_MAIL else BASE_ROUTES)
}

urlpatterns: list[URLPattern | URLResolver] = [
    *(pattern for pattern in allauth_urls.urlpatterns if pattern.name in ENABLED_ROUTES),
    path("password/", allauth_views.password_change, name="account_change_password"),
    path("2fa/", include("allauth.mfa.urls")),
    path("public-name/", public_names.edit_public_name, name="account_public_name"),
    path("tokens/", tokens.list_tokens, name="account_tokens"),
    path("tokens/new/", tokens.create_token, name="account_new_token"),
    path("tokens/revoke/", tokens.revoke_tokens, name="account_revoke_tokens"),
]
if settings.OIDC_NAME:
    urlpatterns += [
        path("connections/", include("allauth.socialaccount.urls")),
        path("oidc/<provider_id>/login/", oidc.start_login, name="openid_connect_login"),
        path(
            "oidc/<provider_id>/login/callback/",
            oidc.handle_callback,
            name="openid_connect_callback",
        ),
    ]
