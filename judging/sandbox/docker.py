"""Launches instances as Docker containers.

Design: a container runs from one of our images, with only the program and shared directories
mounted from the host. It removes itself when its supervisor exits.

Threat model: Docker's defaults are too permissive for hostile jobs. So a container has no network,
IPC mount or capability, a read-only root, no writable /dev/mqueue and no usable /dev/zero. Its
cgroup limits tasks, and limits memory in case a job outruns the supervisor's sampling.
"""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import docker
import docker.models.containers
from docker.errors import APIError, DockerException, ImageNotFound
from docker.types import Mount, Ulimit
from requests import RequestException

from judging.sandbox.jobs import PROGRAM_DIR, SandboxError
from judging.sandbox.launcher import MAX_TASKS, NOBODY, InstanceSpec, build_supervisor_command

JUDGE_IMAGE = "noj-judge"
IMAGE_NAME_KEYS = ("RepoTags", "RepoDigests")
# The container label whose value is the host path of the program directory. Containers of earlier
# releases have the same label.
INSTANCE_LABEL = "neuro_oj.box"


@contextmanager
def translate_docker_errors() -> Iterator[None]:
    try:
        yield
    except (DockerException, RequestException) as error:
        raise SandboxError(f"Docker failed: {error}") from error


def connect_to_docker() -> docker.DockerClient:
    try:
        return docker.from_env()
    except DockerException as error:
        raise SandboxError(f"Cannot connect to the Docker engine: {error}") from error


class DockerContainer:
    def __init__(self, container: docker.models.containers.Container) -> None:
        self._container = container

    def is_running(self) -> bool:
        with suppress(DockerException, RequestException):
            self._container.reload()
            return self._container.status == "running"
        return False

    def stop(self) -> str:
        log = b""
        # If the supervisor has exited, `auto_remove` may have removed the container already.
        with suppress(DockerException, RequestException):
            log = self._container.logs(tail=20)
            self._container.remove(force=True)
        return log.decode(errors="replace")


class DockerLauncher:
    name = "docker"
    directory_owner: int | None = None

    def __init__(self) -> None:
        self._client = connect_to_docker()
        self._temp_directory = Path(tempfile.gettempdir())
        self._has_launched = False
        self._has_cpu_controller = True
        with translate_docker_errors():
            self._host_temp_directory = self._find_host_temp_directory()
            try:
                # Pinned by ID, so that a rebuild does not change a running worker's compilers.
                self._judge_image = self._client.images.get(JUDGE_IMAGE)
            except ImageNotFound:
                raise SandboxError(f"The image {JUDGE_IMAGE} has not been built.") from None

    def list_images(self) -> list[str]:
        with translate_docker_errors():
            images = self._client.api.images()
        names = (
            name for image in images for key in IMAGE_NAME_KEYS for name in image.get(key) or ()
        )
        return sorted(name.removesuffix(":latest") for name in names if "<none>" not in name)

    def launch(self, spec: InstanceSpec, mounts: Mapping[str, Path]) -> DockerContainer:
        # The supervisor cannot account for a shared mapping of /dev/zero.
        bind_mounts = {"/dev/zero": Path("/dev/null")}
        for mount_point, directory in mounts.items():
            relative_path = directory.relative_to(self._temp_directory)
            bind_mounts[mount_point] = self._host_temp_directory / relative_path
        with translate_docker_errors():
            if not self._has_launched:  # `Workspace` has now removed killed workers' directories
                self._has_launched = True
                self._remove_orphaned_containers()
            image_name = spec.runtime.image
            image = self._client.images.get(image_name) if image_name else self._judge_image
            image_environment = (image.attrs["Config"].get("Env") or ()) if image_name else ()
            container = self._run_container(
                str(image.id),
                limit_cpu=bool(image_name),  # bundles are documented to get one core
                entrypoint=build_supervisor_command(spec, image_environment=image_environment),
                working_dir="/",
                auto_remove=True,
                init=False,
                labels={INSTANCE_LABEL: str(bind_mounts[PROGRAM_DIR])},
                **_build_isolation_options(spec, bind_mounts),
            )
        return DockerContainer(container)

    def _run_container(
        self, image_id: str, *, limit_cpu: bool, **options: Any
    ) -> docker.models.containers.Container:
        """Start a container from `image_id`, limited to one core if `limit_cpu`.

        Without the cgroup CPU controller, only the supervisor's CPU time limit applies.
        """
        if limit_cpu and self._has_cpu_controller:
            try:
                return self._client.containers.run(
                    image_id, detach=True, nano_cpus=10**9, **options
                )
            except APIError as error:
                if "NanoCPUs" not in str(error):
                    raise
                self._has_cpu_controller = False
        return self._client.containers.run(image_id, detach=True, **options)

    def _find_host_temp_directory(self) -> Path:
        """Return the path of the temporary directory on the Docker host.

        A worker that runs in a container has NOJ_SANDBOX_VOLUME as its temporary directory.
        """
        if volume := os.environ.get("NOJ_SANDBOX_VOLUME"):
            return Path(self._client.volumes.get(volume).attrs["Mountpoint"])
        return self._temp_directory

    def _remove_orphaned_containers(self) -> None:
        """Remove containers whose worker was killed between creating and starting them."""
        filters: dict[str, Any] = {"label": INSTANCE_LABEL, "status": "created"}
        for container in self._client.api.containers(all=True, filters=filters):
            workspace_directory = Path(container["Labels"][INSTANCE_LABEL]).parent
            if (
                workspace_directory.parent == self._host_temp_directory
                and not (self._temp_directory / workspace_directory.name).exists()
            ):
                with suppress(DockerException):
                    self._client.api.remove_container(container["Id"])


def _build_isolation_options(spec: InstanceSpec, bind_mounts: Mapping[str, Path]) -> dict[str, Any]:
    scratch_options = {
        mount_point: f"exec,size={size_bytes},uid={NOBODY},gid={NOBODY}"
        for mount_point, size_bytes in spec.scratch_mounts
    }
    return {
        "hostname": "box",
        "user": f"{NOBODY}:{NOBODY}",
        "network_mode": "none",
        "ipc_mode": "none",
        "read_only": True,
        "cap_drop": ["ALL"],
        "security_opt": ["no-new-privileges"],
        "pids_limit": MAX_TASKS,
        "mem_limit": spec.cgroup_memory_bytes,
        "memswap_limit": spec.cgroup_memory_bytes,
        "ulimits": [Ulimit(name="stack", soft=-1, hard=-1)],
        "mounts": [
            Mount(mount_point, str(host_path), type="bind", read_only=True)
            for mount_point, host_path in bind_mounts.items()
        ],
        # A job could leave files for the next one in a writable /dev/mqueue.
        "tmpfs": {**scratch_options, "/dev/mqueue": "ro"},
    }
