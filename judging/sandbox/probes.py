"""The self-tests of `noj doctor`. Each script violates one restriction, and must be stopped.

Protections depend on the host's kernel and launcher, so they are verified by running real jobs.
"""

from dataclasses import dataclass

from judging.sandbox.jobs import MB, ExceededLimit, Job, Limits
from judging.sandbox.pool import Sandbox

LIMITS = Limits(cpu_ms=500, wall_ms=1500, memory_bytes=64 * MB, file_bytes=MB, scratch_bytes=8 * MB)


@dataclass(frozen=True)
class Probe:
    """With neither `expected_limit` nor `expected_error`, `script` must succeed."""

    description: str
    script: str
    expected_limit: ExceededLimit | None = None
    expected_error: bytes = b""  # a substring of standard error
    hint: str = "Use Linux 5.14 or newer, or the other sandbox."

    def check(self, sandbox: Sandbox) -> bool:
        """Return whether the protection works in `sandbox`."""
        result = sandbox.run(Job(None, LIMITS), {"main.py": self.script.encode()})
        if self.expected_limit:
            return result.exceeded_limit == self.expected_limit
        return self.expected_error in result.stderr if self.expected_error else result.succeeded


PROBES = (
    Probe("runs as an unprivileged user", "import os; assert os.getuid() and os.getgid()"),
    Probe("has no network", "import socket; socket.socket()", expected_error=b"not implemented"),
    Probe(
        "cannot write outside scratch space", "open('/program/x', 'w')", expected_error=b"Read-only"
    ),
    Probe(
        "cannot read the supervisor's memory",
        "open('/proc/1/mem', 'rb')",
        expected_error=b"PermissionError",
    ),
    Probe(
        "solutions cannot start processes",
        "import os; os.fork()",
        expected_error=b"PermissionError",
    ),
    Probe(
        "limits the number of threads",
        "import threading, time\n"
        "for _ in range(400): threading.Thread(target=time.sleep, args=[9], daemon=True).start()",
        expected_error=b"can't start new thread",
    ),
    Probe("limits CPU time", "while True: pass", ExceededLimit.CPU),
    Probe("limits wall time", "import time; time.sleep(9)", ExceededLimit.WALL),
    Probe("limits memory", "x = b'x' * (200 << 20)", ExceededLimit.MEMORY),
    Probe("limits shared memory", "import mmap; mmap.mmap(-1, 200 << 20)", ExceededLimit.MEMORY),
    Probe("limits output", "while True: print('x' * 9999)", ExceededLimit.OUTPUT),
    Probe(
        "limits the number of files",
        "for n in range(9999): open(str(n), 'w').close()",
        ExceededLimit.SCRATCH,
    ),
)
