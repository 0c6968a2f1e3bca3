"""Template tags for the language menu and the JavaScript catalog."""

from django import template
from django.conf import settings
from django.utils import translation

from common.languages import LANGUAGES_BY_CODE, Language

register = template.Library()


@register.simple_tag
def get_page_language() -> Language:
    return LANGUAGES_BY_CODE[translation.get_language() or settings.LANGUAGE_CODE]


@register.simple_tag
def get_site_languages() -> list[Language]:
    return list(LANGUAGES_BY_CODE.values())
