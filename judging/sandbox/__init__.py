"""Runs untrusted programs in reusable sandbox instances.

Design: an *instance* is a long-lived container, started by a *launcher* (Docker or bubblewrap). It
has no network, no capabilities, a read-only root and an unprivileged user. Its PID 1 is the
*supervisor*, which forks once for each *job* and cleans up after it. The host passes a job's
standard streams to the supervisor as file descriptors, and reads back only numbers.

Threat model: every job, including a compiler, is hostile. It can read the toolchains, its own
program and its own input, and can write to scratch space and its output. It can observe nothing of
any other job. The host's kernel is trusted.
"""

from judging.sandbox.instance import SandboxInstance
from judging.sandbox.jobs import (
    MB,
    PROGRAM_DIR,
    SDK_DIR,
    SHARED_DIR,
    ExceededLimit,
    ExecutionResult,
    Job,
    Limits,
    Runtime,
    SandboxError,
)
from judging.sandbox.launcher import InstanceSpec, Launcher
from judging.sandbox.pool import DEFAULT_RUNTIME, Sandbox
from judging.sandbox.selection import LAUNCHERS, open_sandbox

__all__ = [
    "DEFAULT_RUNTIME",
    "LAUNCHERS",
    "MB",
    "PROGRAM_DIR",
    "SDK_DIR",
    "SHARED_DIR",
    "ExceededLimit",
    "ExecutionResult",
    "InstanceSpec",
    "Job",
    "Launcher",
    "Limits",
    "Runtime",
    "Sandbox",
    "SandboxError",
    "SandboxInstance",
    "open_sandbox",
]
