"""Hostile programs, with both launchers. Each is contained, and no later job is affected."""

import socket
from dataclasses import replace

import pytest
from django.conf import settings

from judging.engine import compilation
from judging.engine.task import TestCaseData
from judging.sandbox import MB, ExceededLimit, Job, Limits
from tests.factories.sum_problem import ACCEPTED_CODE

C_PRELUDE = """#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#define MB (1L << 20)
void *volatile keep;
"""
ALLOCATE_FOREVER = "for (;;) memset(keep = malloc(MB), 1, MB);"
MAP_AND_RELEASE = """
    char *p = mmap(0, MB, PROT_READ | PROT_WRITE, MAP_SHARED | %s, 0);
    if (p == MAP_FAILED) return 1;
    memset(p, 1, MB);
    %s;
"""


def build_c_program(body, declarations=""):
    return "c", f"{C_PRELUDE}{declarations}\nint main(void) {{ {body} }}"


def build_python_program(source):
    return "python3", source


def build_shared_memory_program(flags, release):
    return build_c_program(
        f'for (int i = 0; i < 600; i++) {{ {MAP_AND_RELEASE % (flags, release)} }} puts("3");'
    )


HOSTILE_PROGRAMS = {
    "endless loop": ("TLE", build_c_program("for (;;);")),
    "endless loop in Python": ("TLE", build_python_program("while True: pass")),
    "sleep": ("TLE", build_c_program("sleep(100);")),
    "stopping itself": ("TLE", build_c_program("raise(SIGSTOP);")),
    "ignoring signals": (
        "TLE",
        build_c_program("for (int s = 1; s < 64; s++) signal(s, SIG_IGN); for (;;);"),
    ),
    "CPU time in a thread": (
        "TLE",
        build_c_program(
            "pthread_t t; pthread_create(&t, 0, f, 0); pause();", "void *f(void *a) { for (;;); }"
        ),
    ),
    "unbounded allocation": ("MLE", build_c_program(ALLOCATE_FOREVER)),
    "unbounded allocation in Python": (
        "MLE",
        build_python_program("x = []\nwhile True: x.append(b'x' * 999999)"),
    ),
    "unbounded allocation after the first thread ends": (
        "MLE",
        build_c_program(
            "pthread_t t; pthread_create(&t, 0, f, 0); pthread_exit(0);",
            f"void *f(void *a) {{ usleep(20000); {ALLOCATE_FOREVER} }}",
        ),
    ),
    "shared pages dropped": (
        "MLE",
        build_shared_memory_program("MAP_ANONYMOUS, -1", "madvise(p, MB, MADV_DONTNEED)"),
    ),
    "shared pages unmapped": (
        "MLE",
        build_shared_memory_program("MAP_ANONYMOUS, -1", "munmap(p + 4096, MB - 4096)"),
    ),
    "shared pages of /dev/zero": (
        "RE",
        build_shared_memory_program(
            '0, dup2(open("/dev/zero", O_RDWR), 9)', "close(3); madvise(p, MB, MADV_DONTNEED)"
        ),
    ),
    "one enormous allocation": (
        "MLE",
        build_c_program("char *p = keep = malloc(1L << 40); p[0] = 1;"),
    ),
    "one enormous list": ("MLE", build_python_program("x = [0] * 10**12")),
    "an enormous global array": (
        "MLE",
        build_c_program("big[getpid()] = 1; keep = big;", "char big[1L << 36];"),
    ),
    "endless recursion": (
        "MLE",
        build_c_program("f(0);", "int f(int n) { keep = &n; return f(n + 1) + n; }"),
    ),
    "process flood": ("TLE", build_c_program("for (;;) fork();")),
    "process flood in Python": ("RE", build_python_program("import os\nwhile True: os.fork()")),
    "thread flood": (
        "RE",
        build_c_program(
            "pthread_t t; while (!pthread_create(&t, 0, f, 0)); return 1;",
            "void *f(void *a) { pause(); return 0; }",
        ),
    ),
    "output flood": ("OLE", build_c_program('for (;;) printf("%9999d", 1);')),
    "output flood in Python": ("OLE", build_python_program("while True: print('x' * 9999)")),
    "output flood with its signal ignored": (
        "OLE",
        build_c_program('signal(SIGXFSZ, SIG_IGN); for (;;) printf("%9999d", 1);'),
    ),
    "stderr flood": (
        "OLE",
        build_python_program("import sys\nwhile True: sys.stderr.write('x' * 9999)"),
    ),
    "one huge file": (
        "OLE",
        build_python_program("f = open('a', 'w')\nwhile True: f.write('x' * 9999)"),
    ),
    "many large files": (
        "OLE",
        build_python_program("for n in range(999): open(str(n), 'wb').write(bytes(8 << 20))"),
    ),
    "many empty files": (
        "OLE",
        build_python_program("for n in range(10**6): open(str(n), 'w').close()"),
    ),
    "a deep tree of directories": (
        "WA",
        build_python_program("import os\nfor _ in range(1500): os.mkdir('d'); os.chdir('d')"),
    ),
    "killing its process group": ("RE", build_c_program("kill(0, SIGKILL);")),
    "signaling the supervisor": (
        "AC",
        build_c_program(
            'for (int s = 1; s < 65; s++) kill(1, s), kill(-1, s); usleep(20000); puts("3");'
        ),
    ),
}


@pytest.mark.parametrize("name", HOSTILE_PROGRAMS)
def test_hostile_program_gets_verdict_without_affecting_next_job(run_code, name):
    verdict, (language, source) = HOSTILE_PROGRAMS[name]
    time_limit_ms = 200 if verdict == "TLE" else 5000
    result = run_code(language, source, time_limit_ms=time_limit_ms, memory_limit_mb=64)
    assert result.verdict == verdict, result
    assert result.memory_kb < 512 * 1024
    assert run_code("python3", ACCEPTED_CODE).verdict == "AC"


COMPILE_BOMBS = {
    "an endless device": ('#include "/dev/urandom"\n', "too much memory"),
    "a huge binary": ("char big[400 << 20] = {1};\nint main(void) { return big[9]; }", "too large"),
    "macros that multiply": (
        "#define A0 1+\n"
        + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(60))
        + "int x = A60 1;",
        "Compilation",
    ),
}


@pytest.mark.parametrize("name", COMPILE_BOMBS)
def test_compile_bomb_gets_compile_error_without_affecting_next_job(run_code, monkeypatch, name):
    limits = replace(compilation.COMPILE_LIMITS, cpu_ms=5000)
    if name != "a huge binary":
        limits = replace(limits, memory_bytes=200 * MB)
    monkeypatch.setattr(compilation, "COMPILE_LIMITS", limits)
    source, reason = COMPILE_BOMBS[name]
    result = run_code("c", source)
    assert result.verdict == "CE"
    assert reason in result.compile_log
    assert run_code("python3", ACCEPTED_CODE).verdict == "AC"


def get_stdout(run_code, source, test_cases=None):
    case = run_code("python3", source, test_cases, time_limit_ms=10_000).cases[0]
    assert case.transcript.exit_code == 0, case
    return case.transcript.output


def test_job_cannot_connect_to_server_on_host(run_code):
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = f"import socket\nsocket.create_connection({server.getsockname()})\nprint(3)"
        assert run_code("python3", source).verdict == "RE"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_job_has_no_ethernet_interface(run_code):
    source = "print([line.split(':')[0].strip() for line in open('/proc/net/dev')][2:])"
    assert "eth" not in get_stdout(run_code, source)


def test_job_cannot_read_answers_or_secrets(run_code, tmp_path, monkeypatch):
    monkeypatch.setenv("NOJ_SECRET_KEY", "hunter2")
    (input_path := tmp_path / "1.in").write_text("1 2\n")
    (answer := tmp_path / "1.out").write_text("3\n")
    paths = [str(path) for path in (answer, settings.DATA_DIR, __file__, "/run/docker.sock")]
    source = f"""
import os
print([path for path in {paths} if os.path.exists(path)])
print(sorted(set(os.environ) - {{"PWD"}}), os.listdir("/program"), os.listdir("/proc/self/fd"))
print(sorted(int(pid) == 1 for pid in os.listdir("/proc") if pid.isdigit()))
"""
    assert get_stdout(run_code, source, [TestCaseData(input_path, answer)]).splitlines() == [
        "[]",
        "['HOME', 'LANG', 'PATH', 'PYTHONINTMAXSTRDIGITS'] ['main.py'] ['0', '1', '2', '3']",
        "[False, True]",
    ]


def test_compiler_cannot_include_host_file(run_code, tmp_path):
    (answer := tmp_path / "1.out").write_text("3\n")
    result = run_code("c", f'#include "{answer}"')
    assert "No such file" in result.compile_log


def test_job_cannot_modify_its_input(run_code, tmp_path):
    (input_path := tmp_path / "1.in").write_text("1 2\n")
    source = "import os\nos.write(os.open('/proc/self/fd/0', os.O_WRONLY), b'9')"
    case = run_code("python3", source, [TestCaseData(input_path, b"")]).cases[0]
    assert "PermissionError" in case.transcript.stderr
    assert input_path.read_text() == "1 2\n"


def test_job_can_write_only_to_scratch_space(run_code):
    source = """
import os
for line in open("/proc/mounts"):
    directory = line.split()[1]
    try:
        os.close(os.open(directory + "/probe", os.O_CREAT))
        print(directory)
    except OSError:
        pass
"""
    assert sorted(get_stdout(run_code, source).split()) == ["/dev/shm", "/tmp"]


def test_working_directory_is_empty_after_previous_job(run_code):
    source = """
import os
os.makedirs("a/b"); open("a/b/c", "w").write("x"); os.symlink("/usr", "link")
for directory in ("a/b", "a", "/tmp"): os.chmod(directory, 0)
"""
    get_stdout(run_code, source)
    assert get_stdout(run_code, "import os; open('new', 'w'); print(os.listdir())") == "['new']\n"


def test_shared_memory_directory_is_empty_after_previous_job(run_code):
    get_stdout(run_code, "open('/dev/shm/file', 'w').write('x')")
    assert get_stdout(run_code, "import os; print(os.listdir('/dev/shm'))") == "[]\n"


def test_forked_python_memory_has_no_data_of_earlier_jobs(run_code):
    test_cases = [TestCaseData(b"needle-in\n", b"needle-answer\n")]
    run_code("python3", "print(input(), 'needle-source')", test_cases)
    search = """
import re
pattern = re.compile(b"need" + b"le-(in|answer|source)|plant" + b"ed-here")
planted, found = b"planted-here", set()
with open("/proc/self/mem", "rb", 0) as memory:
    for line in open("/proc/self/maps").readlines():
        start, end = (int(part, 16) for part in line.split()[0].split("-"))
        if line.split()[1].startswith("rw"):
            memory.seek(start)
            found |= {match[0] for match in pattern.finditer(memory.read(end - start))}
print(found)
"""
    assert get_stdout(run_code, search) == "{b'planted-here'}\n"


FORBIDDEN_CALLS = {
    "ptrace": "check(libc.ptrace(16, 1, 0, 0))",
    "the supervisor's limits": "resource.prlimit(1, resource.RLIMIT_NOFILE, (0, 0))",
    "the supervisor's priority": "os.setpriority(os.PRIO_PROCESS, 1, 19)",
    "the supervisor's cores": "os.sched_setaffinity(1, {0})",
    "the supervisor's descriptors": "os.listdir('/proc/1/fd')",
    "the supervisor's OOM score": "open('/proc/1/oom_score_adj', 'w')",
    "SysV memory": "check(libc.shmget(0, 4096, 0o1600))",
    "a message queue": "check(libc.mq_open(b'/q', os.O_CREAT, 0o600, None))",
    "a memory file": "os.memfd_create('x')",
    "extended attributes": "os.setxattr('/tmp', 'user.x', b'x')",
    "a user namespace": "check(libc.unshare(0x10000000))",
    "a large pipe": "fcntl.fcntl(os.pipe()[0], 1031, 1 << 20)",
    "a subprocess": "__import__('subprocess').run(['true'])",
}


@pytest.mark.parametrize("name", FORBIDDEN_CALLS)
def test_forbidden_call_fails(run_code, name):
    source = f"""
import ctypes, fcntl, os, resource
libc = ctypes.CDLL(None)
def check(result):
    if result < 0: raise OSError
try:
    {FORBIDDEN_CALLS[name]}
except OSError:
    print("denied")
"""
    assert get_stdout(run_code, source) == "denied\n"


def test_job_has_maximum_oom_score_adj(run_code):
    assert get_stdout(run_code, "print(int(open('/proc/self/oom_score_adj').read()))") == "1000\n"


MULTIPROCESS_LIMITS = Limits(5000, 10_000, 2048 * MB, MB, 64 * MB, allows_processes=True)


def test_forked_processes_are_limited_and_reaped(sandbox):
    script = b"""
import os, time
started = 0
try:
    while started < 1000:
        if os.fork() == 0:
            os.setsid(); os.execv("/bin/sleep", ["sleep", "100"])
        started += 1
except OSError:
    print(started)
"""
    with sandbox.acquire_instance(MULTIPROCESS_LIMITS, {"main.py": script}) as instance:
        assert 200 < int(instance.run(Job(None, MULTIPROCESS_LIMITS)).stdout) < 256
        listing = instance.run(Job(("ls", "/proc"), MULTIPROCESS_LIMITS)).stdout.split()
    assert sum(name.isdigit() for name in listing) == 2


def test_cpu_limit_includes_child_processes(sandbox):
    job = Job(
        ("sh", "-c", "(while :; do :; done) & sleep 9"), replace(MULTIPROCESS_LIMITS, cpu_ms=200)
    )
    assert sandbox.run(job).exceeded_limit == ExceededLimit.CPU
