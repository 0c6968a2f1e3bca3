"""Uploaded files, in the data directory by default or in S3, and static files."""

from typing import Any

from common.environment import ASSETS_DIR, ensure_data_directory, get_env_string, get_env_url

from .extras import require_extra


def _build_storage_config() -> dict[str, Any]:
    if not (bucket := get_env_string("NOJ_S3_BUCKET")):
        return {"BACKEND": "common.storage.local.DurableFileSystemStorage"}
    require_extra("s3", module="boto3", variable="NOJ_S3_BUCKET")
    return {
        "BACKEND": "common.storage.s3.StreamingS3Storage",
        "OPTIONS": {
            "bucket_name": bucket,
            "location": get_env_string("NOJ_S3_PREFIX").strip("/"),
            "endpoint_url": get_env_url("NOJ_S3_ENDPOINT", "https", "http") or None,
            "region_name": get_env_string("NOJ_S3_REGION") or None,
            "access_key": get_env_string("NOJ_S3_ACCESS_KEY") or None,
            "secret_key": get_env_string("NOJ_S3_SECRET_KEY") or None,
        },
    }


STORAGES = {
    "default": _build_storage_config(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT = ensure_data_directory("storage")  # holds test data, so there is no MEDIA_URL
FILE_UPLOAD_TEMP_DIR = ensure_data_directory("incoming")
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
