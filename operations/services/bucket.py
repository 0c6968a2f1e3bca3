"""Prepares the S3 bucket of compose.yaml, and moves files into it from a directory."""

import hashlib
import os
import shutil
import time
from contextlib import closing
from http import HTTPStatus
from pathlib import Path
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError

from operations.exceptions import OperationError

START_TIMEOUT_S = 120
RETRY_INTERVAL_S = 0.5
PROBE_KEY = "write-probe"


def wait_until_writable(bucket: Any) -> None:
    """Create `bucket` if it is missing. A new server lists buckets before it can store data."""
    deadline = time.monotonic() + START_TIMEOUT_S
    while True:
        try:
            if not _bucket_exists(bucket):
                bucket.create()
            bucket.put_object(Key=PROBE_KEY, Body=b"probe").delete()
            return
        except (BotoCoreError, ClientError) as error:
            if time.monotonic() > deadline:
                raise OperationError(f"Cannot write to bucket {bucket.name}: {error}") from error
            time.sleep(RETRY_INTERVAL_S)


def _bucket_exists(bucket: Any) -> bool:
    try:
        bucket.meta.client.head_bucket(Bucket=bucket.name)
    except ClientError as error:
        if error.response["ResponseMetadata"]["HTTPStatusCode"] != HTTPStatus.NOT_FOUND:
            raise
        return False
    return True


def move_directory(source_directory: Path, bucket: Any, transfer_config: Any) -> int:
    """Upload each file under its relative path, delete the directory, and return the file count.

    Nothing is deleted until every file has been read back, so an interrupted run can be repeated.
    """
    if not source_directory.is_dir():
        return 0
    paths = [path for path in source_directory.rglob("*") if path.is_file()]
    for path in paths:
        stored = bucket.Object(path.relative_to(source_directory).as_posix())
        stored.upload_file(str(path), Config=transfer_config)
        with path.open("rb") as original, closing(stored.get()["Body"]) as copy:
            if _compute_digest(original) != _compute_digest(copy):
                raise OperationError(f"The copy of {path} differs from it. No file was deleted.")
    os.sync()  # the server runs on this host, and does not flush its writes
    shutil.rmtree(source_directory)
    return len(paths)


def _compute_digest(stream: Any) -> bytes:
    digest = hashlib.sha256()
    while chunk := stream.read(2**20):
        digest.update(chunk)
    return digest.digest()
