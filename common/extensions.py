"""Loads extension points, through which an app calls another app that it must not import."""

from functools import cache
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string


@cache
def instantiate_class(dotted_path: str) -> Any:
    """Return the process's single instance of the class at `dotted_path`."""
    return import_string(dotted_path)()


def load_extension(setting_name: str) -> Any:
    """Return the instance of the class whose dotted path is the value of `setting_name`."""
    return instantiate_class(getattr(settings, setting_name))
