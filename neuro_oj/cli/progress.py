"""A spinner for long commands. It appears only on a terminal, not in scripts or logs."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def show_progress(description: str) -> Iterator[Callable[[str], None]]:
    """Yield a function that replaces `description`."""
    if not sys.stderr.isatty():
        yield lambda description: None
        return
    from rich import console, progress  # noqa: PLC0415 - slow to import

    with progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        task_id = display.add_task(description)
        yield lambda description: display.update(task_id, description=description)
