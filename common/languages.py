"""The languages of the user interface, with their URLs and JavaScript catalogs."""

from functools import cache
from hashlib import sha256
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.utils import translation
from django.views.i18n import JavaScriptCatalog


class Language(NamedTuple):
    code: str
    name: str  # in that language

    @property
    def switch_path(self) -> str:
        return f"/language/{self.code}/"

    @property
    def catalog_path(self) -> str:
        return f"/language/{self.code}.js"

    @property
    def catalog_url(self) -> str:
        return f"{self.catalog_path}?v={render_javascript_catalog(self.code).version}"


class RenderedCatalog(NamedTuple):
    content: bytes
    version: str


LANGUAGES_BY_CODE = {code: Language(code, name) for code, name in settings.LANGUAGES}


@cache
def render_javascript_catalog(language_code: str) -> RenderedCatalog:
    with translation.override(language_code):
        content = JavaScriptCatalog().get(HttpRequest()).content
    return RenderedCatalog(content, sha256(content).hexdigest()[:12])
