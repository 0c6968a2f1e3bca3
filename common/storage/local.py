import os
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import FileSystemStorage


class DurableFileSystemStorage(FileSystemStorage):
    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        """Sync the file and its directories, so that a power failure leaves no row without it."""
        name = super().save(name, content, max_length)
        for path in (Path(name), *Path(name).parents):
            descriptor = os.open(self.path(str(path)), os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return name
