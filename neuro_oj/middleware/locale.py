"""Activates each request's language, and serves the language switch and the JavaScript catalogs."""

from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils import translation
from django.utils.cache import add_never_cache_headers, patch_vary_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation.trans_real import parse_accept_lang_header

from common.languages import LANGUAGES_BY_CODE, render_javascript_catalog
from common.types import View

LANGUAGE_COOKIE = "language"
YEAR_S = 365 * 24 * 3600


class LocaleMiddleware:
    """Serves its own URLs, so they need no session and stay available during an exam."""

    def __init__(self, get_response: View) -> None:
        self._get_response = get_response
        languages = LANGUAGES_BY_CODE.values()
        self._codes_by_catalog_path = {
            language.catalog_path: language.code for language in languages
        }
        self._codes_by_switch_path = {language.switch_path: language.code for language in languages}

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if language_code := self._codes_by_catalog_path.get(request.path):
            return _serve_catalog(request, language_code)
        if language_code := self._codes_by_switch_path.get(request.path):
            return _switch_language(request, language_code)
        language_code = _select_language(request)
        with translation.override(language_code):
            response = self._get_response(request)
        response.setdefault("Content-Language", language_code)
        patch_vary_headers(response, ("Accept-Language", "Cookie"))
        return response


def _select_language(request: HttpRequest) -> str:
    if (cookie_code := request.COOKIES.get(LANGUAGE_COOKIE, "")) in LANGUAGES_BY_CODE:
        return cookie_code
    if settings.SITE_LANGUAGE != "auto" and not request.path.startswith("/api/"):
        return settings.SITE_LANGUAGE
    for code, quality in parse_accept_lang_header(request.headers.get("Accept-Language", "")):
        if quality:
            with suppress(LookupError):
                return translation.get_supported_language_variant(code)
    return settings.LANGUAGE_CODE


def _switch_language(request: HttpRequest, language_code: str) -> HttpResponse:
    referer = request.headers.get("Referer", "")
    is_same_site = url_has_allowed_host_and_scheme(referer, request.get_host())
    response = HttpResponseRedirect(referer if is_same_site else "/")
    response.set_cookie(
        LANGUAGE_COOKIE,
        language_code,
        max_age=YEAR_S,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    add_never_cache_headers(response)
    return response


def _serve_catalog(request: HttpRequest, language_code: str) -> HttpResponse:
    catalog = render_javascript_catalog(language_code)
    # During an upgrade, a page from one version may request the catalog from another.
    is_current = request.GET.get("v") == catalog.version
    cache_control = f"public, max-age={YEAR_S}, immutable" if is_current else "no-cache"
    return HttpResponse(
        catalog.content, "text/javascript; charset=utf-8", headers={"Cache-Control": cache_control}
    )
