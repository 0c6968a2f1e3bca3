"""The supervisor: PID 1 of a sandbox instance. It forks, confines, monitors and reaps each job.

It runs on the instance's Python (3.9 or newer) and uses only the standard library.

Threat model:

- The supervisor has the same UID as its jobs. It is protected because the kernel drops signals sent
  to PID 1 from inside its PID namespace, because it is not dumpable, and by the seccomp filters.
- A forked Python job inherits a copy of this process's memory. So no job's code, input or output
  passes through that memory: the supervisor handles only file descriptors, limits and counters.

Each imported module slows every fork and every Python job's exit. That is why this package uses
`_socket`, `_signal` and `marshal` instead of `socket`, `signal` and `json`, and avoids `typing`.
"""
