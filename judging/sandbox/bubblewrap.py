"""Launches instances with bubblewrap, which needs no daemon and uses the host's compilers.

Design: an instance gets new user, PID, network, IPC, UTS and mount namespaces. Its root is an empty
read-only tmpfs, with read-only bind mounts of the toolchains.

Threat model: the host's file system holds answers and secrets, so only TOOLCHAIN_PATTERNS is
mounted, and a private directory below one of those paths is masked. There is no cgroup: the
supervisor alone enforces the memory limit, and RLIMIT_NPROC limits tasks.
"""

import os
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from judging.sandbox.jobs import SandboxError
from judging.sandbox.launcher import MAX_TASKS, NOBODY, InstanceSpec, build_supervisor_command
from problems.packages.bundles.image_names import STOCK_EVALUATOR_IMAGE, STOCK_SOLUTION_IMAGE

# The only host paths that an instance can read, as globs relative to the root.
TOOLCHAIN_PATTERNS = (
    *("bin", "lib", "lib64"),
    *("usr/bin", "usr/include", "usr/lib", "usr/lib64", "usr/libexec", "usr/share"),
    *("usr/local/bin", "usr/local/go", "usr/local/include", "usr/local/lib"),
    *("etc/alternatives", "etc/ld.so.cache", "etc/java*", "etc/ssl/certs"),
)
# No /dev/zero: the supervisor cannot account for a shared mapping of it.
DEVICES = ("/dev/null", "/dev/random", "/dev/urandom")
DEV_SYMLINKS = {
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "/proc/self/fd/0",
    "/dev/stdout": "/proc/self/fd/1",
    "/dev/stderr": "/proc/self/fd/2",
}
STOP_TIMEOUT_S = 5


class BubblewrapContainer:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process

    def is_running(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> str:
        # The supervisor exits when its socket closes, and the kernel then kills its PID namespace.
        try:
            return self._process.communicate(timeout=STOP_TIMEOUT_S)[1]
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
            return f"The supervisor did not exit within {STOP_TIMEOUT_S} s."


class BubblewrapLauncher:
    name = "bubblewrap"

    def __init__(self, private_directories: Iterable[Path] = ()) -> None:
        bwrap_path = shutil.which("bwrap")
        if bwrap_path is None:
            raise SandboxError("bubblewrap is not installed.")
        self._bwrap_path = bwrap_path
        self._toolchain_arguments = list(_iter_toolchain_arguments(private_directories))
        # The kernel exempts root from RLIMIT_NPROC, even inside a user namespace.
        self.directory_owner = NOBODY if os.geteuid() == 0 else None

    def list_images(self) -> list[str]:
        """Return the standard-library-only images, for which the host's Python substitutes."""
        return [STOCK_EVALUATOR_IMAGE, STOCK_SOLUTION_IMAGE]

    def launch(self, spec: InstanceSpec, mounts: Mapping[str, Path]) -> BubblewrapContainer:
        command = [self._bwrap_path, "--unshare-all", "--unshare-user", "--as-pid-1"]
        command += ["--new-session", "--cap-drop", "ALL", "--hostname", "box"]
        command += ["--chdir", "/", "--proc", "/proc", "--uid", str(NOBODY), "--gid", str(NOBODY)]
        command += self._toolchain_arguments
        for device in DEVICES:
            command += ["--dev-bind", device, device]
        for link, target in DEV_SYMLINKS.items():
            command += ["--symlink", target, link]
        for mount_point, host_path in mounts.items():
            command += ["--ro-bind", str(host_path), mount_point]
        for mount_point, size_bytes in spec.scratch_mounts:
            command += ["--size", str(size_bytes), "--tmpfs", mount_point]
        command += ["--remount-ro", "/", *build_supervisor_command(spec, f"--nproc={MAX_TASKS}")]
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            cwd="/",
            env={},
            start_new_session=True,
            user=self.directory_owner,
            group=self.directory_owner,
            extra_groups=[] if self.directory_owner else None,
        )
        return BubblewrapContainer(process)


def _iter_toolchain_arguments(private_directories: Iterable[Path]) -> Iterator[str]:
    mounted_paths = []
    for path in (path for pattern in TOOLCHAIN_PATTERNS for path in Path("/").glob(pattern)):
        if path.is_symlink():
            yield from ("--symlink", str(path.readlink()), str(path))
        else:
            mounted_paths.append(path)
            yield from ("--ro-bind", str(path), str(path))
    # The data directory may be below a mounted path, such as /usr/local/lib.
    for directory in map(Path.resolve, private_directories):
        if directory.is_dir() and any(map(directory.is_relative_to, mounted_paths)):
            yield from ("--tmpfs", str(directory), "--remount-ro", str(directory))
