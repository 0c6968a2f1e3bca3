"""The job of the evaluator's instance: unpack the bundle, then run the manifest's command."""

from __future__ import annotations

import io
import json
import os
import socket
import sys
import threading
import time

from noj_evaluator_sdk.result import MARKER  # this also preloads the whole SDK in the supervisor

from . import BRIDGE_FD, CONTROL_FD, file_stream

SOURCE_SUFFIXES = (".py", ".sh", ".js", ".mjs", ".ts")
RESULT_POLL_INTERVAL_S = 1


def main() -> None:
    config = json.load(sys.stdin)
    os.environ.update(config["environment"])
    for name in file_stream.extract_files():
        if name.endswith(SOURCE_SUFFIXES):
            _replace_result_marker(name)
    if config["has_bridge"]:
        _open_bridge()
    if not os.read(CONTROL_FD, 16):  # wait, so that the solution's startup is not timed
        sys.exit("The solution's sandbox instance did not start.")
    program, *arguments = config["command"]
    if program == "python3" and arguments and arguments[0].endswith(".py"):
        _run_script_in_process(arguments)
    else:
        try:
            os.execvp(program, config["command"])
        except FileNotFoundError:
            sys.exit(f"The evaluator's image has no {program}, which the command needs.")


def _replace_result_marker(path: str) -> None:
    """Substitute this run's secret marker, which a solution cannot forge, for the public one."""
    with open(path, "r+b") as file:
        source = file.read()
        if MARKER.encode() in source:
            file.seek(0)
            file.write(source.replace(MARKER.encode(), os.environ["NOJ_RESULT_MARKER"].encode()))


def _open_bridge() -> None:
    """Listen on the instance's loopback interface, and send the socket to the host to serve."""
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(fileno=BRIDGE_FD) as host:
        socket.send_fds(host, [b"listener"], [server.fileno()])
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
    for name in ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
        os.environ[name] = url
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = "127.0.0.1,localhost"
    if "NOJ_LLM_TOKEN" in os.environ:
        os.environ["NOJ_LLM_GATEWAY_URL"] = url


def _run_script_in_process(argv: list[str]) -> None:
    """Behave like `python3 -u script.py`, without the cost of starting an interpreter."""
    path = os.path.abspath(argv[0])
    sys.argv[:], sys.path[0] = argv, os.path.dirname(path)
    sys.dont_write_bytecode = True
    for fd, name in ((1, "stdout"), (2, "stderr")):
        raw_stream = io.FileIO(fd, "w", closefd=False)
        stream = io.TextIOWrapper(raw_stream, "utf-8", "backslashreplace", write_through=True)
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    script_globals = vars(sys.modules["__main__"])
    script_globals["__file__"] = path
    try:
        exec(code, script_globals)
    finally:
        if any(not thread.daemon for thread in threading.enumerate()[1:]):
            threading.Thread(target=_exit_after_result, daemon=True).start()


def _exit_after_result() -> None:
    """Exit once the result is printed. Python would wait for non-daemon threads indefinitely."""
    marker, output = os.environ["NOJ_RESULT_MARKER"].encode(), b""
    while marker not in output:
        output = os.pread(1, os.fstat(1).st_size, 0)
        time.sleep(RESULT_POLL_INTERVAL_S)
    os._exit(0)
