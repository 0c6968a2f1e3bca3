"""Keeps `fork` as the default start method of `multiprocessing` on Python 3.14 and newer.

Their default, `forkserver`, needs a socket, and starts a process even for a `Queue` or a `Lock`.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any


class MultiprocessingContextFinder:
    """Patches `multiprocessing.context` on import. Importing it here would slow every fork."""

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != "multiprocessing.context":
            return None
        from importlib.machinery import PathFinder  # noqa: PLC0415 - only such a job needs it

        spec: Any = PathFinder.find_spec(name, path)
        execute_module = spec.loader.exec_module

        def execute_and_patch(module: Any) -> None:
            execute_module(module)
            # Not set_start_method(): a second call, by the job, would raise RuntimeError.
            module._default_context._default_context = module._concrete_contexts["fork"]

        spec.loader.exec_module = execute_and_patch
        return spec  # type: ignore[no-any-return]


def set_default_start_method() -> None:
    if sys.version_info >= (3, 14):
        sys.meta_path.insert(0, MultiprocessingContextFinder)
