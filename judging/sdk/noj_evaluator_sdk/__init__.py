"""The API for a bundle's evaluate.py. docs/setters/bundle-sdk.md documents it."""

from . import llm
from .capability import register_capability
from .errors import ConnectionError, NotFoundError, RejectedError, SolutionTimeoutError, SystemError
from .logging_config import configure_logging
from .result import Result
from .runner import SolutionRunner

result = Result()  # deliberately shadows the submodule of the same name

__all__ = [
    "ConnectionError",
    "NotFoundError",
    "RejectedError",
    "SolutionRunner",
    "SolutionTimeoutError",
    "SystemError",
    "configure_logging",
    "llm",
    "register_capability",
    "result",
]
