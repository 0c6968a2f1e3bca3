"""Parses and validates problem packages of every supported format. No Django.

`reader.read_packages` is the entry point for classic problems, and `bundles.reader.read_bundle`
for Neuro OJ bundles. Both raise `PackageError` with all the errors that they found.
"""

from common.diagnostics import Diagnostic, PackageError
from problems.packages.limits import MAX_UPLOAD_BYTES

__all__ = ["MAX_UPLOAD_BYTES", "Diagnostic", "PackageError"]
