import random
import secrets

import boto3
import pytest

from bench.services import S3_KEYS
from operations.exceptions import OperationError
from operations.services.bucket import move_directory, wait_until_writable
from tests.support.cli import run_noj
from tests.support.services import get_services

FILES = {
    "sites/marker": b"",
    "packs/1/测试 a+b.zip": b"small",
    "artifacts/multipart.zip": random.Random(0).randbytes(6 * 2**20),
}


@pytest.fixture
def source_directory(tmp_path):
    for name, content in FILES.items():
        (tmp_path / "noj" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "noj" / name).write_bytes(content)
    return tmp_path / "noj"


@pytest.fixture
def environment():
    return get_services().create_site() | {"NOJ_S3_BUCKET": f"missing{secrets.token_hex(4)}"}


@pytest.fixture
def bucket(environment):
    s3 = boto3.resource("s3", "us-east-1", endpoint_url=environment["NOJ_S3_ENDPOINT"], **S3_KEYS)
    return s3.Bucket(environment["NOJ_S3_BUCKET"])


def test_preparebucket_moves_every_file_once(source_directory, environment, bucket):
    for expected in ("Moved 3 files", "Moved 0 files"):
        result = run_noj("preparebucket", str(source_directory), **environment)
        assert expected in result.stdout, result.stderr
    assert {stored.key: stored.get()["Body"].read() for stored in bucket.objects.all()} == FILES
    assert not source_directory.exists()


def test_move_directory_deletes_nothing_when_a_copy_differs(source_directory, bucket):
    def corrupt_upload(params, **kwargs):
        params["Body"] = b"corrupt"

    wait_until_writable(bucket)
    bucket.meta.client.meta.events.register("provide-client-params.s3.PutObject", corrupt_upload)
    with pytest.raises(OperationError, match="No file was deleted"):
        move_directory(source_directory, bucket, None)
    assert {name: (source_directory / name).read_bytes() for name in FILES} == FILES
