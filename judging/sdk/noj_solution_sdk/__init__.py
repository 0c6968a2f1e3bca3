"""The API for solutions. It is optional: top-level functions are exposed without it."""

from ._capabilities import (
    CapabilityConnectionError,
    CapabilityError,
    CapabilityNotFoundError,
    CapabilityRejectedError,
    call_capability,
)
from ._registry import FunctionAlreadyRegisteredError, NotRegisteredError, get_registry, register

__all__ = [
    "CapabilityConnectionError",
    "CapabilityError",
    "CapabilityNotFoundError",
    "CapabilityRejectedError",
    "FunctionAlreadyRegisteredError",
    "NotRegisteredError",
    "call_capability",
    "get_registry",
    "register",
]
