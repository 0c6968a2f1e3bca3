"""Builds our Docker images, with or without a registry.

Only our own Dockerfiles are built, on an operator's command, so no input here is untrusted. If the
base image cannot be pulled, mmdebstrap creates one from the host's Debian mirror.
"""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from docker import DockerClient
from docker.errors import APIError

from judging.sandbox.docker import JUDGE_IMAGE, connect_to_docker, translate_docker_errors
from judging.sandbox.jobs import SandboxError
from problems.packages.bundles.image_names import STOCK_AI_IMAGE

DOCKERFILES_DIR = Path(__file__).parent / "dockerfiles"
DEBIAN_SUITE = "trixie"
DEFAULT_BASE_IMAGE = f"debian:{DEBIAN_SUITE}-slim"
LOCAL_BASE_IMAGE = "noj-base"
EXTRA_PACKAGES_LABEL = "neuro_oj.extra_packages"


def build_images(
    *, base: str | None = None, extra_packages: Sequence[str] = (), with_ai: bool = False
) -> Iterator[str]:
    """Build an image from each of our Dockerfiles, and yield lines of progress.

    `extra_packages` are Debian packages to add to JUDGE_IMAGE. Those of earlier builds are kept.
    """
    client = connect_to_docker()
    with translate_docker_errors():
        base = base or _find_base_image(client)
        if base is None:
            yield f"Cannot pull {DEFAULT_BASE_IMAGE}. Creating a base image with mmdebstrap."
            base = _bootstrap_base_image(client)
        for previous_image in client.images.list(JUDGE_IMAGE):
            installed_packages = previous_image.labels.get(EXTRA_PACKAGES_LABEL, "").split()
            extra_packages = sorted({*extra_packages, *installed_packages})
        for directory in sorted(DOCKERFILES_DIR.iterdir()):
            if directory.name == STOCK_AI_IMAGE and not with_ai:  # it is several gigabytes
                continue
            build_arguments = {"BASE": base}
            if directory.name == JUDGE_IMAGE:
                build_arguments["EXTRA_PACKAGES"] = " ".join(extra_packages)
            yield f"Building {directory.name} from {base}."
            yield from _build_image(client, directory, build_arguments)


def _build_image(
    client: DockerClient, directory: Path, build_arguments: dict[str, str]
) -> Iterator[str]:
    for event in client.api.build(
        path=str(directory),
        tag=directory.name,
        buildargs=build_arguments,
        network_mode="host",  # the bridge network may have no route to a local mirror
        forcerm=True,
        decode=True,
    ):
        if "errorDetail" in event:
            message = event["errorDetail"].get("message")
            raise SandboxError(f"Building {directory.name} failed: {message}")
        yield from event.get("stream", "").splitlines()


def _find_base_image(client: DockerClient) -> str | None:
    for name in (DEFAULT_BASE_IMAGE, LOCAL_BASE_IMAGE):
        if client.images.list(name):
            return name
    try:
        client.images.pull(DEFAULT_BASE_IMAGE)
    except APIError:
        return None
    return DEFAULT_BASE_IMAGE


def _bootstrap_base_image(client: DockerClient) -> str:
    if shutil.which("mmdebstrap") is None:
        raise SandboxError("Install mmdebstrap, or pass a local Debian image as --base.")
    with tempfile.TemporaryDirectory() as directory:
        archive = f"{directory}/base.tar"
        command = ["mmdebstrap", "--variant=minbase", DEBIAN_SUITE, archive, *_find_debian_mirror()]
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if result.returncode:
            raise SandboxError(f"mmdebstrap failed:\n{result.stderr[-2000:]}")
        client.api.import_image_from_file(archive, repository=LOCAL_BASE_IMAGE)
    return LOCAL_BASE_IMAGE


def _find_debian_mirror() -> list[str]:
    """Return the URL of the host's Debian mirror, or an empty list for mmdebstrap's default."""
    command = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    return subprocess.run(command, capture_output=True, text=True).stdout.split()[:1]
