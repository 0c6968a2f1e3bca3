"""The documented behavior of both SDKs (judging/sdk), with both launchers."""

import io

import pytest

from tests.factories.packages import make_zip

ECHO_SOLUTION = "def f(x):\n    return x\n"


def test_sdks_export_documented_names(assert_script_passes):
    assert_script_passes(
        """
import builtins, logging, noj_evaluator_sdk as sdk
from noj_evaluator_sdk import capability, errors, logging_config, serialization
from noj_evaluator_sdk.llm import LLMError, complete
from noj_evaluator_sdk.result import Result
from noj_evaluator_sdk.runner import (
    ConnectionError, NotFoundError, RejectedError,
    SolutionRunner, SolutionTimeoutError, SystemError)
assert isinstance(sdk.result, Result) and not hasattr(runner, "restart")
assert ConnectionError.__bases__ == (SystemError,) and SystemError.__bases__ == (errors.SdkError,)
assert not issubclass(ConnectionError, (builtins.ConnectionError, builtins.SystemError))
configure_logging()
assert [handler.stream for handler in logging.getLogger().handlers] == [sys.stderr]
raises(LLMError, llm.complete, messages=[{}])
assert runner.call("f") == 6
""",
        """
import noj_solution_sdk as sdk
def f():
    kinds = [getattr(sdk, name) for name in sdk.__all__ if name.endswith("Error")]
    return sum(kind.__bases__ == (Exception,) for kind in kinds)
""",
    )


def test_call_passes_values_unchanged_or_rejects_them(assert_script_passes):
    assert_script_passes(
        """
value = [None, True, -2**70, 0.1, "é\\n\\0😀", b"\\0\\xff", {"k": [{}, []]}, "x" * 3_000_000]
assert runner.call("f", value) == value
assert runner.call("f", [bytearray(b"a"), memoryview(b"b")]) == [b"a", b"b"]
loop = []; loop.append(loop)
for invalid in ((1,), {1}, {1: 2}, [object()], loop, "x" * 17_000_000):
    raises(RejectedError, runner.call, "f", invalid)
assert runner.call("lenient") == [[1, 2], {"3": 4}]
for name in ("a_set", "too_big"):
    raises(RejectedError, runner.call, name)
for invalid in (0, -1, True, 1.5, "1"):
    raises(ValueError, runner.call, "f", 1, timeout_ms=invalid)
runner.close()
raises(ConnectionError, runner.call, "f", 1)
""",
        ECHO_SOLUTION
        + "def lenient(): return (1, 2), {3: 4}\ndef a_set(): return {1}\n"
        + "def too_big(): return 'x' * 17_000_000",
    )


def test_call_finds_only_own_and_registered_functions(assert_script_passes):
    assert_script_passes(
        """
assert [runner.call(name) for name in ("_private", "alias", "count", "count")] == [1, 1, 1, 2]
assert runner.call("where") == ["user_solution", "/workspace/main.py", "/workspace"]
assert (runner.call("wins"), runner.call("decorated"), runner.call("misuse")) == (0, 5, 2)
for name in ("Class", "join", "absent"):
    error = raises(NotFoundError, runner.call, name)
    assert (error.fn, error.reason) == (name, "not_registered")
""",
        """
import os, sys
from os.path import join
from noj_solution_sdk import *
calls = 0
def _private(): return 1
alias = _private
class Class: pass
def count():
    global calls
    calls += 1
    print("---RESULT---\\n" * 99999, sys.stdin.read(), file=sys.stderr); print("x")
    return calls
def where(): return [__name__, __file__, os.getcwd()]
def wins(): return "automatic"
register("wins", int)
@register
def decorated(): return 5
def misuse():
    caught = 0
    try: register("wins", int)
    except FunctionAlreadyRegisteredError: caught += 1
    try: register("x", 3)
    except TypeError: caught += 1
    return caught if "wins" in get_registry() else 0
if __name__ == "__main__":
    raise SystemExit
""",
    )


def test_call_raises_solution_exception_with_sanitized_traceback(assert_script_passes):
    assert_script_passes(
        """
error = raises(SystemError, runner.call, "f", 0)
assert error.trace.splitlines()[1:] == [
    '  File "main.py", line 1, in g', '  File "main.py", line 2, in f', "ValueError: invalid 0"]
assert str(error) == "invalid 0\\n" + error.trace
assert "SystemExit" in raises(SystemError, runner.call, "leave").trace
raises(ConnectionError, runner.call, "crash")
raises(ConnectionError, runner.call, "f", 0)
""",
        "def g(x): raise ValueError(f'invalid {x}')\ndef f(x): return g(x)\ndef leave(): exit()\n"
        "def crash():\n    import os, time\n    os._exit(0) if os.fork() else time.sleep(99)",
    )


def test_call_raises_not_found_when_solution_fails_to_load(assert_script_passes):
    assert_script_passes(
        "assert raises(NotFoundError, runner.call, 'f', 1).reason == 'entry_load_failed'", "1 / 0"
    )


def test_call_kills_and_reloads_solution_after_timeout(assert_script_passes):
    assert_script_passes(
        """
import time
assert runner.call("count") == 1
raises(SolutionTimeoutError, runner.call, "spin", timeout_ms=200)
assert runner.call("count") == 1
size = runner.call("size"); time.sleep(0.1)
assert 0 < size == runner.call("size")
""",
        """
import os, time
calls = []
def count(): calls.append(1); return len(calls)
def size(): return os.path.getsize("ticks")
def spin():
    os.fork()
    while True: open("ticks", "a").write("x"); time.sleep(0.005)
""",
    )


def test_call_capability_returns_value_or_raises_documented_error(assert_script_passes):
    assert_script_passes(
        """
import threading, time
def broken(): open("/workspace/data/absent.txt")
register_capability("add", lambda a, b: 0)
main = threading.get_ident()
register_capability("add", lambda a, b: [a + b, threading.get_ident() == main])
register_capability("broken", broken)
register_capability("long", lambda: {}["k" * 5000])
register_capability("tuple", lambda: (1,))
register_capability("slow", lambda: time.sleep(0.3), timeout_ms=50)
for arguments in ((" ", int), ("x", 3)):
    raises(TypeError, register_capability, *arguments)
raises(ValueError, register_capability, "x", int, timeout_ms=0)
assert runner.call("loaded") == [3, False]
assert runner.call("threads") == [2 * n for n in range(20)]
kind, message, code, trace = runner.call("attempt", "broken")
assert (kind, code) == ("CapabilityError", "Exception") and "'absent.txt'" in message
assert '"evaluate.py"' in trace and "/workspace" not in message + trace
assert len(runner.call("attempt", "long")[1]) == 1024
assert runner.call("attempt", "absent")[0] == "CapabilityNotFoundError"
for name in ("tuple", " "):
    assert runner.call("attempt", name)[0] == "CapabilityRejectedError"
assert runner.call("attempt", "slow")[2] == "CallTimeout"
register_capability("slow", lambda: time.sleep(0.5))
raises(SolutionTimeoutError, runner.call, "attempt", "slow", timeout_ms=100)
""",
        """
from concurrent.futures import ThreadPoolExecutor
from noj_solution_sdk import call_capability
at_load = call_capability("add", 1, 2)
def loaded(): return at_load
def threads():
    return list(ThreadPoolExecutor(4).map(lambda n: call_capability("add", n, n)[0], range(20)))
def attempt(name):
    try: call_capability(name)
    except Exception as e:
        return [type(e).__name__, str(e), getattr(e, "code", 0), getattr(e, "trace", 0)]
""",
    )


def test_evaluator_runs_in_documented_environment(assert_script_passes):
    assert_script_passes(
        """
import multiprocessing, os, sqlite3, subprocess, helper
assert (__name__, __file__, os.getcwd()) == ("__main__", "/workspace/evaluate.py", "/workspace")
assert sorted(os.listdir()) == ["assets", "evaluate.py", "helper.py", "out"] and os.getuid()
assert open("assets/é.txt").read() == open("/workspace/assets/é.txt").read() == helper.TEXT
assert os.environ["PYTHONUNBUFFERED"] == os.environ["PYTHONDONTWRITEBYTECODE"] == "1"
assert not [name for name in os.environ if "LLM" in name or "proxy" in name]
open("out/big", "wb").write(bytes(100 << 20))
sqlite3.connect("/tmp/db").execute("create table t(x)")
assert subprocess.check_output(["python3", "-c", "print(1)"]) == b"1\\n"
with multiprocessing.Pool(2) as pool: assert pool.map(abs, [-1, -2]) == [1, 2]
""",
        files={"assets/é.txt": "data", "helper.py": "TEXT = 'data'", "out/": ""},
    )


@pytest.mark.parametrize(
    "command", ["bash run.sh", "python3 evaluate.py --fast", "python3 -u evaluate.py '--fast'"]
)
def test_evaluator_runs_configured_command(assert_script_passes, command):
    files = {"run.sh": "echo starting; exec python3 evaluate.py --fast"}
    script = "assert sys.argv[1:] == ['--fast'] and runner.call('f', 2) == 4"
    assert_script_passes(script, changes={"evaluator.command": command}, files=files)


def test_solution_cannot_access_package_network_or_earlier_files(assert_script_passes):
    solution = """
import os, socket
def look():
    found = [os.path.join(top, name) for root in ("/workspace", "/tmp", "/dev/shm", "/program")
             for top, _, names in os.walk(root) for name in names]
    for directory in ("/workspace", "/tmp", "/dev/shm"): open(directory + "/left", "w")
    try: socket.socket()
    except OSError: return [found, [name for name in os.environ if name.startswith("NOJ")]]
"""
    script = "assert runner.call('look') == [['/workspace/main.py', '/program/main.py'], []]"
    for _ in range(2):
        assert_script_passes(script, solution, files={"hidden.jsonl": "secret"})


def test_solution_memory_counts_shared_pages_of_forks_once(assert_script_passes):
    solution = """
import os, time
data = b"x" * (70 << 20)
def f():
    for _ in range(3):
        if os.fork() == 0: time.sleep(9)
    time.sleep(0.2)
"""
    assert 70 * 1024 < assert_script_passes("runner.call('f')", solution).memory_kb < 128 * 1024


def test_solution_imports_modules_and_reads_data_from_artifact(assert_script_passes):
    files = {"submission.py": "from lib.m import read\ndef f(): return read()", "w.bin": "weights"}
    files["lib/m.py"] = "def read(): return open('w.bin').read()"
    for directory in ("", "my model/"):
        artifact = io.BytesIO(make_zip({directory + name: text for name, text in files.items()}))
        assert_script_passes("assert runner.call('f') == 'weights'", artifact)


MEMOIZED = """import functools, sys
sys.setrecursionlimit(10**6)
@functools.cache
def get_depth(n):
    return n and get_depth(n - 1) + 1
"""


def test_solution_runs_deep_memoized_recursion(assert_script_passes):
    assert_script_passes('assert runner.call("get_depth", 100_000) == 100_000', MEMOIZED)
