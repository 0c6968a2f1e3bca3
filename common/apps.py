from django.apps import AppConfig
from django.urls import register_converter

from .converters import PrimaryKeyConverter


class CommonConfig(AppConfig):
    name = "common"

    def ready(self) -> None:
        # Registered here, since several URLconfs use the converter and Django allows only one
        # registration.
        register_converter(PrimaryKeyConverter, "row")
