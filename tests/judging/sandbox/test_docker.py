import tempfile
from contextlib import suppress

from docker import APIClient
from docker.errors import APIError, NotFound

from bench.directories import create_readable_directory
from judging.sandbox import Job, Runtime, open_sandbox
from judging.sandbox.docker import INSTANCE_LABEL, JUDGE_IMAGE, connect_to_docker
from problems.packages.bundles.image_names import STOCK_SOLUTION_IMAGE
from tests.support.sandbox_processes import LIMITS


def test_launch_omits_cpu_limit_without_cpu_controller(monkeypatch):
    create_container, requested_cpus = APIClient.create_container, []

    def reject_cpu_limit(client, *args, **options):
        requested_cpus.append(options["host_config"].get("NanoCpus"))
        if requested_cpus[-1]:
            raise APIError("NanoCPUs can not be set, as your kernel does not support CPU CFS")
        return create_container(client, *args, **options)

    monkeypatch.setattr(APIClient, "create_container", reject_cpu_limit)
    with open_sandbox("docker") as sandbox:
        assert sandbox.run(Job(("true",), LIMITS), runtime=Runtime(STOCK_SOLUTION_IMAGE)).succeeded
    assert requested_cpus == [None, 10**9, None]


def test_launch_removes_only_unstarted_containers_of_dead_workers(monkeypatch):
    client, containers = connect_to_docker(), {}
    with create_readable_directory() as directory:
        monkeypatch.setattr(tempfile, "tempdir", str(directory))
        (directory / "alive").mkdir()
        try:
            for workspace in ("dead", "alive", "elsewhere/dead"):
                labels = {INSTANCE_LABEL: f"{directory}/{workspace}/instance"}
                containers[workspace] = client.containers.create(JUDGE_IMAGE, "true", labels=labels)
            open_sandbox("docker").close()
            remaining_ids = {container["Id"] for container in client.api.containers(all=True)}
            removed = [name for name in containers if containers[name].id not in remaining_ids]
            assert removed == ["dead"]
        finally:
            for container in containers.values():
                with suppress(NotFound):
                    container.remove()
