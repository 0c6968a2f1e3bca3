"""Cache seeded sites across runs, since the large ones take minutes to generate."""

import hashlib
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path

from bench.daemons import PostgreSQL
from bench.directories import get_cache_directory
from bench.server import REPOSITORY_ROOT

GENERATOR_FILES = ("dataset.py", "submissions.py", "sql.py")


class Database(StrEnum):
    SQLITE = "sqlite"
    POSTGRESQL = "postgresql"


class CachedSite:
    """New migrations are applied as usual. A changed generator or removed migration resets it."""

    def __init__(self, database: Database, scale: float) -> None:
        self._database = database
        self._directory = get_cache_directory(f"site-{database}-{scale:g}")
        self._fingerprint_file = self._directory / "fingerprint"
        sources = b"".join(Path(__file__).with_name(name).read_bytes() for name in GENERATOR_FILES)
        migrations = (
            path.relative_to(REPOSITORY_ROOT) for path in REPOSITORY_ROOT.glob("*/migrations/0*.py")
        )
        self._fingerprint = {hashlib.sha256(sources).hexdigest(), *map(str, migrations)}

    @contextmanager
    def open_database(self) -> Iterator[dict[str, str]]:
        """Yield the environment variables that select its database."""
        stored_fingerprint = (
            set(self._fingerprint_file.read_text().split())
            if self._fingerprint_file.exists()
            else set()
        )
        if not (stored_fingerprint and stored_fingerprint <= self._fingerprint):
            shutil.rmtree(self._directory)
            self._directory.mkdir(mode=0o755)
        if self._database == Database.SQLITE:
            yield {}
            return
        server = PostgreSQL(self._directory / "server", durable=False)
        server.start()
        try:
            yield {"DATABASE_URL": server.get_url()}
        finally:
            server.stop(signal.SIGINT)

    def link_into(self, data_directory: Path) -> None:
        for name in ("database", "storage"):
            (self._directory / name).mkdir(mode=0o700, exist_ok=True)
            (data_directory / name).symlink_to(self._directory / name)

    def record_fingerprint(self) -> None:
        self._fingerprint_file.write_text("\n".join(self._fingerprint))
