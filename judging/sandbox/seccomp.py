"""The seccomp filters. The host compiles them to BPF, so that an instance needs no libseccomp.

Design: filters stack, and the most restrictive action wins. The supervisor loads an allowlist,
`argument_checks` and `notifications`, which every job inherits. A job without
`Limits.allows_processes` also loads `single_process`.

Threat model: a job may attack the kernel or the supervisor, or hold memory that its RSS does not
show. With an allowlist, system calls that a new kernel adds are denied by default.
"""

import errno
import functools
import mmap
import signal
import socket
import tempfile
from typing import Any

from judging.sandbox.jobs import MB, SandboxError

# Any other call fails with ENOSYS, on which C libraries fall back to older calls. Deliberately
# omitted: sockets, ptrace, namespaces, scheduling, extended attributes, io_uring, keyrings, clone3
# (a filter cannot inspect its flags) and calls that keep memory outside a process (SysV IPC,
# message queues, memfd_create, vmsplice).
ALLOWED_SYSCALLS = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile
    copy_file_range open openat creat close close_range dup dup2 dup3 pipe pipe2 fcntl flock ioctl
    fsync fdatasync ftruncate truncate fallocate fadvise64 readahead
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat
    renameat2 link linkat symlink symlinkat chmod fchmod fchmodat umask utime utimes utimensat
    brk mmap munmap mremap mprotect madvise msync mincore membarrier
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 socketpair sendto recvfrom sendmsg recvmsg shutdown
    getsockname getpeername getsockopt
    clone fork vfork execve exit exit_group wait4 waitid pidfd_open setsid setpgid
    futex set_robust_list set_tid_address rseq arch_prctl prctl seccomp restart_syscall
    kill tkill tgkill rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend
    rt_sigtimedwait sigaltstack pause alarm getitimer setitimer
    timer_create timer_settime timer_gettime timer_delete
    time gettimeofday clock_gettime clock_getres clock_nanosleep nanosleep times getrusage
    getpid gettid getppid getpgrp getpgid getsid getuid geteuid getgid getegid getresuid getresgid
    getgroups getpriority getrlimit setrlimit prlimit64 getrandom getcpu uname sysinfo
    sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_max sched_get_priority_min
"""

LARGE_MAPPING_BYTES = 16 * MB  # the lowest memory limit that a problem can have
CLONE_FILES, CLONE_THREAD = 0x400, 0x10000
CLONE_NEWUSER = 0x10000000  # without capabilities, every other namespace requires this one
CLOSE_RANGE_UNSHARE = 2
F_SETPIPE_SZ = 1031
MADV_PAGEOUT = 21
MAP_HUGETLB = 0x40000
INT_MASK = 0xFFFFFFFF  # the kernel ignores the upper half of an `int` argument, so rules must too


@functools.cache
def build_seccomp_filters() -> dict[str, bytes]:
    """Return each filter's BPF program by name."""
    try:
        import pyseccomp as seccomp  # noqa: PLC0415 - the import fails without libseccomp
    except RuntimeError as error:
        raise SandboxError("libseccomp is not installed.") from error

    def match_masked(index: int, mask: int, value: int) -> seccomp.Arg:
        return seccomp.Arg(index, seccomp.MASKED_EQ, mask, value)

    def match_flags(index: int, flags: int) -> seccomp.Arg:
        return match_masked(index, flags, flags)

    deny, notify = seccomp.ERRNO(errno.EPERM), seccomp.NOTIFY

    allowlist = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    for name in ALLOWED_SYSCALLS.split():
        allowlist.add_rule(seccomp.ALLOW, name)

    allowlist_without_sockets = _export_bpf(allowlist)
    for name in ("bind", "listen", "accept", "accept4", "connect", "setsockopt"):
        allowlist.add_rule(seccomp.ALLOW, name)
    for family in (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6):
        for protocol in (0, socket.IPPROTO_TCP):
            arguments = seccomp.Arg(0, seccomp.EQ, family), seccomp.Arg(2, seccomp.EQ, protocol)
            allowlist.add_rule(seccomp.ALLOW, "socket", *arguments)

    argument_checks = seccomp.SyscallFilter(seccomp.ALLOW)
    argument_checks.add_rule(deny, "clone", match_flags(0, CLONE_NEWUSER))
    argument_checks.add_rule(deny, "prlimit64", seccomp.Arg(0, seccomp.NE, 0))
    argument_checks.add_rule(deny, "socketpair", seccomp.Arg(0, seccomp.NE, socket.AF_UNIX))
    # Three ways to hold memory that RSS does not count.
    argument_checks.add_rule(deny, "fcntl", match_masked(1, INT_MASK, F_SETPIPE_SZ))
    argument_checks.add_rule(deny, "madvise", match_masked(2, INT_MASK, MADV_PAGEOUT))
    argument_checks.add_rule(deny, "mmap", match_flags(3, MAP_HUGETLB))

    # The supervisor records these mappings, and lets the call continue.
    notifications = seccomp.SyscallFilter(seccomp.ALLOW)
    notifications.add_rule(notify, "mmap", match_flags(3, mmap.MAP_SHARED | mmap.MAP_ANONYMOUS))
    is_large = seccomp.Arg(1, seccomp.GE, LARGE_MAPPING_BYTES)
    notifications.add_rule(notify, "mmap", is_large, match_flags(2, mmap.PROT_WRITE))

    # The supervisor also records SIGKILL, to distinguish one that a job sent from the OOM killer's.
    # A negative PID is exempt: kill(-1) does not signal its caller, and the supervisor itself uses
    # it.
    is_nonnegative_pid = match_masked(0, 1 << 31, 0)
    notifications.add_rule(
        notify, "kill", is_nonnegative_pid, match_masked(1, INT_MASK, signal.SIGKILL)
    )
    notifications.add_rule(notify, "tkill", match_masked(1, INT_MASK, signal.SIGKILL))
    notifications.add_rule(notify, "tgkill", match_masked(2, INT_MASK, signal.SIGKILL))

    single_process = seccomp.SyscallFilter(seccomp.ALLOW)
    for name in ("fork", "vfork", "sendmsg"):
        single_process.add_rule(deny, name)
    single_process.add_rule(deny, "clone", match_masked(0, CLONE_THREAD, 0))
    # With one descriptor table and no descriptors in flight, kernel buffers stay bounded.
    single_process.add_rule(deny, "clone", match_masked(0, CLONE_FILES, 0))
    single_process.add_rule(deny, "close_range", match_flags(2, CLOSE_RANGE_UNSHARE))

    return {
        "allowlist": allowlist_without_sockets,
        "allowlist_with_sockets": _export_bpf(allowlist),
        "argument_checks": _export_bpf(argument_checks),
        "notifications": _export_bpf(notifications),
        "single_process": _export_bpf(single_process),
    }


def _export_bpf(syscall_filter: Any) -> bytes:
    with tempfile.TemporaryFile(buffering=0) as file:
        syscall_filter.export_bpf(file)
        file.seek(0)
        return file.read()
