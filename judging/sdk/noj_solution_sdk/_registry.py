"""Functions that a solution exposes explicitly."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


class FunctionAlreadyRegisteredError(Exception):
    pass


class NotRegisteredError(Exception):
    pass


class Registry(dict[str, Callable[..., Any]]):
    def __missing__(self, name: str) -> Callable[..., Any]:
        raise NotRegisteredError(f"no function named {name!r} is registered")


_registry = Registry()


def get_registry() -> Registry:
    """Return the explicitly registered functions, by name."""
    return _registry


def register(name: Any, fn: Any = None) -> Any:
    """Expose a function to the evaluator: `@register`, or `register(name, fn)`."""
    if fn is None and callable(name):
        name, fn = getattr(name, "__name__", None), name
    if not isinstance(name, str) or not name.strip() or not callable(fn):
        raise TypeError("use @register, or register(name, function)")
    if name in _registry:
        raise FunctionAlreadyRegisteredError(f"{name!r} is already registered")
    _registry[name] = fn
    return fn
