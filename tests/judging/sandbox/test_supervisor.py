"""A fork of the supervisor must behave as `python3 main.py` does in the same instance."""

import pytest

from judging.sandbox import MB, Job, Limits

LIMITS = Limits(10_000, 30_000, 256 * MB, 24 * MB, 64 * MB)
SCRIPTS = {
    "identity": "import sys\nprint(__name__, __file__, sys.argv, sys.path, sorted(globals()))",
    "streams": """import sys
for s in sys.stdin, sys.stdout, sys.stderr:
    print(s, s.errors, s.isatty(), s.seekable(), s.line_buffering, type(s.buffer), s.fileno())
print(sys.stdin is sys.__stdin__, sys.stdout is sys.__stdout__)""",
    "reading": "import sys\nprint(repr(input()), repr(sys.stdin.readline()), sys.stdin.read())",
    "open(0)": "print(open(0, 'rb').read())",
    "size of stdin": "import os\nprint(os.read(0, os.fstat(0).st_size))",
    "/dev/stdin": "print(open('/dev/stdin', 'rb').read())",
    "traceback": "def f(): raise ValueError('no')\nprint('before')\nf()",
    "exit code": "import sys\nprint('out')\nsys.exit(3)",
    "exit message": "exit('why')",
    "atexit": "import atexit\natexit.register(print, 'last')",
    "late thread": """import threading, time
threading.Thread(target=lambda: (time.sleep(0.05), print('late'))).start()""",
    "unflushed file": "out = open(1, 'w', closefd=False)\nout.write('kept')",
    "unflushed file in a cycle": "c = [open(1, 'w', closefd=False)]\nc.append(c)\nc[0].write('x')",
    "replaced stdout": "import sys\nsys.stdout = open(1, 'w')\nprint('kept')",
    "finalizer": "class A:\n    def __del__(self): print('bye')\na = A()",
    "finalizer on another module": "import os\nos.out = open(1, 'w')\nos.out.write('kept')",
    "recursion depth": """def depth(n):
    try: return depth(n + 1)
    except RecursionError: return n
print(depth(0))""",
    "deep recursion in a thread": """import sys, threading
sys.setrecursionlimit(10**6)
f = lambda n: n and f(n - 1) + 1
threading.Thread(target=lambda: print(f(50_000))).start()""",
    "exception in a thread": "import threading\nthreading.Thread(target=lambda: 1 / 0).start()",
    "many threads": """import threading, time
for _ in range(50): threading.Thread(target=time.sleep, args=[0.05]).start()""",
    "signals": "import signal\nprint([signal.getsignal(n) for n in (2, 13, 14, 17)])",
    "pickling": "import pickle\nclass A: pass\nprint(type(pickle.loads(pickle.dumps(A()))))",
    "encoding line": "# coding: latin-1\nprint(ascii('é'))",
    "asyncio": "import asyncio\nprint(asyncio.run(asyncio.sleep(0, 'done')))",
    "garbage collector": "import gc\nprint(gc.isenabled(), gc.get_threshold())",
    "raising its stack": "import resource as r\nr.setrlimit(r.RLIMIT_STACK, (-1, -1))",
    "common modules": """import bisect, collections, decimal, fractions, heapq, json, re, socket
print(json.dumps(collections.Counter(re.findall('.', 'aab'))), fractions.Fraction(2, 4))""",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_forked_python_matches_new_interpreter(sandbox, name):
    stdin = "één\r\ntwo\nthree".encode()
    with sandbox.acquire_instance(LIMITS, {"main.py": SCRIPTS[name].encode()}) as instance:
        expected = instance.run(Job(("python3", "-s", "/program/main.py"), LIMITS, stdin))
        forked = instance.run(Job(None, LIMITS, stdin))
    assert expected.succeeded or name in ("traceback", "exit code", "exit message"), expected
    assert (forked.exit_code, forked.stdout, forked.stderr) == (
        expected.exit_code,
        expected.stdout,
        expected.stderr,
    )


def test_forked_python_has_own_random_seed(sandbox):
    with sandbox.acquire_instance(
        LIMITS, {"main.py": b"import random; print(random.random())"}
    ) as instance:
        assert instance.run(Job(None, LIMITS)).stdout != instance.run(Job(None, LIMITS)).stdout
