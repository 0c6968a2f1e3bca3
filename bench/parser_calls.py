"""How the `parsers` suite calls each parser. Importing this module needs Django to be set up."""

import io
from collections.abc import Callable
from pathlib import Path

from common.markdown.rendering import render_markdown
from common.spreadsheets.readers import read_workbook_sheets
from problems.packages.bundles.artifact import validate_artifact
from problems.packages.bundles.reader import read_bundle
from problems.packages.reader import read_packages
from problems.services.image_encoding import reencode_image


def build_parser_call(parser_name: str, content: bytes, directory: Path) -> Callable[[], object]:
    stream = io.BytesIO(content)
    calls: dict[str, Callable[[], object]] = {
        "bundle": lambda: read_bundle(stream, io.BytesIO()),
        "artifact": lambda: validate_artifact(stream, max_size_mb=99),
        "package": lambda: read_packages(stream, directory),
        "xlsx": lambda: read_workbook_sheets(content),
        "image": lambda: reencode_image(stream, len(content)),
        "markdown": lambda: render_markdown(content.decode()),
    }
    return calls[parser_name]
