"""Size limits for packages. Each is well above what real olympiad problems need."""

from common.i18n import ngettext

MIB = 1024**2
GIB = 1024**3

MAX_UPLOAD_BYTES = 2 * GIB
MAX_FILE_BYTES = 1 * GIB
MAX_UNPACKED_BYTES = 8 * GIB  # a file counts once for each test that uses it
MAX_FILES = 50_000
MAX_ZIP_INDEX_BYTES = 16 * MIB  # the central directory
MAX_NAME_CHARS = 500
MAX_CASES = 10_000
MAX_POINTS = 1_000_000_000
MAX_PROBLEMS = 2000  # per upload
MAX_PROGRAMS = 30  # checkers, interactors and validators
MAX_PROGRAM_FILES = 100
MAX_SOLUTIONS = 200
MAX_SOURCE_BYTES = 4 * MIB

MAX_MANIFEST_BYTES = 2 * MIB
MAX_MANIFEST_VALUES = 120_000  # a YAML alias counts as all the values that it expands to
MAX_MANIFEST_DEPTH = 20

# Totals for all the problems of one upload.
MAX_UPLOAD_YAML_BYTES = 8 * MIB
MAX_UPLOAD_YAML_VALUES = 500_000
MAX_UPLOAD_XML_BYTES = 64 * MIB  # Polygon's problem.xml files
MAX_UPLOAD_STATEMENT_CHARS = 20_000_000

# Defined by the Neuro OJ bundle format.
MAX_BUNDLE_BYTES = 128 * MIB
MAX_BUNDLE_FILES = 1000
MAX_BUNDLE_FILE_BYTES = 64 * MIB
MAX_BUNDLE_UNPACKED_BYTES = 512 * MIB
MAX_TEMPLATE_BYTES = 256 * 1024
MAX_ARTIFACT_MB = 2048

MAX_JSON_BYTES = 16 * MIB
MAX_JSON_VALUES = 300_000  # 2,000 questions with 26 options have about 230,000
MAX_ENTRY_POINT_BYTES = 16 * MIB  # an artifact's submission.py
MAX_ARTIFACT_FILES = 10_000
# An artifact may unpack to this multiple of its problem's size limit, clamped to the range below.
ARTIFACT_UNPACK_FACTOR = 4
MIN_ARTIFACT_UNPACKED_BYTES = 64 * MIB
MAX_ARTIFACT_UNPACKED_BYTES = 4 * GIB


def format_size(size_bytes: int) -> str:
    for unit_bytes, unit_name in ((GIB, "GiB"), (MIB, "MiB")):
        if size_bytes >= unit_bytes:
            return f"{size_bytes / unit_bytes:.4g} {unit_name}"
    return ngettext("%(count)s byte", "%(count)s bytes", size_bytes, count=f"{size_bytes:,}")
