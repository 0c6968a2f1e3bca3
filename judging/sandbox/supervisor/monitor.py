"""Measures a running job, and kills it when it exceeds a limit.

Bubblewrap has no cgroup, so CPU time and resident memory are sampled from /proc, and completed by
the rusage that wait4 returns. A job may try to hide usage in threads, child processes or shared
mappings, so every process in the PID namespace counts, and seccomp reports each shared mapping.
"""

from __future__ import annotations

import _signal
import os
import select
import time

from . import kernel, scratch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..jobs import JobRequest

POLL_INTERVAL_S = 0.01
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
TICK_MS = 1000 / os.sysconf("SC_CLK_TCK")


class JobMonitor:
    def __init__(self, request: JobRequest, output_fds: list[int]) -> None:
        self.request = request
        self.output_fds = output_fds
        self.cpu_ms = 0.0
        self.wall_ms = 0
        self.memory_bytes = 0
        # Shared pages stay allocated after a job unmaps them, so each mapping is charged in full.
        self.shared_bytes = 0
        self.largest_allocation_bytes = 0
        self.pss_bytes = 0
        self.sent_sigkill = False
        self.exit_code = 0
        self.exceeded_limits: list[str] = []

    def wait_for_job(self, pid: int, host_fd: int, notification_fd: int) -> None:
        """Wait until the job exits or exceeds a limit, then kill and reap all of its processes."""
        started_at = time.monotonic()
        self.exceeded_limits = self._poll_until_done(pid, host_fd, notification_fd)
        self.wall_ms = round((time.monotonic() - started_at) * 1000)
        self.exit_code = self._reap_processes(pid)
        if self.exit_code == -_signal.SIGXFSZ:
            self.exceeded_limits.append("output")

    def build_report(self) -> str:
        """Return the `name=value` pairs that the host's `JobReport` parses."""
        exceeded_limits = ",".join(self.exceeded_limits + self._list_exceeded_limits())
        return (
            f"exit_code={self.exit_code} exceeded_limits={exceeded_limits}"
            f" cpu_ms={round(self.cpu_ms)} memory_kb={self.memory_bytes // 1024}"
            f" largest_allocation_bytes={self.largest_allocation_bytes}"
            f" sent_sigkill={self.sent_sigkill} wall_ms={self.wall_ms}"
        )

    def _poll_until_done(self, pid: int, host_fd: int, notification_fd: int) -> list[str]:
        """Return the exceeded limits, or an empty list if process `pid` exited first."""
        is_starting = bool(self.request["startup_ms"])
        deadline = time.monotonic() + (self.request["startup_ms"] or self.request["wall_ms"]) / 1000
        next_sample_at = time.monotonic() + POLL_INTERVAL_S
        pidfd = os.pidfd_open(pid)
        poller = select.poll()
        poller.register(pidfd, select.POLLIN)
        poller.register(notification_fd, select.POLLIN)
        poller.register(host_fd, select.POLLHUP)  # not POLLIN: the next request may be queued
        try:
            while True:
                ready_fds = dict(poller.poll(max(0, next_sample_at - time.monotonic()) * 1000))
                if host_fd in ready_fds:  # the host disconnected; the namespace dies with PID 1
                    os._exit(0)
                if pidfd in ready_fds:
                    return []
                if notification_fd in ready_fds:
                    self._handle_notification(notification_fd)
                    if self.shared_bytes > self.request["memory_bytes"]:
                        return ["memory"]
                if time.monotonic() >= next_sample_at:
                    self._measure_usage()
                    if exceeded_limits := self._list_exceeded_limits():
                        return exceeded_limits
                    if is_starting and self._get_output_bytes():
                        is_starting = False
                        deadline = time.monotonic() + self.request["wall_ms"] / 1000
                    if time.monotonic() > deadline:
                        return ["wall"]
                    next_sample_at = time.monotonic() + POLL_INTERVAL_S
        finally:
            os.close(pidfd)

    def _handle_notification(self, notification_fd: int) -> None:
        """Record an mmap or a SIGKILL, the only calls that the `notifications` filter reports."""
        syscall = kernel.resume_notified_syscall(notification_fd)
        if syscall is None:
            return
        syscall_number, (_, length, _, flags, _, _) = syscall
        if syscall_number != kernel.SYS_MMAP:
            self.sent_sigkill = True
            return
        self.largest_allocation_bytes = max(self.largest_allocation_bytes, length)
        if flags & kernel.MAP_SHARED_ANONYMOUS == kernel.MAP_SHARED_ANONYMOUS:
            self.shared_bytes += -(-length // PAGE_BYTES) * PAGE_BYTES

    def _measure_usage(self) -> None:
        tick_count = private_bytes = 0
        rss_bytes_by_pid = {}
        for pid in os.listdir("/proc"):
            if pid.isdigit() and pid != "1":
                try:
                    tick_count += _read_cpu_ticks(pid)
                    resident_pages, shared_pages = _read_page_counts(pid)
                except OSError:  # the process has just exited
                    continue
                rss_bytes_by_pid[pid] = resident_pages * PAGE_BYTES
                private_bytes += (resident_pages - shared_pages) * PAGE_BYTES
        resident_bytes = sum(rss_bytes_by_pid.values())
        if len(rss_bytes_by_pid) > 1 and resident_bytes > self.request["memory_bytes"]:
            # Forks share pages, which PSS counts once. It is slow to read, so only when over the
            # limit. It fluctuates while processes start and exit, so use the lower of two samples.
            previous_pss_bytes = self.pss_bytes
            self.pss_bytes = sum(_read_pss_bytes(*item) for item in rss_bytes_by_pid.items())
            resident_bytes = min(previous_pss_bytes, self.pss_bytes)
            private_bytes = min(private_bytes, resident_bytes)
        self.cpu_ms = max(self.cpu_ms, tick_count * TICK_MS)
        self.memory_bytes = max(
            self.memory_bytes, resident_bytes, private_bytes + self.shared_bytes
        )

    def _get_output_bytes(self) -> int:
        return max(os.fstat(fd).st_size for fd in self.output_fds)

    def _list_exceeded_limits(self) -> list[str]:
        is_exceeded_by_limit = {
            "cpu": round(self.cpu_ms) > self.request["cpu_ms"],
            "memory": self.memory_bytes > self.request["memory_bytes"],
            "output": self._get_output_bytes() > self.request["output_bytes"],
            "scratch": scratch.is_limit_exceeded(),
        }
        return [limit for limit, is_exceeded in is_exceeded_by_limit.items() if is_exceeded]

    def _reap_processes(self, pid: int) -> int:
        """Kill and reap every process in the namespace. Return the exit code of `pid`."""
        exit_code, cpu_ms = 0, 0.0
        while True:
            try:
                os.kill(-1, _signal.SIGKILL)
                reaped_pid, wait_status, rusage = os.wait4(-1, 0)
            except (ProcessLookupError, ChildProcessError):
                self.cpu_ms = max(self.cpu_ms, cpu_ms)
                return exit_code
            cpu_ms += (rusage.ru_utime + rusage.ru_stime) * 1000
            self.memory_bytes = max(self.memory_bytes, rusage.ru_maxrss * 1024)
            if reaped_pid == pid:
                exit_code = os.waitstatus_to_exitcode(wait_status)


def _read_cpu_ticks(pid: str) -> int:
    with open(f"/proc/{pid}/stat", "rb") as file:
        fields = file.read().rpartition(b")")[2].split()
    return int(fields[11]) + int(fields[12])  # utime and stime


def _read_page_counts(pid: str) -> tuple[int, int]:
    """Return the `resident` and `shared` fields of statm."""
    # After the main thread exits, only the other threads' statm shows the process's memory.
    for tid in os.listdir(f"/proc/{pid}/task"):
        with open(f"/proc/{pid}/task/{tid}/statm", "rb") as file:
            _, resident_pages, shared_pages, *_ = map(int, file.read().split())
        if resident_pages:
            return resident_pages, shared_pages
    return 0, 0


def _read_pss_bytes(pid: str, rss_bytes: int) -> int:
    try:
        with open(f"/proc/{pid}/smaps_rollup", "rb") as file:
            return int(file.read().partition(b"Pss:")[2].split()[0]) * 1024
    except (OSError, IndexError):  # the process has exited, or made itself non-dumpable
        return rss_bytes
