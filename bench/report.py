"""Print results to standard output as Markdown, and progress to standard error."""

import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

# Without `width`, a table that is piped to a file wraps at 80 columns.
console = Console(width=200, markup=False, highlight=False)


def print_progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def print_table(caption: str, column_names: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(column_names[0], box=box.MARKDOWN)
    for column_name in column_names[1:]:
        table.add_column(column_name, justify="right")
    for row in rows:
        table.add_row(*row)
    console.print(f"\n{caption}", soft_wrap=True)
    console.print(table)


def format_target_result(is_met: bool) -> str:
    return "met" if is_met else "MISSED"
