import functools

from django.conf import settings

from judging.engine import toolchains
from judging.engine.languages import LANGUAGES


@functools.cache
def prepare_language(sandbox, key):
    toolchains.prepare_language(sandbox, LANGUAGES[key], settings.CACHE_DIR)
    return LANGUAGES[key]
