from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy


class OperationsConfig(AppConfig):
    name = "operations"
    verbose_name = gettext_lazy("Operations")

    def ready(self) -> None:
        import_module("operations.receivers")
