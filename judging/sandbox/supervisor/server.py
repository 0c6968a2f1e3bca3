"""The supervisor's main loop: receive a request, fork, monitor, clean up and report.

Requests come from the host, which is trusted, over a socket that no job inherits.
"""

from __future__ import annotations

import _socket
import gc
import marshal
import os
import sys

from . import child, kernel, recursion, scratch, start_method
from .monitor import JobMonitor

MAX_FD_COUNT = 16
SDK_DIR = "/shared/sdk"


def serve_jobs() -> None:
    """Run jobs until the host disconnects. Return only in the fork for a Python job."""
    if os.getpid() != 1:
        raise RuntimeError("The supervisor calls kill(-1), so it must be PID 1 of a PID namespace.")
    del os.environ["PYTHONPATH"]
    sys.path.remove(os.path.dirname(os.path.dirname(__file__)))
    recursion.patch_recursion_limit()
    start_method.set_default_start_method()
    if sdk_module := os.environ.pop("NOJ_SUPERVISOR_SDK_MODULE"):
        sys.path.insert(0, SDK_DIR)
        __import__(sdk_module)
    host_socket = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
    host_socket.connect("/program/control")
    child.set_inherited_attributes()
    kernel.set_dumpable(False)
    notification_fd = kernel.load_inherited_filters()
    gc.freeze()  # otherwise a fork's garbage collector triggers copy-on-write of our pages

    # If scratch space cannot be cleared, the supervisor exits and the host starts a new instance.
    is_clean = scratch.clear_mounts()
    while is_clean:
        message, ancillary, _, _ = host_socket.recvmsg(65536, _socket.CMSG_SPACE(4 * MAX_FD_COUNT))
        if not message:
            break
        request, fds = marshal.loads(message), tuple(memoryview(ancillary[0][2]).cast("i"))
        error_reader, error_writer = os.pipe()
        pid = os.fork()
        if pid == 0:
            host_socket.detach()  # otherwise its finalizer closes a number that the job has reused
            child.start_job(request, fds[: request["job_fd_count"]], error_writer)
            return
        os.close(error_writer)
        output_fds = [fds[index] for index in request["output_indexes"]]
        monitor = JobMonitor(request, output_fds)
        monitor.wait_for_job(pid, host_socket.fileno(), notification_fd)
        if request["output_file"]:
            scratch.collect_file(request["output_file"], fds[-1], request["output_bytes"] + 1)
        report = monitor.build_report()
        start_error = os.read(error_reader, 1024)
        for fd in (error_reader, *fds):
            os.close(fd)
        is_clean = scratch.clear_mounts()
        host_socket.send(f"{report} is_clean={is_clean}\n".encode() + start_error)
    os._exit(0)
