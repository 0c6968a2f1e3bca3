"""The Linux system calls that Python's standard library does not wrap: prctl, seccomp and pidfd.

The host compiles the seccomp filters (see judging/sandbox/seccomp.py) and mounts them read-only
next to this file. A failed call raises OSError, so no job runs without its filters.
"""

from __future__ import annotations

import ctypes
import fcntl
import os
import struct

PR_SET_DUMPABLE, PR_SET_NO_NEW_PRIVS = 4, 38
SYS_MMAP, SYS_SECCOMP = {"x86_64": (9, 317), "aarch64": (222, 277)}[os.uname().machine]
SYS_PIDFD_OPEN = 434
SECCOMP_SET_MODE_FILTER = 1
SECCOMP_FILTER_FLAG_SPEC_ALLOW = 4  # otherwise older kernels enable slow speculation mitigations
SECCOMP_FILTER_FLAG_NEW_LISTENER = 8
SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_SEND = 0xC0502100, 0xC0182101
SECCOMP_USER_NOTIF_FLAG_CONTINUE = 1
SECCOMP_NOTIF = struct.Struct("QIIiIQ6Q")  # id, pid, flags, nr, arch, instruction_pointer, args
SECCOMP_NOTIF_RESP = struct.Struct("QqiI")  # id, val, error, flags
MAP_SHARED_ANONYMOUS = 0x21

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _syscall = _libc.prctl, _libc.syscall
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


class SeccompFilter(ctypes.Structure):
    """The kernel's `struct sock_fprog`."""

    _fields_ = (("len", ctypes.c_ushort), ("filter", ctypes.c_char_p))

    @classmethod
    def read(cls, name: str) -> SeccompFilter:
        with open(os.path.join(os.path.dirname(__file__), f"{name}.bpf"), "rb") as file:
            program = file.read()
        return cls(len(program) // 8, program)

    def load(self, flags: int = 0) -> int:
        flags |= SECCOMP_FILTER_FLAG_SPEC_ALLOW
        result = _syscall(SYS_SECCOMP, SECCOMP_SET_MODE_FILTER, flags, ctypes.byref(self))
        return _check_errno(result)


_single_process_filter = SeccompFilter.read("single_process")


def _check_errno(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def open_pidfd(pid: int, flags: int = 0) -> int:
    return _check_errno(_syscall(SYS_PIDFD_OPEN, pid, flags))


# A Python built against old kernel headers, such as conda's, lacks os.pidfd_open.
# noj_runtime.solution needs it too.
vars(os).setdefault("pidfd_open", open_pidfd)


def set_dumpable(is_dumpable: bool) -> None:
    _check_errno(_prctl(PR_SET_DUMPABLE, is_dumpable, 0, 0, 0))


def load_inherited_filters() -> int:
    """Load the filters that every job inherits. Return the seccomp notification descriptor."""
    _check_errno(_prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    SeccompFilter.read(os.environ.pop("NOJ_SUPERVISOR_ALLOWLIST")).load()
    SeccompFilter.read("argument_checks").load()
    return SeccompFilter.read("notifications").load(SECCOMP_FILTER_FLAG_NEW_LISTENER)


def load_single_process_filter() -> None:
    _single_process_filter.load()


def resume_notified_syscall(notification_fd: int) -> tuple[int, list[int]] | None:
    """Receive one notification and let its system call continue.

    Return the call's number and arguments, or None if a signal interrupted it before it ran.
    """
    notification = bytearray(SECCOMP_NOTIF.size)
    try:
        fcntl.ioctl(notification_fd, SECCOMP_IOCTL_NOTIF_RECV, notification)
        notification_id, _, _, syscall_number, _, _, *arguments = SECCOMP_NOTIF.unpack(notification)
        response = SECCOMP_NOTIF_RESP.pack(notification_id, 0, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE)
        fcntl.ioctl(notification_fd, SECCOMP_IOCTL_NOTIF_SEND, response)
    except FileNotFoundError:
        return None
    return syscall_number, arguments


def set_thread_stack_size(size_bytes: int) -> None:
    """Replace the default that libc derived from RLIMIT_STACK when the supervisor started."""
    attributes = ctypes.create_string_buffer(128)
    _libc.pthread_attr_init(attributes)
    _libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t(size_bytes))
    _libc.pthread_setattr_default_np(attributes)
