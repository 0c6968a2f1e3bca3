from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy


class RemoteConfig(AppConfig):
    name = "remote"
    verbose_name = gettext_lazy("Remote judging")

    def ready(self) -> None:
        vars(import_module("judging.extensions"))["relay"] = import_module(
            "remote.backends"
        ).RemoteDispatcher()
