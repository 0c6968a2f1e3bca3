"""Start a server, with the baseline pages, on a site that a seeding module has filled."""

import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path

from bench.errors import BenchError
from bench.options import Options, Sandbox
from bench.report import print_progress
from bench.seeding.manifest import SeedManifest
from bench.server import REPOSITORY_ROOT, Server
from bench.site.cache import CachedSite


@contextmanager
def start_seeded_server(
    module: str, options: Options, cached_site: CachedSite | None = None
) -> Iterator[tuple[Server, SeedManifest]]:
    manifests = []

    def seed_site(environment: Mapping[str, str]) -> None:
        print_progress("Seeding a site, unless it is cached." if cached_site else "Seeding a site.")
        if cached_site:
            cached_site.link_into(Path(environment["NOJ_DATA_DIR"]))
        command = [sys.executable, "-m", "bench.seeding", module, str(options.scale)]
        process = subprocess.run(command, env=environment, capture_output=True, text=True)
        if process.returncode:
            raise BenchError(f"Seeding failed:\n{process.stderr}")
        manifests.append(SeedManifest.model_validate_json(process.stdout))
        if cached_site:
            cached_site.record_fingerprint()

    environment = {
        "DJANGO_SETTINGS_MODULE": "bench.site.settings",
        "PYTHONPATH": str(REPOSITORY_ROOT),  # the worker must find those settings too
        "NOJ_SANDBOX": "auto" if set(options.sandboxes) == set(Sandbox) else options.sandboxes[0],
    }
    if cached_site:  # one language starts faster
        environment["NOJ_LANGUAGES"] = "python3"
    with (
        cached_site.open_database() if cached_site else nullcontext(environment) as variables,
        Server(environment | variables, prepare=seed_site) as server,
    ):
        yield server, manifests[0]
