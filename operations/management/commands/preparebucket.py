from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.files.storage import storages
from django.core.management.base import BaseCommand, CommandError

from operations.exceptions import OperationError
from operations.services.bucket import move_directory, wait_until_writable


class Command(BaseCommand):
    help = "Create the bucket NOJ_S3_BUCKET, and move a directory's files into it if it exists."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source_directory", type=Path, help="Deleted once it has been copied.")

    def handle(self, source_directory: Path, **options: Any) -> str:
        storage: Any = storages["default"]
        if not hasattr(storage, "bucket"):
            raise CommandError("NOJ_S3_BUCKET is not set.")
        try:
            wait_until_writable(storage.bucket)
            file_count = move_directory(source_directory, storage.bucket, storage.transfer_config)
        except OperationError as error:
            raise CommandError(error) from error
        return f"The bucket is ready. Moved {file_count} files from {source_directory}."
