"""The login and callback views of single sign-on with OpenID Connect."""

import logging
from typing import Any
from urllib.parse import quote

from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect import views
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from requests import RequestException

from common.types import View

logger = logging.getLogger(__name__)

BASIC_AUTH_METHOD = "client_secret_basic"


class OidcAdapter(views.OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    """Prefers `client_secret_basic`, the default of OpenID Connect. Allauth prefers POST."""

    @property
    def basic_auth(self) -> bool:
        if settings.OIDC_AUTH_METHOD != "auto":
            return bool(settings.OIDC_AUTH_METHOD == BASIC_AUTH_METHOD)
        methods = self.openid_config.get("token_endpoint_auth_methods_supported")
        has_secret = bool(self.get_provider().app.secret)
        return has_secret and (not methods or BASIC_AUTH_METHOD in methods)

    def get_client(self, request: HttpRequest, app: SocialApp) -> Any:
        client = super().get_client(request, app)
        if client.basic_auth:  # RFC 6749, section 2.3.1: both parts are URL-encoded
            client.consumer_key = quote(client.consumer_key, safe="")
            client.consumer_secret = quote(client.consumer_secret, safe="")
        return client


def handle_provider_outage(view: View) -> View:
    """Respond with 503 if a request to the provider fails. Allauth would raise an exception."""

    def wrapper(request: HttpRequest, provider_id: str) -> HttpResponseBase:
        try:
            return view(request, provider_id)
        except RequestException as error:
            logger.error("A request to the provider at NOJ_OIDC_ISSUER failed: %s", error)
            context = {
                "title": _("Service unavailable"),
                "text": _("The sign-in service cannot be reached. Try again in a moment."),
            }
            return render(request, "error.html", context, status=503)

    return wrapper


@handle_provider_outage
def start_login(request: HttpRequest, provider_id: str) -> HttpResponse:
    response: HttpResponse = views.login(request, provider_id)
    return response


@handle_provider_outage
def handle_callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    adapter = OidcAdapter(request, provider_id)
    try:
        adapter.get_provider()
    except SocialApp.DoesNotExist as error:
        raise Http404 from error
    response: HttpResponse = OAuth2CallbackView.adapter_view(adapter)(request)
    return response
