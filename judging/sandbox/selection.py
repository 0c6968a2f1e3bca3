"""Selects the launcher. It fails closed: untrusted code never runs without a sandbox."""

from collections.abc import Callable, Sequence
from pathlib import Path

from judging.sandbox.bubblewrap import BubblewrapLauncher
from judging.sandbox.docker import DockerLauncher
from judging.sandbox.jobs import SandboxError
from judging.sandbox.launcher import Launcher
from judging.sandbox.pool import Sandbox

# In order of preference. Each factory takes the host directories that jobs must not read.
LAUNCHERS: dict[str, Callable[[Sequence[Path]], Launcher]] = {
    # Docker mounts no host toolchain path, so it need not mask `private_directories`.
    "docker": lambda private_directories: DockerLauncher(),
    "bubblewrap": BubblewrapLauncher,
}


def open_sandbox(name: str = "auto", *, private_directories: Sequence[Path] = ()) -> Sandbox:
    """Return a sandbox that has run one job successfully, or raise SandboxError.

    `name` is a key of LAUNCHERS, or "auto" for the first one that works.
    """
    if name != "auto" and name not in LAUNCHERS:
        raise SandboxError(f"Unknown sandbox {name!r}: use auto, {' or '.join(LAUNCHERS)}.")
    errors = []
    for launcher_name in LAUNCHERS if name == "auto" else [name]:
        try:
            return Sandbox(LAUNCHERS[launcher_name](private_directories))
        except SandboxError as error:
            errors.append(f"{launcher_name}: {error}")
    raise SandboxError("\n".join(errors))
