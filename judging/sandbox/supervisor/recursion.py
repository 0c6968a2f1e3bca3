"""Makes `sys.setrecursionlimit` cover recursion through C functions on Python 3.12 and 3.13.

Those two versions have a separate, fixed limit for it, with no setting: `functools.cache` fails at
a depth of a few thousand. The limit is a counter in each thread's `PyThreadState`, which this
module raises. Other versions need nothing.
"""

from __future__ import annotations

import _thread
import atexit
import ctypes
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# From Include/cpython/pystate.h: the pointers and ints that precede `py_recursion_limit`.
PRECEDING_FIELD_COUNTS = {(3, 12): (3, 2), (3, 13): (4, 4)}
DEFAULT_RECURSION_LIMIT = 1000
C_UNITS_PER_FRAME = 4  # a Python call through a C function uses 3
MAX_EXTRA_UNITS = 1 << 28  # the compiler multiplies the counter, which is a C int
# Deallocating a chain of objects recurses until the counter is 0, so the stack must not end first.
STACK_BYTES_PER_UNIT = 128

_get_thread_state = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThreadState_Get", ctypes.pythonapi))
_thread_data = _thread._local()


def patch_recursion_limit() -> None:
    """Call before `threading` is imported, since it keeps its own references to these functions."""
    if sys.version_info[:2] not in PRECEDING_FIELD_COUNTS:
        return
    if _get_counters()[0] != sys.getrecursionlimit():  # a build with another layout
        return
    set_recursion_limit = sys.setrecursionlimit

    def setrecursionlimit(limit: int, /) -> None:
        set_recursion_limit(limit)
        _extend_c_limit(limit)

    sys.setrecursionlimit = setrecursionlimit
    for name in ("start_new_thread", "start_joinable_thread"):
        if hasattr(_thread, name):
            setattr(_thread, name, _wrap_thread_starter(getattr(_thread, name)))
    # Shutdown deallocates long chains of objects, and the counter bounds their stack usage.
    atexit.register(_extend_c_limit, DEFAULT_RECURSION_LIMIT)


def _get_counters() -> ctypes.Array[ctypes.c_int]:
    """Return this thread's `py_recursion_limit` and `c_recursion_remaining`, which are writable."""
    pointer_count, int_count = PRECEDING_FIELD_COUNTS[sys.version_info[:2]]
    offset = pointer_count * ctypes.sizeof(ctypes.c_void_p) + int_count * 4
    return (ctypes.c_int * 2).from_address(_get_thread_state() + offset)


def _extend_c_limit(recursion_limit: int) -> None:
    """Extend this thread's C recursion limit in proportion to `recursion_limit`."""
    extra_frames = max(0, recursion_limit - DEFAULT_RECURSION_LIMIT)
    max_units = getattr(_thread_data, "max_units", 0) or MAX_EXTRA_UNITS
    extra_units = min(extra_frames * C_UNITS_PER_FRAME, max_units)
    _get_counters()[1] += extra_units - getattr(_thread_data, "extra_units", 0)
    _thread_data.extra_units = extra_units


def _wrap_thread_starter(start_thread: Callable[..., Any]) -> Callable[..., Any]:
    def start_extended_thread(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        stack_bytes = _thread.stack_size()  # 0 for the default, which is the memory limit
        _thread.stack_size(stack_bytes)  # since reading the size resets it

        def run_thread(*thread_args: Any, **thread_kwargs: Any) -> Any:
            _thread_data.max_units = min(stack_bytes // STACK_BYTES_PER_UNIT, MAX_EXTRA_UNITS)
            _extend_c_limit(sys.getrecursionlimit())
            return function(*thread_args, **thread_kwargs)

        return start_thread(run_thread, *args, **kwargs)

    return start_extended_thread
