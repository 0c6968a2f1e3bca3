"""Options that the commands which read packages share."""

from typing import Annotated

import typer

from problems.judging_options import MEMORY_LIMIT_RANGE_MB, TIME_LIMIT_RANGE_MS, JudgingOptions
from problems.packages.data_encoding import ENCODING_CHOICES


def _build_limit_option(bounds: tuple[int, int], default: int) -> typer.models.OptionInfo:
    help_text = f"Default: the package's limit, or {default} if it has none."
    option: typer.models.OptionInfo = typer.Option(min=bounds[0], max=bounds[1], help=help_text)
    return option


def _validate_encoding(encoding: str | None) -> str | None:
    if encoding and encoding not in ENCODING_CHOICES:
        raise typer.BadParameter(f"Choose from: {', '.join(ENCODING_CHOICES)}.")
    return encoding


TimeLimitOption = Annotated[
    int | None, _build_limit_option(TIME_LIMIT_RANGE_MS, JudgingOptions.time_limit_ms)
]
MemoryLimitOption = Annotated[
    int | None, _build_limit_option(MEMORY_LIMIT_RANGE_MB, JudgingOptions.memory_limit_mb)
]
ConvertEncodingOption = Annotated[
    str | None,
    typer.Option(
        callback=_validate_encoding,
        help="Convert test data that is not UTF-8 from this encoding, such as auto or gb18030.",
    ),
]
