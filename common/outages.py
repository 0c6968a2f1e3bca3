"""Distinguishes a service outage from a bug, so that clients can be told to retry."""

import errno

from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext_lazy

OUTAGE_MESSAGE = gettext_lazy(
    "The site cannot reach its database or its storage. Try again in a moment."
)
RETRY_AFTER_S = 5


def is_outage(error: BaseException | None) -> bool:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EIO):
        return True
    # Matched by module name, because boto3 is an optional dependency.
    is_s3_error = type(error).__module__.startswith(("boto3", "botocore"))
    return is_s3_error or isinstance(error, OperationalError | InterfaceError)
