from typing import Any

from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from storages.backends.s3 import S3Storage

PART_BYTES = 5 * 2**20  # the minimum part size of a multipart upload


class StreamingS3Storage(S3Storage):  # type: ignore[misc]
    def get_default_settings(self) -> dict[str, Any]:
        client_config = Config(
            connect_timeout=3,
            read_timeout=20,
            retries={"mode": "standard", "total_max_attempts": 2},
            # Many S3-compatible servers do not support Amazon's newer checksums.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        return {
            **super().get_default_settings(),
            "client_config": client_config,
            "file_overwrite": False,
            # By default, memory holds a whole download, and ten parts of an upload.
            "max_memory_size": 2**20,
            "transfer_config": TransferConfig(
                multipart_threshold=PART_BYTES, multipart_chunksize=PART_BYTES, use_threads=False
            ),
        }
