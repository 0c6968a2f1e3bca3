"""Helpers for every subcommand. Does not import Django."""

import sys
from typing import NoReturn

import typer

EXIT_CANNOT_RUN = 2  # for usage errors and internal errors


def create_typer_app() -> typer.Typer:
    return typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def exit_with_error(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    raise typer.Exit(EXIT_CANNOT_RUN)
