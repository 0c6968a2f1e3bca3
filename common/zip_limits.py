"""Constants for reading untrusted zip files."""

import zipfile

DIRECTORY_ENTRY_SIGNATURE = b"PK\x01\x02"  # starts each entry of the central directory
# `zipfile` decompresses bzip2 and LZMA without a memory limit, so a few KiB could exhaust memory.
SAFE_COMPRESSION = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
