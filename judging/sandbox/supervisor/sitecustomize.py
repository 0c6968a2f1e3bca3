"""The supervisor's entry point.

An instance runs `python3 main.py`, and Python imports this module just before it opens that script.
In the supervisor, the import never returns. In the fork for a Python job it does, and the
interpreter continues into the job's main.py as if it had just started: `__main__`, tracebacks,
recursion depth and shutdown are the same, without the cost of starting an interpreter.
"""

import os
import sys

try:
    from supervisor.server import serve_jobs  # type: ignore[import-not-found]

    serve_jobs()
except BaseException as error:
    # `site` would suppress the error, and main.py would then run as PID 1 without limits.
    sys.excepthook(type(error), error, error.__traceback__)
    os._exit(1)
