from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy


class HacksConfig(AppConfig):
    name = "hacks"
    verbose_name = gettext_lazy("Hacks")

    def ready(self) -> None:
        import_module("hacks.receivers")
